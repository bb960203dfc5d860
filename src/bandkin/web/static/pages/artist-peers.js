// Where an artist stands on each metric, and the artists just above and below.

import { remember, setting } from "../address.js";
import { ask } from "../api.js";
import { button, h, number, words } from "../dom.js";
import { card, panel, saveButton, switcher, table } from "../parts.js";
import { growthText, namedLink, percentileText, remarks } from "./listing.js";

export const GROUPS = {
  catalogue: "Everyone",
  cluster: "Genre cluster",
  similar: "Similar artists",
};
const ONLY_LINKS =
  "This is worked out from links alone. Import a table of followers or listeners to compare audiences.";

const MEANINGS = {
  cross_platform:
    "Cross platform is the mean percentile on the audience metrics that can be compared.",
  link_prominence:
    "Link prominence is how much the links lead to an artist, where 1 is the average.",
};

export const peerGroup = () =>
  Object.hasOwn(GROUPS, setting("within")) ? setting("within") : "catalogue";

/** The standings. A metric in the address that the artist lacks gives way to the usual one. */
async function request(query) {
  try {
    return { ...(await ask("standings", query())), notes: [] };
  } catch (problem) {
    const metric = setting("metric");
    if (!metric) throw problem;
    const usual = await ask("standings", { ...query(), metric: null });
    remember({ metric: null });
    return { ...usual, notes: [`This artist cannot be ranked by “${metric}” here.`] };
  }
}

function tile({ metric, value, rank, of, percentile, median, verdict, date }) {
  return h(
    "li.tile",
    h("p.eyebrow", words(metric)),
    h("p.figure", number(value)),
    rank === null
      ? h("p.small.muted", `From ${date}, too old to rank`)
      : [
          h(".gauge", h("i", { style: `left:${percentile}%` })),
          h(
            "p.small.muted",
            h("span.percentile", `percentile ${percentileText(percentile)}`),
            " · ",
            h(`b.${verdict}`, `${number(rank)} of ${number(of)}`),
            " · ",
            h("span", `median ${number(median)}`),
          ),
        ],
  );
}

export function peersCard({ handle, metrics }) {
  const query = () => ({ artist: handle, metric: setting("metric"), within: peerGroup() });
  const body = panel(async (before) => {
    const { metric: chosen, group, peers, standings, notes } = await request(query);
    // The order of the columns stays put, whichever of them ranks the rows.
    const place = ({ metric }) => metrics.findIndex((stored) => stored.metric === metric) >>> 0;
    standings.sort(
      (one, other) => place(one) - place(other) || one.metric.localeCompare(other.metric),
    );
    // The similar are chosen among those who have the figure, so another column can mean others.
    if (before && JSON.stringify(before) !== JSON.stringify(standings))
      notes.push(
        `The group has changed: it is now the most similar artists who have ${chosen.replaceAll("_", " ")}.`,
      );
    const columns = standings.filter(({ metric }) =>
      peers.some((peer) => peer.metrics[metric] != null),
    );
    const grows = peers.some(({ growth }) => growth[chosen] != null);

    const header = ({ metric, value }) => {
      const onclick = () => {
        remember({ metric });
        body.reload(standings);
      };
      const about = { disabled: value === null, "data-keep": metric };
      return h(
        "th.number",
        { "aria-sort": metric === chosen && "descending" },
        button(words(metric), onclick, "button", about),
      );
    };
    const cell = (peer, metric) => {
      const decimals = peers.some((other) => other.metrics[metric] % 1);
      return h(
        metric === chosen ? "td.number.chosen" : "td.number",
        number(peer.metrics[metric], { decimals }),
        new Set(peers.map(({ dates }) => dates[metric]).filter(Boolean)).size > 1 &&
          h("p.small.muted", peer.dates[metric]),
      );
    };
    const row = (peer) =>
      h(
        "tr",
        { "aria-current": peer.handle === handle },
        h("td.muted.number", number(peer.rank)),
        h("th", { scope: "row" }, namedLink(peer.artist, peer.handle)),
        columns.map(({ metric }) => cell(peer, metric)),
        grows && h("td.number", growthText(peer.growth[chosen], peer.period.unit)),
      );
    const headers = [h("th.number.narrow", "Rank"), "Artist", columns.map(header)];
    const known = standings.filter(({ value }) => value !== null);
    const hint = !metrics.length && h("li.small.muted", ONLY_LINKS);
    const standing = h(
      known.length > 2 ? ".standing" : ".standing.few",
      h("ul.tiles", known.map(tile), hint),
      h(
        ".stack.tight",
        table(".peers", "Peers", [...headers, grows && h("th.number", "Growth")], peers.map(row)),
        h(
          "p.small.muted",
          `Ranked by ${chosen.replaceAll("_", " ")} in ${group}. `,
          columns.length > 1 && "Choose a column to rank by it. ",
          columns.map(({ metric }) => Object.hasOwn(MEANINGS, metric) && `${MEANINGS[metric]} `),
        ),
      ),
    );
    return [remarks(notes), standing];
  });
  const tools = [
    switcher("within", "Compare with", GROUPS, () => body.reload()),
    saveButton("Percentiles CSV", () => ["standings", { ...query(), format: "csv" }]),
    saveButton("Peers CSV", () => ["peers", { ...query(), format: "csv" }]),
  ];
  return card("Standing among peers", tools, body);
}
