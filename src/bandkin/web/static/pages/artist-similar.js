// The list of similar artists, the controls that steer it, and their neighbourhood.

import { artistAddress, remember, setting, settings } from "../address.js";
import { Problem, ask } from "../api.js";
import { fill, h, number, words } from "../dom.js";
import { card, empty, field, panel, ranking, saveButton, switcher } from "../parts.js";

const ON_THE_MAP = 14;

/** A setting such as "followers=500" as its name and its number. */
const pair = (text) => [
  text.slice(0, text.lastIndexOf("=")),
  text.slice(text.lastIndexOf("=") + 1),
];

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
    return h("label.slider", { "data-signal": signal }, h("span", words(signal)), input, shown);
  });
}

function tagFilter(genres, changed) {
  const onchange = ({ target }) => changed({ tag: target.value.trim() });
  const input = h("input", {
    type: "text",
    list: "tags",
    placeholder: "Any",
    value: setting("tag"),
    onchange,
  });
  return [
    field("With the tag", input),
    h(
      "datalist",
      { id: "tags" },
      genres.map((tag) => h("option", tag)),
    ),
  ];
}

function sizeFilter(metrics, changed) {
  const [least, most] = ["min", "max"].map((name) => pair(setting(name) ?? "="));
  const known = metrics.filter(({ value }) => value !== null);
  const usual = known.find((reading) => reading.is_audience) ?? known[0];
  const chosen = least[0] || most[0] || usual?.metric;
  const select = h(
    "select",
    metrics.map(({ metric }) =>
      h("option", { value: metric, selected: metric === chosen }, words(metric)),
    ),
  );
  const [min, max] = [least, most].map(([, value]) =>
    h("input", { type: "number", step: "any", placeholder: "Any", value }),
  );
  const apply = () => {
    const bound = ({ value }) => value && `${select.value}=${value}`;
    changed({ min: bound(min), max: bound(max) });
  };
  const preset = (text, bigger) => {
    const onclick = () => {
      const { value, lower_is_better: reversed } = metrics[select.selectedIndex];
      [min.value, max.value] = bigger === reversed ? ["", value] : [value, ""];
      apply();
    };
    return h("button.chip", { type: "button", onclick }, text);
  };
  const presets = [preset("Smaller acts", false), preset("Bigger acts", true)];
  const offerPresets = () =>
    presets.forEach((button) => (button.disabled = metrics[select.selectedIndex].value === null));
  offerPresets();
  select.addEventListener("change", offerPresets);
  return h(
    ".sizes",
    { onchange: apply },
    field("Size by", select),
    field("From", min),
    field("To", max),
    h(".row.tight", presets),
  );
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

function listed(rows, signals) {
  if (!rows.length)
    return empty(
      "Nobody fits",
      h("p.muted", "No other artist passes the filters and has anything in common."),
    );
  const shares = (row) => Object.fromEntries(signals.map((name) => [name, row[`share_${name}`]]));
  return ranking(rows.map((row) => ({ ...row, shares: shares(row) })));
}

export function similarCards({ handle, signals, genres, metrics }) {
  const query = () => ({ artist: handle, ...settings("n", "weight", "tag", "min", "max") });
  const names = Object.keys(signals);
  async function request() {
    if (names.length && !Object.values(weightsOf(signals)).some(Boolean))
      throw new Problem({ error: "Every slider is at 0. Give one of them some weight." });
    return ask("similar", query());
  }
  let answer = request();
  const list = panel(async () => listed(await answer, names));
  const map = panel(async () => {
    const others = (await answer.catch(() => [])).slice(0, ON_THE_MAP).map((row) => row.handle);
    if (!others.length) return h("p.muted", "Similar artists will appear here.");
    return neighbourhood(await ask("neighbourhood", { artist: [handle, ...others] }));
  });

  function changed(changes = {}) {
    remember(changes);
    answer = request();
    list.reload();
    map.reload();
  }
  const controls = h(".stack.controls");
  const drawControls = () =>
    fill(
      controls,
      // A weight only counts against the others.
      names.length > 1 && h(".stack.tight", sliders(signals, changed)),
      tagFilter(genres, changed),
      metrics.length > 0 && sizeFilter(metrics, changed),
    );
  const reset = () => {
    changed({ weight: null, tag: null, min: null, max: null });
    drawControls();
  };
  drawControls();

  const tools = [
    names.map((signal) => h("span.key", { "data-signal": signal }, signal)),
    switcher("n", "How many", { 10: "10", 25: "25", 100: "100" }, changed),
    saveButton("CSV", () => ["similar", { ...query(), format: "csv" }]),
  ];
  return [
    card("Similar artists", tools, list),
    h(
      ".stack",
      card("Fine-tune", h("button.more", { type: "button", onclick: reset }, "Reset"), controls),
      card("Neighbourhood", null, map),
    ),
  ];
}
