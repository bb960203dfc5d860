// One artist: who is like them, where they lie, and how they compare.

import { address, setting } from "../address.js";
import { ask } from "../api.js";
import { h, words } from "../dom.js";
import { genreLink, heading, saveButton } from "../parts.js";
import { peersCard } from "./artist-peers.js";
import { similarCards } from "./artist-similar.js";
import home from "./home.js";

export default async function artist() {
  if (!setting("artist")) return home();
  const profile = await ask("profile", { artist: setting("artist") });
  const { handle, attributes, genres } = profile;
  const facts = Object.entries(attributes).map(([name, value]) => `${words(name)}: ${value}`);
  const title = heading(handle, facts.join(" · "));
  title.append(
    h(
      ".row.tight",
      genres.map((tag) => genreLink(tag, "a.chip")),
    ),
  );
  return [
    h(
      ".row.spread.masthead",
      title,
      h(
        ".row",
        h("a.button", { href: address("/map", { find: handle }) }, "Show on map"),
        h("a.button", { href: address("/compare", { first: handle }) }, "Compare"),
        saveButton(
          "Download report",
          () => ["report", { artist: handle }],
          "button.button.primary",
        ),
      ),
    ),
    h(".split", similarCards(profile)),
    peersCard(profile),
  ];
}
