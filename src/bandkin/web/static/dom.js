// Building elements. Strings only ever become text nodes, so no name can turn into markup.

const SVG_TAGS = new Set(["svg", "line"]);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.chip", { href, onclick }, "text", [more])`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export const button = (text, onclick, selector = "button.button", attributes = {}) =>
  h(selector, { type: "button", onclick, ...attributes }, text);

/** The options of a `select`, from pairs of a value and its text. */
export const optionsOf = (pairs, current) =>
  pairs.map(([value, text]) => h("option", { value, selected: value === current }, text));

/** Replace an element's children. The keyboard stays on a control that has a `data-keep` name. */
export function fill(element, ...children) {
  const kept = element.contains(document.activeElement) && document.activeElement.dataset.keep;
  element.replaceChildren(...present(children));
  if (kept) element.querySelector(`[data-keep="${CSS.escape(kept)}"]`)?.focus();
}

export function number(value, { decimals = false } = {}) {
  if (typeof value !== "number") return value ?? "–";
  const size = Math.abs(value);
  if (size > 0 && size < 0.01) return value.toLocaleString("en", { maximumSignificantDigits: 2 });
  const most = size < 1000 ? 2 : 0;
  return value.toLocaleString("en", {
    minimumFractionDigits: decimals ? most : 0,
    maximumFractionDigits: most,
  });
}

export const compact = (value) =>
  Math.abs(value) < 10000
    ? number(value)
    : value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** "monthly_listeners" as "Monthly listeners". */
export const words = (name) =>
  name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
