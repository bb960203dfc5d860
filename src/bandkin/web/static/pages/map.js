// The whole catalogue as a map.

import { namedPoints } from "/charts/labels.js";
import { artistAddress, go, remember, setting, settings } from "../address.js";
import { ask } from "../api.js";
import { fill, h, words } from "../dom.js";
import { artistLink, heading, panel, saveButton, switcher } from "../parts.js";
import { chart, chartCard, loadPlotly } from "../plot.js";
import { searchBox } from "../search.js";

const USUAL_POINTS = 20000;
// Finding an artist zooms in until about this many are in view.
const IN_VIEW = 60;

/** Show the part of a flat map that is `scale` times as wide as now, around `centre`. */
function zoom(plot, scale, centre) {
  const ranges = ["xaxis", "yaxis"].map((name, at) => {
    const [low, high] = plot.layout[name].range;
    const [middle, half] = [centre?.[at] ?? (low + high) / 2, (scale * (high - low)) / 2];
    return [`${name}.range`, [middle - half, middle + half]];
  });
  return Plotly.relayout(plot, Object.fromEntries(ranges));
}

const showAll = (plot) =>
  Plotly.relayout(plot, { "xaxis.autorange": true, "yaxis.autorange": true });

function pan(plot, [right, up]) {
  const shifted = ([low, high], steps) => (low + high) / 2 + (steps * (high - low)) / 6;
  return zoom(plot, 1, [
    shifted(plot.layout.xaxis.range, right),
    shifted(plot.layout.yaxis.range, up),
  ]);
}

/** A flat map that takes keys, and the buttons that do the same. */
function steerable(drawing) {
  const { plot } = drawing;
  const moves = {
    "+": () => zoom(plot, 0.6),
    "=": () => zoom(plot, 0.6),
    "-": () => zoom(plot, 1 / 0.6),
    0: () => showAll(plot),
    ArrowLeft: () => pan(plot, [-1, 0]),
    ArrowRight: () => pan(plot, [1, 0]),
    ArrowUp: () => pan(plot, [0, 1]),
    ArrowDown: () => pan(plot, [0, -1]),
  };
  const onkeydown = (event) => {
    if (!(event.key in moves) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    moves[event.key]();
  };
  const button = (key, text, name) =>
    h(
      "button.button",
      { type: "button", "aria-label": name, title: name, onclick: moves[key] },
      text,
    );
  const buttons = [
    button("+", "+", "Zoom in"),
    button("-", "−", "Zoom out"),
    button(0, "↺", "Show all"),
  ];
  const frame = {
    tabindex: 0,
    role: "group",
    "aria-label": "Map. Arrow keys move, plus and minus zoom.",
    onkeydown,
  };
  return [h(".steerable", frame, drawing), h(".zoom.row.tight", buttons)];
}

export default async function map() {
  const [info] = await Promise.all([ask("info"), loadPlotly()]);
  const query = () => ({
    ...settings("signal", "method", "dimensions", "of"),
    n: setting("n") ?? USUAL_POINTS,
  });
  const status = h("p.small.muted", { role: "status" });
  let drawing = null;

  async function find(handle) {
    remember({ find: handle });
    if (!drawing?.pickOut) return;
    const { plot } = drawing;
    const points = namedPoints(plot);
    const point = [...points, ...plot.layout.meta.captions].find(({ text }) => text === handle);
    drawing.pickOut(point);
    fill(status, point ? "Showing " : "Not on this map: ", artistLink(handle, "a.more"));
    if (!point || plot.layout.scene) return;
    await showAll(plot);
    if (points.length > IN_VIEW) await zoom(plot, Math.sqrt(IN_VIEW / points.length), point.at);
  }

  const body = panel(async () => {
    const {
      title,
      figures: [first, ...rest],
    } = await ask("map/chart", query());
    const drawn = (shown) => {
      drawing = shown;
      if (setting("find")) find(setting("find"));
    };
    const clicked = ({ customdata }) => customdata && go(artistAddress(customdata));
    const shown = chart(first, title, { clicked, drawn });
    const [picture, buttons] = first.layout.scene ? [shown] : steerable(shown);
    fill(status, "Scroll to zoom, drag to move, click a dot to open its artist.");
    return [
      h(".card.stack.tight", h(".row.spread", h("h2", title), h(".row", status, buttons)), picture),
      rest.map((figure) => chartCard(figure, 480)),
    ];
  });

  const known = info.signals.filter(({ artists }) => artists).map(({ signal }) => signal);
  const signals = Object.fromEntries([
    ["", "All signals"],
    ...known.map((name) => [name, words(name)]),
  ]);
  const subjects = {
    artists: "Artists",
    ...(info.tracks &&
      (known.includes("features") || known.includes("sound")) && { tracks: "Tracks" }),
    ...(known.includes("sound") && { segments: "Segments" }),
  };
  const large = Math.max(info.artists, info.tracks) > USUAL_POINTS || "segments" in subjects;
  return [
    h(".row.spread", heading("Map"), searchBox({ label: "Find on the map", picked: find })),
    h(
      ".row",
      known.length > 1 && switcher("signal", "Signal", signals, body.reload),
      switcher("method", "Method", { tsne: "t-SNE", umap: "UMAP", pca: "PCA" }, body.reload),
      switcher("dimensions", "Dimensions", { 2: "2D", 3: "3D" }, body.reload),
      Object.keys(subjects).length > 1 && switcher("of", "Points", subjects, body.reload),
      large &&
        switcher("n", "Most points", { [USUAL_POINTS]: "20,000", 100000: "100,000" }, body.reload),
      saveButton("CSV", () => ["map", { ...query(), format: "csv" }]),
    ),
    body,
  ];
}
