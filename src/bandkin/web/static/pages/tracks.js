// Clusters of tracks, each of which can be saved as a playlist.

import { remember, setting, settings } from "../address.js";
import { ask } from "../api.js";
import { count, fill, h, number, optionsOf } from "../dom.js";
import { card, clusterColour, heading, panel, saveButton, switcher, table } from "../parts.js";
import { chartCard, loadPlotly } from "../plot.js";

const SCALINGS = { standard: "Standard", minmax: "Min-max", robust: "Robust" };
const WIDTH = 900;

/** `key` stands for the clusters on the screen, which the address and the catalogue may outrun. */
const shown = (key, rest) => () => ["clusters/tracks/shown", { key, ...rest }];

const unbroken = (text) => text.replace(/ ([↑↓])/g, "\u00a0$1");

function clusterTable(rows, key) {
  const playlist = (text, cluster, format) => saveButton(text, shown(key, { cluster, format }));
  const row = ({ cluster, size, label, deciding, examples, files }) =>
    h(
      "tr",
      { style: clusterColour(cluster) },
      h("td", h("span.key", cluster)),
      h("th", { scope: "row" }, label, h("p.small.muted", unbroken(deciding))),
      h("td.number", count(size, "track")),
      h("td.small.muted.prose", examples),
      h(
        "td",
        h(
          ".row",
          playlist("CSV", cluster, "csv"),
          files > 0 && playlist(files < size ? `M3U8 of ${files}` : "M3U8", cluster, "m3u8"),
        ),
      ),
    );
  const headers = ["No.", "Cluster", h("th.number", "Size"), "Most typical", "Playlist"];
  return table(".groups.blocks", "Clusters of tracks", headers, rows.map(row));
}

function playlistChoice(playlists, changed) {
  const onchange = ({ target }) => {
    remember({ playlist: target.value });
    changed();
  };
  const sized = ({ playlist, tracks }) => [playlist, `${playlist} (${number(tracks)})`];
  const pairs = [["", "All tracks"], ...playlists.map(sized)];
  const options = optionsOf(pairs, setting("playlist") ?? "");
  return h("label.row.small.muted", "Playlist", h("select.playlists", { onchange }, options));
}

export default async function tracks() {
  const [{ signals }, playlists] = await Promise.all([
    ask("info"),
    ask("clusters/tracks/playlists"),
  ]);
  const has = (name) => signals.some(({ signal, artists }) => signal === name && artists);
  // Without tracks there is nothing to set, but a setting that fails must stay within reach.
  const tools = h(".row", { hidden: !location.search });
  const setCount = (value) => {
    k.value = value;
    remember({ k: value });
    body.reload();
  };
  const k = h("input.short", {
    type: "number",
    min: 1,
    placeholder: "Auto",
    value: setting("k"),
    onchange: () => setCount(k.value),
  });
  const body = panel(async () => {
    const query = settings("k", "scaling", "features", "playlist");
    const { title, rows, key, figures } = await ask("clusters/tracks/chart", query);
    const [means, elbow, histograms] = figures;
    await loadPlotly();
    tools.hidden = false;
    return [
      card(title, saveButton("CSV of all tracks", shown(key)), clusterTable(rows, key)),
      chartCard(means, { width: WIDTH }),
      chartCard(elbow, {
        width: WIDTH,
        hint: "Click a point for that many clusters.",
        clicked: ({ x }) => setCount(x),
      }),
      chartCard(histograms, { width: WIDTH }),
    ];
  });
  const sources = { "": "Auto", table: "Table", sound: "Sound" };
  fill(
    tools,
    (playlists.length > 1 || setting("playlist")) && playlistChoice(playlists, body.reload),
    h("label.row.small.muted", "Clusters", k),
    switcher("scaling", "Scaling", SCALINGS, body.reload),
    has("sound") && has("features") && switcher("features", "Features", sources, body.reload),
  );
  return [h(".row.spread", heading("Tracks", "Groups of tracks that sound alike."), tools), body];
}
