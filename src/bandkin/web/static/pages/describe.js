// Artists like an act that is in no catalogue, from a description of it.

import { address, go, setting } from "../address.js";
import { ask } from "../api.js";
import { h } from "../dom.js";
import { heading } from "../parts.js";
import { filteredList, filters, offered } from "./filters.js";

// The description travels in the address, whose length servers limit.
const MOST_CHARACTERS = 3000;
const EXAMPLES = [
  "dreamy shoegaze from Galway, for fans of Slowdive",
  "1970s funk and soul with horns",
  "angry political post-punk from England",
];

function form() {
  const onsubmit = (event) => {
    event.preventDefault();
    const excess = box.value.trim().length - MOST_CHARACTERS;
    box.setCustomValidity(excess > 0 ? `Shorten this by ${excess} characters.` : "");
    if (!box.reportValidity() || !box.value.trim()) return;
    go(address("/describe", { ...filters(), n: setting("n"), about: box.value.trim() }));
  };
  const onkeydown = (event) =>
    event.key === "Enter" && !event.shiftKey && !event.isComposing && onsubmit(event);
  const box = h(
    "textarea.description",
    {
      "aria-label": "Description",
      placeholder: "Genres, moods, a place, a decade, or artists that they sound like",
      required: true,
      onkeydown,
    },
    setting("about"),
  );
  const examples = EXAMPLES.map((about) =>
    h("a.chip", { href: address("/describe", { about }) }, about),
  );
  const actions = h(
    ".row",
    h("button.button.primary", "Find artists"),
    !setting("about") && examples,
  );
  return h("form.card.stack", { onsubmit, novalidate: true }, box, actions);
}

export default async function describe() {
  const top = [heading("Describe an act", "A line or a short biography will do."), form()];
  const about = setting("about");
  if (!about) return top;
  const info = await ask("info");
  const query = () => ({ about, n: setting("n"), ...filters() });
  const counts = { 10: "10", 25: "25", 100: "100" };
  const controls = { ...offered(info), isRelative: false };
  return [top, filteredList("Artists like this", "similar", query, counts, controls)];
}
