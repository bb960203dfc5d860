// Scenes, the clusters of artists: as cards, and one in full.

import { address, remember, setting } from "../address.js";
import { ask } from "../api.js";
import { button, count, fill, h, number } from "../dom.js";
import { artistLink, card, chips, clusterColour, genreLink, heading, panel } from "../parts.js";
import { chart, loadPlotly } from "../plot.js";
import { USUAL_POINTS, openName, sceneAddress } from "./map-parts.js";

const FIRST_MEMBERS = 1000;

/** `everyone` is set for a scene among the reference's artists too. */
export function sceneCard({ cluster, size, name, genres, artists, tagged, everyone }) {
  const share = tagged ? `${number(tagged)} of ` : "";
  return h(
    "li.card.scene.stack.tight",
    { style: clusterColour(cluster) },
    h(
      ".row.spread",
      h("h3.key", h("a", { href: sceneAddress(name, everyone) }, name)),
      h("span.small.muted", share + count(size, "artist")),
    ),
    h(
      "p.small.muted.listing",
      genres.map((tag) => genreLink(tag)),
    ),
    chips(artistLink, artists),
  );
}

function members(artists) {
  const list = h("ul.row.tight.members");
  const showAll = () => {
    remember({ all: true });
    show();
  };
  const more = button("Show all", showAll);
  function show() {
    const listed = setting("all") ? artists : artists.slice(0, FIRST_MEMBERS);
    const items = listed.map((handle) => h("li", artistLink(handle, "a.chip")));
    fill(list, items, listed.length < artists.length && h("li", more));
  }
  show();
  return list;
}

async function place(scene, everyone) {
  const [{ figures }] = await Promise.all([
    ask("map/chart", { scene, everyone, n: USUAL_POINTS }, { quiet: true }),
    loadPlotly(),
  ]);
  const [{ data, layout }] = figures;
  const captions = layout.meta.captions.filter(({ text }) => text === scene);
  const still = { height: 400, dragmode: false, showlegend: false, meta: { captions } };
  return chart({ data, layout: { ...layout, ...still } }, `The place of ${scene} on the map`, {
    picked: (name) => openName(name, everyone),
  });
}

export async function scenePage(name, everyone) {
  const [{ size, genres, artists }] = await ask("scenes", { name, everyone });
  return [
    h(
      ".row.spread",
      heading(name, `A scene of ${count(size, "artist")}`),
      h("a.more", { href: "/genres?view=clusters" }, "All scenes"),
    ),
    genres.length > 0 && chips(genreLink, genres, "Commonest genres"),
    h(
      ".split.uneven-heights",
      card("Members", h("span.small.muted", "The best known first"), members(artists)),
      card(
        "Its place",
        h("a.more", { href: address("/map", { scene: name, everyone }) }, "Open on the map"),
        panel(() => place(name, everyone)),
      ),
    ),
  ];
}
