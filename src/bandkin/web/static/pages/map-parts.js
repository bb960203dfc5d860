// What stands beside a map, and where its names lead.

import { pointsInView } from "/charts/labels.js";
import { address, artistAddress, go } from "../address.js";
import { button, count, fill, h, number } from "../dom.js";
import { artistLink } from "../parts.js";

export const USUAL_POINTS = 20000;
const LISTED = 100;

export const sceneAddress = (scene, everyone) => address("/genres", { scene, everyone });

export function openName({ name, kind }, everyone) {
  if (kind === "artist") go(artistAddress(name));
  if (kind === "scene") go(sceneAddress(name, everyone));
}

/** What each colour stands for. Pressing one hides its points, or shows them again. */
export function legend({ figure, plot }) {
  const entry = (trace, at) => {
    const onclick = ({ currentTarget: key }) => {
      trace.visible = key.ariaPressed !== "true";
      key.ariaPressed = trace.visible;
      Plotly.restyle(plot, { visible: trace.visible }, [at]);
    };
    const style = `--signal: ${trace.marker.color}; order: ${trace.legendrank}`;
    const text = [trace.meta.name, h("span.muted", ` ${number(trace.meta.ranks.length)}`)];
    return h("li", { style }, button(text, onclick, "button.key", { "aria-pressed": "true" }));
  };
  const entries = figure.data.map(entry);
  return entries.length > 1 && h("ul.row.map-legend", { "aria-label": "Legend" }, entries);
}

/** Links to those in view, the best known first. `update(plot)` renews them. */
export function inViewCard() {
  const total = h("p.small.muted", { role: "status" });
  const list = h("ol.scrolls");
  const element = h("section.card.stack.tight.in-view", h("h2", "In view"), total, list);
  element.update = (plot) => {
    const names = [...new Set(pointsInView(plot).map(({ text }) => text))];
    const rest = names.length > LISTED ? `. These are the ${LISTED} best known.` : "";
    fill(total, count(names.length, "artist"), rest);
    fill(
      list,
      names.slice(0, LISTED).map((name) => h("li", artistLink(name))),
    );
  };
  return element;
}
