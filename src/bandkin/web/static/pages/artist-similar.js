// The list of similar artists, the controls that steer it, and their neighbourhood.

import { artistAddress, remember, settings } from "../address.js";
import { Problem, ask } from "../api.js";
import { fill, h, number, words } from "../dom.js";
import { card, panel, saveButton, switcher } from "../parts.js";
import { filterCard, filters, offered, pair } from "./filters.js";
import { artistList } from "./listing.js";

const ON_THE_MAP = 14;

/** All that shapes the list, for the screen and for each file that is saved from it. */
export const listSettings = () => ({ ...settings("n", "weight"), ...filters() });

/** Each signal's weight: the one in the address, or else its usual one. */
function weightsOf(signals) {
  const moved = settings("weight").weight.map(pair);
  return { ...signals, ...Object.fromEntries(moved.map(([name, text]) => [name, Number(text)])) };
}

function sliders(signals, changed) {
  const weights = weightsOf(signals);
  return Object.keys(signals).map((signal) => {
    const shown = h("output.small.muted", `${number(weights[signal])}×`);
    const input = h("input", {
      type: "range",
      min: 0,
      max: Math.max(3, signals[signal]),
      step: 0.25,
      value: weights[signal],
      "aria-label": `Weight of ${signal}`,
      oninput: () => fill(shown, `${input.value}×`),
      onchange: () => {
        weights[signal] = input.valueAsNumber;
        const moved = Object.entries(weights).filter(([name, weight]) => weight !== signals[name]);
        changed({ weight: moved.map((entry) => entry.join("=")) });
      },
    });
    const name = h("span", words(signal));
    return h("label.slider.cells", { "data-signal": signal }, name, input, shown);
  });
}

function neighbourhood(spots) {
  const percent = (share) => `${100 * share}%`;
  const lines = spots.map(({ x, y, nearest }) =>
    nearest.map((at) =>
      h("line", {
        x1: percent(x),
        y1: percent(y),
        x2: percent(spots[at].x),
        y2: percent(spots[at].y),
      }),
    ),
  );
  const names = spots.map(({ artist, handle, x, y }) =>
    h("a.spot", { href: artistAddress(handle), title: handle, style: `--x:${x};--y:${y}` }, artist),
  );
  return h(".neighbourhood", h("svg", { "aria-hidden": "true" }, lines), names);
}

export function similarCards({ handle, signals, genres, metrics }, info) {
  const query = () => ({ artist: handle, ...listSettings() });
  const names = Object.keys(signals);
  async function request() {
    if (names.length && !Object.values(weightsOf(signals)).some(Boolean))
      throw new Problem({ error: "Every slider is at 0. Give one of them some weight." });
    return ask("similar/explained", query());
  }
  let answer = request();
  const list = panel(async () => artistList(await answer));
  const map = panel(async () => {
    const { rows } = await answer.catch(() => ({ rows: [] }));
    const others = rows.slice(0, ON_THE_MAP).map((row) => row.handle);
    if (!others.length) return h("p.muted", "Similar artists will appear here.");
    return neighbourhood(await ask("neighbourhood", { artist: [handle, ...others] }));
  });

  function changed(changes = {}) {
    remember(changes);
    answer = request();
    list.reload();
    map.reload();
  }
  // A weight only counts against the others.
  const before = () => names.length > 1 && h(".stack.tight", sliders(signals, changed));
  const controls = { ...offered(info), genres, metrics, before, also: ["weight"] };
  const tools = [
    names.map((signal) => h("span.key", { "data-signal": signal }, signal)),
    switcher("n", "How many", { 10: "10", 25: "25", 100: "100" }, changed),
    saveButton("CSV", () => ["similar", { ...query(), format: "csv" }]),
  ];
  return [
    card("Similar artists", tools, list),
    h(".stack", filterCard(changed, controls), card("Neighbourhood", null, map)),
  ];
}
