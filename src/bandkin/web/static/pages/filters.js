// The controls that narrow a list of artists. Each keeps its setting in the address.

import { remember, setting, settings } from "../address.js";
import { ask } from "../api.js";
import { button, fill, h, optionsOf, words } from "../dom.js";
import { card, field, panel, saveButton, switcher } from "../parts.js";
import { artistList } from "./listing.js";

const FILTERS = ["scope", "tag", "country", "size", "size_by", "min", "max"];
const SCOPES = { all: "Anyone", mine: "Yours", new: "New to you" };
const SIZES = { smaller: "Smaller acts", same: "Same size", bigger: "Bigger acts" };

/** A setting such as "followers=500k" as its name and its amount. */
export const pair = (text) => [
  text.slice(0, text.lastIndexOf("=")),
  text.slice(text.lastIndexOf("=") + 1),
];

/** The filters in the address, as the API takes them. */
export const filters = () => ({
  ...settings(...FILTERS),
  size_by: setting("size") && setting("size_by"),
});

const textBox = (value, onchange, more) =>
  h("input", { type: "text", placeholder: "Any", value, onchange, ...more });

function tagFilter(genres, changed) {
  const onchange = ({ target }) => changed({ tag: target.value.trim() });
  return [
    field("With the tag", textBox(setting("tag"), onchange, { list: "tags" })),
    h(
      "datalist",
      { id: "tags" },
      genres.map((tag) => h("option", tag)),
    ),
  ];
}

function countryFilter(changed) {
  const onchange = ({ target }) =>
    changed({ country: target.value.split(",").map((name) => name.trim()) });
  const value = settings("country").country.join(", ");
  return field("Countries", textBox(value, onchange, { placeholder: "Any, or UK, Ireland" }));
}

/** Sizes beside the artist's if the list `isRelative`, and bounds on one of the `metrics`. */
function sizeFilter(metrics, isRelative, changed) {
  const [least, most] = ["min", "max"].map((name) => pair(setting(name) ?? "="));
  const known = metrics.filter(({ value }) => value !== null);
  const usual = (known.find((reading) => reading.is_audience) ?? known[0] ?? metrics[0])?.metric;
  const chosen = least[0] || most[0] || setting("size_by");
  const names = metrics.map(({ metric }) => [metric, words(metric)]);
  const select = h(
    "select",
    // An amount of one metric says nothing of another.
    { onchange: () => apply((min.value = max.value = "")) },
    isRelative && h("option", { value: "" }, "The best measure, or an estimate"),
    optionsOf(names, chosen),
  );
  const [min, max] = [least, most].map(([, value]) =>
    textBox(value, apply, { placeholder: "Any, or 100k" }),
  );
  function apply() {
    if (min.value.trim() || max.value.trim()) select.value ||= usual;
    const bound = ({ value }) => value.trim() && `${select.value}=${value.trim()}`;
    changed({ size_by: select.value, min: bound(min), max: bound(max) });
  }
  const showSize = () =>
    presets.forEach((preset) => (preset.ariaPressed = preset.value === setting("size")));
  const presets = Object.entries(SIZES).map(([value, text]) => {
    const onclick = () => {
      changed({ size: setting("size") === value ? null : value });
      showSize();
    };
    return button(text, onclick, "button.chip", { value });
  });
  showSize();
  return h(
    ".sizes",
    isRelative && h(".row.tight", presets),
    metrics.length > 0 && [
      h(".whole", field("Size by", select)),
      field("From", min),
      field("To", max),
    ],
  );
}

/**
 * A card of filters after any controls that `before(changed)` makes, whose settings are `also`
 * reset. `changed` gets the settings that changed.
 */
export function filterCard(changed, options) {
  const { genres = [], metrics = [], isRelative = true, hasScopes, before, also = [] } = options;
  const controls = h(".stack.controls");
  const draw = () =>
    fill(
      controls,
      before?.(changed),
      hasScopes && switcher("scope", "Whom to list", SCOPES, changed),
      h(".sizes", tagFilter(genres, changed), countryFilter(changed)),
      sizeFilter(metrics, isRelative, changed),
    );
  const onclick = () => {
    changed(Object.fromEntries([...FILTERS, ...also].map((name) => [name, null])));
    draw();
  };
  draw();
  return card("Fine-tune", button("Reset", onclick, "button.more"), controls);
}

/** What a `route` lists for `query()`, beside a `filterCard` with these `options`. */
export function filteredList(title, route, query, counts, options) {
  const list = panel(async () => artistList(await ask(`${route}/explained`, query())));
  const changed = (changes = {}) => {
    remember(changes);
    list.reload();
  };
  const tools = [
    switcher("n", "How many", counts, changed),
    saveButton("CSV", () => [route, { ...query(), format: "csv" }]),
  ];
  return h(".split.uneven-heights", card(title, tools, list), filterCard(changed, options));
}

/** What `filterCard` can offer for a catalogue, given its `info`. */
export const offered = ({ metrics, reference }) => ({
  metrics: metrics.map((metric) => ({ metric })),
  hasScopes: reference.mine > 0 && reference.artists > 0,
});
