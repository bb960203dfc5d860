// Moving about a map by keys, buttons and fingers. A view is a list of numbers: the ends of a flat
// map's two axes, or the place of the eye that looks at a cloud.

import { button, h } from "../dom.js";
import { apart, pixelOf } from "../picking.js";

const STEP = 0.6;
const AXES = ["xaxis", "yaxis"];

const eyeOf = (plot) => {
  const { x, y, z } = plot._fullLayout.scene._scene.getCamera().eye;
  return [x, y, z];
};

/** Nothing for a flat map that shows all. */
export function viewOf(plot) {
  if (plot.layout.scene) return eyeOf(plot);
  const axes = AXES.map((name) => plot._fullLayout[name]);
  return axes.every(({ autorange }) => autorange) ? null : axes.flatMap(({ range }) => range);
}

/** Put a view into a figure's layout. One that does not fit the map is passed over. */
export function setView(layout, view) {
  const fits = view?.length === (layout.scene ? 3 : 4) && view.every(Number.isFinite);
  if (!layout.scene)
    AXES.forEach((name, at) => {
      const range = fits ? view.slice(2 * at, 2 * at + 2) : undefined;
      Object.assign(layout[name], { range, autorange: !fits });
    });
  else if (fits) layout.scene.camera.eye = { x: view[0], y: view[1], z: view[2] };
}

/** The flat view of a trace's points, but for its strays, with some of what lies around them. */
export function around({ meta: { bounds } }) {
  return bounds.flatMap(([low, high]) => {
    const margin = (high - low) / 2 || 1;
    return [low - margin, high + margin];
  });
}

const look = (plot, [x, y, z]) => Plotly.relayout(plot, { "scene.camera.eye": { x, y, z } });

/** Show the part that is `scale` times as wide as now: on a flat map, around `centre`. */
export function zoom(plot, scale, centre) {
  if (plot.layout.scene)
    return look(
      plot,
      eyeOf(plot).map((value) => value * scale),
    );
  const ranges = AXES.map((name, at) => {
    const [low, high] = plot._fullLayout[name].range;
    const [middle, half] = [centre?.[at] ?? (low + high) / 2, (scale * (high - low)) / 2];
    return [`${name}.range`, [middle - half, middle + half]];
  });
  return Plotly.relayout(plot, Object.fromEntries(ranges));
}

export const showAll = (plot) =>
  plot.layout.scene
    ? look(plot, plot.layout.meta.eye)
    : Plotly.relayout(plot, { "xaxis.autorange": true, "yaxis.autorange": true });

/** Move a flat map by steps, or turn a cloud. */
function move(plot, right, up) {
  if (plot.layout.scene) {
    const [x, y, z] = eyeOf(plot);
    const [cos, sin] = [Math.cos(right / 4), Math.sin(right / 4)];
    return look(plot, [x * cos - y * sin, x * sin + y * cos, z + up / 4]);
  }
  const shifted = ([low, high], steps) => (low + high) / 2 + (steps * (high - low)) / 6;
  const { xaxis, yaxis } = plot._fullLayout;
  return zoom(plot, 1, [shifted(xaxis.range, right), shifted(yaxis.range, up)]);
}

/** Keep what lies under the fingers there. Plotly would follow only one of them. */
function follow(plot, before, after) {
  const scale = before.length > 1 ? apart(...before) / (apart(...after) || 1) : 1;
  if (plot.layout.scene) return zoom(plot, scale);
  const centre = AXES.map((name, at) => {
    const axis = plot._fullLayout[name];
    const under = (pixels) => axis.p2l((pixels[0][at] + pixels.at(-1)[at]) / 2 - axis._offset);
    return under(before) + scale * ((axis.range[0] + axis.range[1]) / 2 - under(after));
  });
  return zoom(plot, scale, centre);
}

function takeTouches(plot) {
  let before = [];
  const touched = (event) => {
    const after = [...event.touches].slice(0, 2).map((touch) => pixelOf(plot, touch));
    const moved = event.type === "touchmove" && after.length === before.length;
    // One finger turns a cloud, which Plotly does well.
    if (!plot.layout.scene || (moved && after.length > 1)) {
      if (event.cancelable) event.preventDefault();
      event.stopPropagation();
      if (moved) follow(plot, before, after);
    }
    before = after;
  };
  for (const type of ["touchstart", "touchmove", "touchend"])
    plot.addEventListener(type, touched, { capture: true, passive: false });
}

/** A map that takes keys and pinches, and the buttons that do the same. */
export function steerable(drawing) {
  const { plot } = drawing;
  const moves = {
    "+": () => zoom(plot, STEP),
    "=": () => zoom(plot, STEP),
    "-": () => zoom(plot, 1 / STEP),
    0: () => showAll(plot),
    ArrowLeft: () => move(plot, -1, 0),
    ArrowRight: () => move(plot, 1, 0),
    ArrowUp: () => move(plot, 0, 1),
    ArrowDown: () => move(plot, 0, -1),
  };
  const onkeydown = (event) => {
    if (!(event.key in moves) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    moves[event.key]();
  };
  const tool = (key, text, name) =>
    button(text, moves[key], "button.button", { "aria-label": name, title: name });
  const buttons = [
    tool("+", "+", "Zoom in"),
    tool("-", "−", "Zoom out"),
    tool(0, "↺", "Show all"),
  ];
  const frame = {
    tabindex: 0,
    role: "group",
    "aria-label": "Map. Arrow keys move, plus and minus zoom. Who is in view is listed after it.",
    onkeydown,
  };
  takeTouches(plot);
  return [h(".steerable", frame, drawing), h(".zoom.row.tight", buttons)];
}
