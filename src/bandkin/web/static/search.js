// A box that suggests as you type, by the ARIA combobox pattern.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";

const PAUSE_MS = 60;
let boxes = 0;

async function suggestArtists(text) {
  const matches = await ask("search", { text, n: 8 });
  return matches.map(({ artist, handle, genres, country }) => ({
    value: handle,
    name: artist,
    // Last comes whatever else tells namesakes apart.
    detail: [genres, country, handle.replace(artist, "").trim()].filter(Boolean).join(" · "),
  }));
}

/** `picked` gets the chosen value. A box that is given a `value` goes on showing its choice. */
export function searchBox({ label, picked, value, suggest = suggestArtists }) {
  const id = `suggestions-${++boxes}`;
  const list = h("ul.suggestions", { id, role: "listbox", "aria-label": label, hidden: true });
  const input = h("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    value,
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
  });
  let found = { text: "", options: [] };
  let active = 0;
  let timer = 0;

  function open(shown) {
    list.hidden = !shown;
    input.setAttribute("aria-expanded", String(shown));
  }

  function activate(at) {
    active = (at + found.options.length) % found.options.length;
    [...list.children].forEach((item, other) =>
      item.setAttribute("aria-selected", other === active),
    );
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
  }

  function pick(option) {
    clearTimeout(timer);
    input.value = value === undefined ? "" : option.value;
    open(false);
    picked(option.value);
  }

  async function update() {
    const text = input.value.trim();
    let [options, excuse] = [[], `Nothing is spelled like “${text}”.`];
    try {
      if (text) options = await suggest(text);
    } catch (problem) {
      excuse = problem.message;
    }
    if (text !== input.value.trim()) return;
    found = { text, options };
    const items = options.map((option, at) =>
      h(
        "li",
        { id: `${id}-${at}`, role: "option", onclick: () => pick(option) },
        h("b", option.name ?? option.value),
        h("span.muted.small", option.detail),
      ),
    );
    fill(list, items.length ? items : h("li.muted", { role: "option", "aria-disabled": "true" }, excuse));
    if (items.length) activate(0);
    else input.removeAttribute("aria-activedescendant");
    open(Boolean(text) && document.activeElement === input);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") open(false);
    else if (step) {
      event.preventDefault();
      if (list.hidden) update();
      else if (found.options.length) activate(active + step);
    } else if (event.key === "Enter") {
      // Someone who types quickly gets the best match for all that they typed.
      clearTimeout(timer);
      if (found.text !== input.value.trim()) await update();
      if (found.text === input.value.trim() && found.options[active]) pick(found.options[active]);
    }
  });
  input.addEventListener("blur", () => open(false));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h(".searchbox", input, list);
}
