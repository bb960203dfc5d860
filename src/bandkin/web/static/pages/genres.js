// Which genres go together, and the clusters that artists fall into.

import { address, genreAddress, go, setting } from "../address.js";
import { ask } from "../api.js";
import { compact, count, h } from "../dom.js";
import {
  artistLink,
  bar,
  card,
  chips,
  genreLink,
  heading,
  panel,
  saveButton,
  switcher,
} from "../parts.js";
import { chart, loadPlotly } from "../plot.js";
import { searchBox } from "../search.js";
import { sceneCard, scenePage } from "./scenes.js";

const LISTED = 24;
// The least width of the whole network, and how many genres fit where there is less.
const WIDTH = 840;
const ON_A_PHONE = 16;

function genreList(rows) {
  const amount = (row) => row.score ?? row.artists / rows[0].artists;
  const item = (row) => {
    const tag = row.similar ?? row.tag;
    const figure = row.score?.toFixed(2) ?? compact(row.artists);
    return h("li.cells", genreLink(tag), bar(amount(row)), h("span.number.muted", figure));
  };
  return h("ol.amounts", rows.slice(0, LISTED).map(item));
}

async function network(tag) {
  const narrow = innerWidth < WIDTH;
  const [{ title, rows, figures }] = await Promise.all([
    ask("genres/chart", { tag, narrow, n: narrow ? ON_A_PHONE : tag ? 30 : 50 }),
    loadPlotly(),
  ]);
  const clicked = ({ customdata }) => customdata && go(genreAddress(customdata));
  return h(
    ".split.wide.network",
    card(
      title,
      h("span.small.muted", "A line joins genres that share many artists."),
      chart(figures[0], `Network. ${title}`, { clicked, width: narrow ? 0 : WIDTH }),
    ),
    card(
      tag ? "Closest genres" : "Commonest genres",
      saveButton("CSV", () => ["genres", { tag, all: true, format: "csv" }]),
      rows.length ? genreList(rows) : h("p.muted", "Its artists have no other genre."),
    ),
  );
}

async function bestKnown(tag) {
  const rows = await ask("best-known", { tag, n: 10 });
  const handles = rows.map(({ handle }) => handle);
  return chips(artistLink, handles, "Best known");
}

/** The user's scenes or, for a genre that none of their artists has, everyone's. */
const scenesWith = (tag) =>
  ask("scenes", { tag }).catch(async (problem) => {
    if (problem.kind !== "input") throw problem;
    const rows = await ask("scenes", { tag, everyone: true });
    return rows.map((row) => ({ ...row, everyone: true }));
  });

async function clusters(tag) {
  const scenes = await scenesWith(tag);
  const holders = scenes.reduce((sum, { tagged }) => sum + tagged, 0);
  const members = () => ["clusters/artists", { members: true, format: "csv" }];
  return [
    h(
      ".row.spread",
      h(
        "h2",
        tag
          ? `${count(holders, "artist")} in ${count(scenes.length, "scene")}`
          : `${count(scenes.length, "scene")}: the clusters of artists`,
      ),
      !tag && saveButton("CSV of all members", members),
    ),
    h("ul.cards", scenes.map(sceneCard)),
  ];
}

async function suggest(text) {
  const rows = await ask("find-genres", { text, n: 8 });
  return rows.map(({ tag, artists }) => ({ value: tag, detail: count(artists, "artist") }));
}

export default function genres() {
  if (setting("scene")) return scenePage(setting("scene"), setting("everyone"));
  const tag = setting("tag");
  const body = panel(() => (setting("view") === "clusters" ? clusters : network)(tag));
  const picked = (tag) => go(address("/genres", { tag, view: setting("view") }));
  return [
    h(
      ".row.spread",
      heading(tag ?? "Genres"),
      h(
        ".row",
        tag && h("a.more", { href: "/genres" }, "All genres"),
        switcher("view", "View", { network: "Network", clusters: "Scenes" }, body.reload),
        searchBox({ label: "Find a genre", suggest, picked }),
      ),
    ),
    tag &&
      panel(
        () => bestKnown(tag),
        () => null,
      ),
    body,
  ];
}
