// The user's own artists: who they are, how they stand among their peers, and whom to get next.

import { address, remember, setting, settings } from "../address.js";
import { ask } from "../api.js";
import { count, fill, h, number, optionsOf, words } from "../dom.js";
import { card, field, heading, panel, saveButton, switcher, table, unfilled } from "../parts.js";
import { chartCard } from "../plot.js";
import { GROUPS } from "./artist-peers.js";
import { filteredList, filters, offered } from "./filters.js";
import { growthText, listenLink, namedLink, percentileText } from "./listing.js";

const TONES = { "pulling ahead": "leads", "falling behind": "trails" };
const CHART_WIDTH = 640;

function standingRow(row, grows) {
  const { rank, of, percentile, growth, group_growth: theirs, growth_unit: unit, trend } = row;
  return h(
    "tr",
    h("th", { scope: "row" }, namedLink(row.artist, row.handle)),
    h("td.number", number(row.value), h("p.small.muted", row.date)),
    h("td.number", rank ? `${number(rank)} of ${number(of)}` : "too old to rank"),
    h("td.number", rank ? percentileText(percentile) : "–"),
    grows && [
      h(
        "td.number",
        growthText(growth, unit),
        row.days && h("p.small.muted", `in ${count(row.days, "day")}`),
      ),
      h("td.number", growthText(theirs, unit)),
      h("td.trend", h(`span.${TONES[trend] ?? "muted"}`, trend ?? "–")),
    ],
    h("td.prose.small.muted", row.group),
  );
}

function standingsView() {
  const query = () => ({ all: true, ...settings("within") });
  const body = panel(async () => {
    const { rows, figures, drawn } = await ask("peers/chart", query());
    // Metrics that were read more than once have the most to tell.
    const followed = rows.filter(({ trend }) => trend);
    const metrics = [...new Set([...followed, ...rows].map(({ metric }) => metric))];
    const names = metrics.map((metric) => [metric, words(metric)]);
    const select = h(
      "select",
      { onchange: () => show(remember({ metric: select.value })) },
      optionsOf(names, setting("metric")),
    );
    const listed = h(".stack");
    function show() {
      const shown = rows.filter(({ metric }) => metric === select.value);
      shown.sort((one, other) => (other.percentile ?? -1) - (one.percentile ?? -1));
      const grows = shown.some(({ growth }) => growth !== null);
      const headers = [
        "Artist",
        ["Latest", "Rank", "Percentile"].map((name) => h("th.number", name)),
        grows && [h("th.number", "Growth"), h("th.number", "Peers’ growth"), h("th", "Trend")],
        "Among",
      ];
      const lines = shown.map((row) => standingRow(row, grows));
      const figure = figures[drawn.indexOf(select.value)];
      fill(
        listed,
        figure && chartCard(figure, { width: CHART_WIDTH }),
        h(".card", table(".roster", "Standings", headers, lines)),
      );
    }
    show();
    return [h(".row", field("Metric", select)), listed];
  });
  const tools = [
    switcher("within", "Compare with", { "": "Usual", ...GROUPS }, body.reload),
    saveButton("CSV", () => ["peers", { ...query(), format: "csv" }]),
    saveButton("Download report", () => ["report", query()], "button.button.primary"),
  ];
  return [h(".row.spread", h("h2", "Each among its peers"), h(".row", tools)), body];
}

function discoverView(info) {
  const query = () => ({ ...settings("n", "lesser_known"), ...filters() });
  const before = (changed) =>
    switcher("lesser_known", "Fame", { "": "Any", true: "Lesser known" }, changed);
  const controls = { ...offered(info), hasScopes: false, before, also: ["lesser_known"] };
  return filteredList("New to you", "discover", query, { 25: "25", 100: "100" }, controls);
}

function artistsView(info) {
  const row = ({ artist, handle, genres, size, tracks, listen }) =>
    h(
      "li.cells",
      h("span.name", namedLink(artist, handle)),
      h(
        "span.small.muted.about",
        [genres, size, tracks > 0 && count(tracks, "track")].filter(Boolean).join(" · "),
      ),
      h(
        "span.row",
        info.tracks > 0 &&
          h(
            "a.more",
            { href: address("/mix", { artist: handle }), "aria-label": `${artist} radio` },
            "Radio",
          ),
        listenLink(artist, listen),
      ),
    );
  const query = () => ({ n: setting("shown") ?? 50 });
  const list = panel(async () => {
    const rows = await ask("own-artists", query());
    const rest = info.artists - rows.length;
    return [
      h("ul.own", rows.map(row)),
      rest > 0 && h("p.small.muted", `And ${number(rest)} more, whom the search box finds.`),
    ];
  });
  const tools = [
    switcher("shown", "How many", { 50: "50", 250: "250", 1000: "1,000" }, list.reload),
    saveButton("CSV", () => ["own-artists", { ...query(), format: "csv" }]),
  ];
  return card(info.tracks ? "Most tracks first" : "Best known first", tools, list);
}

export default async function mine() {
  const info = await ask("info");
  const { mine: own, known } = info.reference;
  if (!own)
    return [
      heading("Your artists"),
      unfilled("None yet", "Import a roster, a playlist or your music, to see how they stand."),
    ];
  const views = { artists: artistsView, standings: standingsView, discover: discoverView };
  const names = { artists: "Artists", standings: "Standings", discover: "Discover" };
  const body = panel(async () =>
    views[Object.hasOwn(views, setting("view")) ? setting("view") : "artists"](info),
  );
  const lead = `${count(own, "artist")}${known ? `, of whom the reference knows ${number(known)}` : ""}.`;
  return [
    h(
      ".row.spread.masthead",
      heading("Your artists", lead),
      switcher("view", "View", names, body.reload),
    ),
    body,
  ];
}
