// The pieces that pages are made of.

import { artistAddress, genreAddress, remember, setting } from "./address.js";
import { Problem, save } from "./api.js";
import { button, fill, h } from "./dom.js";

export const artistLink = (handle, selector = "a") =>
  h(selector, { href: artistAddress(handle) }, handle);

export const genreLink = (tag, selector = "a") => h(selector, { href: genreAddress(tag) }, tag);

/** A row of `names` as chips, made by `artistLink` or `genreLink`. */
export const chips = (link, names, caption) =>
  h(
    ".row.tight",
    caption && h("span.eyebrow", caption),
    names.map((name) => link(name, "a.chip")),
  );

/** The style that gives a `.key` the colour that a cluster has in charts. */
export const clusterColour = (cluster) => `--signal: var(--colour-${(cluster - 1) % 18})`;

export function heading(title, lead) {
  document.title = `${title} · bandkin`;
  return h("header.stack.tight", h("h1", title), lead && h("p.muted.lead", lead));
}

export const card = (title, tools, ...content) =>
  h("section.card.stack", h(".row.spread", h("h2", title), h(".row", tools)), content);

/** A message in which commands stand between backticks. */
export const message = (text) =>
  text.split(/`(bandkin [^`]*)`/).map((part, at) => (at % 2 ? h("code", part) : part));

export function empty(title, text, ...offers) {
  const icon = h("img", { src: "/static/icon.svg", alt: "" });
  return h(".empty.stack.tight", icon, h("h3", title), h("p.muted", message(text)), offers);
}

const addDataLink = () => h("a.button", { href: "/data" }, "Add your data");

/** A view that waits for the user's data. */
export const unfilled = (title, text) => empty(title, text, addDataLink());

/** Why a view has nothing to show, and what would fill it. */
export function trouble(problem, choiceAddress = artistAddress) {
  const { kind, choices } = problem;
  const titles = { missing: "Nothing to show yet", artist: "Which artist do you mean?" };
  const text = choices.length ? problem.message.split(/\n| Did you mean /)[0] : problem.message;
  return empty(
    titles[kind] ?? "That did not work",
    text,
    kind === "missing" && /import/i.test(text) && addDataLink(),
    h(
      ".row",
      choices.map((choice) => h("a.chip", { href: choiceAddress(choice) }, choice)),
    ),
  );
}

/** An element that shows what `load` gives. `reload()` keeps the old content until the new is in. */
export function panel(load, explain = trouble) {
  const element = h(".panel.stack");
  let latest = 0;
  element.reload = async (...given) => {
    const turn = ++latest;
    element.setAttribute("aria-busy", "true");
    let content;
    try {
      content = await load(...given);
    } catch (error) {
      if (!(error instanceof Problem)) reportError(error);
      content = explain(error instanceof Problem ? error : new Problem({ error: String(error) }));
    }
    if (turn !== latest) return;
    fill(element, content);
    element.removeAttribute("aria-busy");
  };
  element.reload();
  return element;
}

/** One of several `options` (value to label), kept in the address. The first is the default. */
export function switcher(name, label, options, changed) {
  const [usual] = Object.keys(options);
  const choose = (value) => {
    remember({ [name]: value === usual ? null : value });
    changed();
  };
  const buttons = Object.entries(options).map(([value, text]) => {
    const checked = value === (setting(name) ?? usual);
    const input = h("input", { type: "radio", name, checked, onchange: () => choose(value) });
    return h("label", input, h("span", text));
  });
  return h(".switcher", { role: "radiogroup", "aria-label": label }, buttons);
}

export const field = (label, control) => h("label.field", h("span.eyebrow", label), control);

/** A label around a file input, on which files can be dropped too. `dropped` gets the transfer. */
export function dropZone(selector, dropped, input, title, hint) {
  const dragging = (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") dropped(event.dataTransfer);
  };
  const events = { ondragover: dragging, ondragleave: dragging, ondrop: dragging };
  return h(`${selector}.stack.tight`, events, input, title, h("span.small.muted", hint));
}

/** A button that saves the file which `request()` describes as a route and its parameters. */
export function saveButton(text, request, selector) {
  const complaint = h("span.small.trails", { role: "alert" });
  const onclick = () =>
    save(...request()).then(
      () => fill(complaint),
      (problem) => fill(complaint, message(problem.message)),
    );
  return h("span.row.saving", button(text, onclick, selector), complaint);
}

/** A bar as long as `score`, split by the shares of the signals. */
export function bar(score, shares = {}) {
  const used = Object.entries(shares).filter(([, share]) => share > 0);
  const title = used.map(([signal, share]) => `${signal} ${Math.round(100 * share)}%`).join(", ");
  const pieces = used.map(([signal, share]) =>
    h("i", { "data-signal": signal, style: `flex-grow:${100 * share}` }),
  );
  const filled = h(
    "span",
    { style: `width:${100 * Math.max(score, 0)}%` },
    title ? pieces : h("i"),
  );
  return h(".bar", title ? { role: "img", title, "aria-label": title } : {}, filled);
}

const headerCell = (header) => (typeof header === "string" ? h("th", header) : header);

/** On a narrow screen it scrolls sideways, unless the `selector` has a layout for that. */
export const table = (selector, label, headers, rows) =>
  h(
    `${selector}.scrolls`,
    { role: "region", tabindex: 0, "aria-label": label },
    h("table", h("thead", h("tr", headers.map(headerCell))), h("tbody", rows)),
  );
