// The whole catalogue as a map.

import { placeOf } from "/charts/labels.js";
import { artistAddress, go, remember, setting, settings } from "../address.js";
import { ask } from "../api.js";
import { fill, h, words } from "../dom.js";
import { artistLink, heading, panel, saveButton, switcher } from "../parts.js";
import { chart, chartCard, loadPlotly } from "../plot.js";
import { searchBox } from "../search.js";

const USUAL_POINTS = 20000;
// Finding an artist zooms in until about this many are in view.
const IN_VIEW = 60;
// The signals that can place points other than artists.
const PLACING = { tracks: ["features", "sound"], segments: ["sound"] };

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

/** The switches for what the points are, and for the signals that can place those. */
function subjectSwitches(info, changed) {
  const known = info.signals.filter(({ artists }) => artists).map(({ signal }) => signal);
  const placing = (of) => known.filter((signal) => PLACING[of]?.includes(signal) ?? true);
  const named = (names) => Object.fromEntries(names.map((name) => [name, words(name)]));
  const signals = h("div");
  const offerSignals = () => {
    const usable = placing(setting("of"));
    const options = { "": setting("of") in PLACING ? "Auto" : "All signals", ...named(usable) };
    if (!usable.includes(setting("signal"))) remember({ signal: null });
    fill(signals, switcher("signal", "Signal", options, changed));
    signals.hidden = usable.length < 2;
  };
  offerSignals();
  const others = info.tracks ? Object.keys(PLACING).filter((of) => placing(of).length) : [];
  const subjectChanged = () => {
    offerSignals();
    changed();
  };
  return [
    others.length > 0 && switcher("of", "Points", named(["artists", ...others]), subjectChanged),
    signals,
  ];
}

export default async function map() {
  const [info] = await Promise.all([ask("info"), loadPlotly()]);
  const query = () => ({
    ...settings("signal", "method", "dimensions", "of"),
    n: setting("n") ?? USUAL_POINTS,
  });
  const status = h("p.small.muted", { role: "status" });
  let drawing = null;
  let total = 0;

  async function find(handle) {
    remember({ find: handle });
    if (!drawing?.isConnected) return;
    const { plot } = drawing;
    const point = placeOf(plot, handle);
    drawing.pickOut(point);
    fill(status, point ? "Showing " : "Not on this map: ", artistLink(handle, "a.more"));
    if (!point || plot.layout.scene) return;
    await showAll(plot);
    const points = Math.min(total, query().n);
    // Tracks and segments have no names to make room for.
    if (points > IN_VIEW && !(setting("of") in PLACING))
      await zoom(plot, Math.sqrt(IN_VIEW / points), point.at);
  }

  const changed = () => body.reload();
  const most = switcher(
    "n",
    "Most points",
    { [USUAL_POINTS]: "20,000", 100000: "100,000" },
    changed,
  );
  most.hidden = true;
  const tools = h(
    ".row",
    subjectSwitches(info, changed),
    switcher("method", "Method", { tsne: "t-SNE", umap: "UMAP", pca: "PCA" }, changed),
    switcher("dimensions", "Dimensions", { 2: "2D", 3: "3D" }, changed),
    most,
    saveButton("CSV", () => ["map", { ...query(), format: "csv" }]),
  );

  const body = panel(async () => {
    const answer = await ask("map/chart", query());
    const [first, ...rest] = answer.figures;
    total = answer.total;
    most.hidden = total <= USUAL_POINTS;
    const drawn = (shown) => {
      drawing = shown;
      if (setting("find")) find(setting("find"));
    };
    const clicked = ({ customdata }) => customdata && go(artistAddress(customdata));
    const shown = chart(first, answer.title, { clicked, drawn });
    const [picture, buttons] = first.layout.scene ? [shown] : steerable(shown);
    fill(status, "Scroll to zoom, drag to move, click a dot to open its artist.");
    const top = h(".row.spread", h("h2", answer.title), h(".row", status, buttons));
    return [h(".card.stack.tight", top, picture), rest.map((figure) => chartCard(figure))];
  });

  return [
    h(".row.spread", heading("Map"), searchBox({ label: "Find on the map", picked: find })),
    tools,
    body,
  ];
}
