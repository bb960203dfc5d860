// One artist: who is like them, where they lie, and how they compare.

import { address, setting } from "../address.js";
import { ask } from "../api.js";
import { h, words } from "../dom.js";
import { chips, genreLink, heading, saveButton } from "../parts.js";
import { peerGroup, peersCard } from "./artist-peers.js";
import { listSettings, similarCards } from "./artist-similar.js";
import home from "./home.js";

const REGIONS = new Intl.DisplayNames("en", { type: "region" });

function fact([name, value]) {
  const isCode = name === "country" && /^[A-Z]{2}$/.test(value);
  return `${words(name)}: ${isCode ? REGIONS.of(value) : value}`;
}

export default async function artist() {
  if (!setting("artist")) return home();
  const [profile, info] = await Promise.all([
    ask("profile", { artist: setting("artist") }),
    ask("info"),
  ]);
  const { artist: name, handle, attributes, genres } = profile;
  const facts = Object.entries(attributes).map(fact);
  if (profile.mine && info.reference.artists) facts.unshift("One of yours");
  if (name !== handle) facts.push("One of several artists of this name");
  const title = heading(name, facts.join(" · "));
  title.append(chips(genreLink, genres));
  return [
    h(
      ".row.spread.masthead",
      title,
      h(
        ".row",
        h("a.button", { href: address("/map", { find: handle }) }, "Show on map"),
        h("a.button", { href: address("/compare", { first: handle }) }, "Compare"),
        info.tracks > 0 && h("a.button", { href: address("/mix", { artist: handle }) }, "Radio"),
        saveButton(
          "Download report",
          () => ["report", { artist: handle, ...listSettings(), within: peerGroup() }],
          "button.button.primary",
        ),
      ),
    ),
    h(".split", similarCards(profile, info)),
    peersCard(profile),
  ];
}
