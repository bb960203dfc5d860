// Clusters of tracks, each of which can be saved as a playlist.

import { remember, setting, settings } from "../address.js";
import { ask } from "../api.js";
import { count, h } from "../dom.js";
import { card, clusterColour, heading, panel, saveButton, switcher, table } from "../parts.js";
import { chartCard, loadPlotly } from "../plot.js";

const PLAYLIST_TRACKS = 50;
const SCALINGS = { standard: "Standard", minmax: "Min-max", robust: "Robust" };

const query = () => settings("k", "scaling", "features", "playlist");

function clusterTable(rows, formats) {
  const playlist = (cluster, format) =>
    saveButton(format.toUpperCase(), () => [
      "playlist",
      { ...query(), cluster, n: PLAYLIST_TRACKS, format },
    ]);
  const row = ({ cluster, size, label, deciding, examples }) =>
    h(
      "tr",
      { style: clusterColour(cluster) },
      h("td", h("span.key", cluster)),
      h("th", { scope: "row" }, label, h("p.small.muted", deciding)),
      h("td.number", count(size, "track")),
      h("td.small.muted.prose", examples),
      h(
        "td",
        h(
          ".row",
          formats.map((format) => playlist(cluster, format)),
        ),
      ),
    );
  const headers = [
    h("th", "No."),
    h("th", "Cluster"),
    h("th.number", "Size"),
    h("th", "Most typical"),
    h("th", "Playlist"),
  ];
  return table(".groups", "Clusters of tracks", headers, rows.map(row));
}

export default async function tracks() {
  const { signals } = await ask("info");
  const has = (name) => signals.some(({ signal, artists }) => signal === name && artists);
  // Without tracks there is nothing to set, but a setting that fails must stay within reach.
  const tools = h(".row", { hidden: !location.search });
  const body = panel(async () => {
    const { title, rows, figures } = await ask("clusters/tracks/chart", query());
    await loadPlotly();
    tools.hidden = false;
    const members = () => ["clusters/tracks", { ...query(), members: true, format: "csv" }];
    return [
      card(
        title,
        saveButton("CSV of all tracks", members),
        clusterTable(rows, has("sound") ? ["csv", "m3u8"] : ["csv"]),
      ),
      figures.map((figure) => chartCard(figure, 900)),
    ];
  });
  const onchange = ({ target }) => {
    remember({ k: target.value });
    body.reload();
  };
  const k = h("input.short", {
    type: "number",
    min: 1,
    placeholder: "Auto",
    value: setting("k"),
    onchange,
  });
  tools.append(
    h("label.row.small.muted", "Clusters", k),
    switcher("scaling", "Scaling", SCALINGS, body.reload),
  );
  if (has("sound") && has("features"))
    tools.append(
      switcher("features", "Features", { "": "Auto", table: "Table", sound: "Sound" }, body.reload),
    );
  return [h(".row.spread", heading("Tracks", "Groups of tracks that sound alike."), tools), body];
}
