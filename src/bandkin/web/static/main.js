// Shows the page that the address names, and follows links without reloading.

import { artistAddress, go } from "./address.js";
import { leave } from "./api.js";
import { fill } from "./dom.js";
import { follow } from "./following.js";
import artist from "./pages/artist.js";
import compare from "./pages/compare.js";
import data from "./pages/data.js";
import describe from "./pages/describe.js";
import genres from "./pages/genres.js";
import home from "./pages/home.js";
import identify from "./pages/identify.js";
import map from "./pages/map.js";
import mine from "./pages/mine.js";
import mix from "./pages/mix.js";
import tracks from "./pages/tracks.js";
import { panel } from "./parts.js";
import { notePlace, returnToPlace } from "./scrolling.js";
import { searchBox } from "./search.js";

const PAGES = {
  "/": home,
  "/artist": artist,
  "/describe": describe,
  "/mine": mine,
  "/mix": mix,
  "/map": map,
  "/genres": genres,
  "/tracks": tracks,
  "/compare": compare,
  "/identify": identify,
  "/data": data,
};

const view = document.getElementById("view");
const search = searchBox({
  label: "Search artists",
  picked: (handle) => go(artistAddress(handle)),
});
document.getElementById("search").append(search);

function show() {
  const path = location.pathname;
  leave();
  document.title = "bandkin";
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = `${link.pathname} ${link.dataset.also}`.split(" ").includes(path)
      ? "page"
      : null;
  fill(view, panel(PAGES[path] ?? home));
  view.removeAttribute("aria-busy");
  returnToPlace(view);
}

addEventListener("popstate", () => {
  show();
  view.focus({ preventScroll: true });
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || !(link.pathname in PAGES)) return;
  event.preventDefault();
  if (link.hash) view.focus();
  else go(link.href);
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input[type=text], textarea")) return;
  event.preventDefault();
  search.querySelector("input").focus();
});

show();
follow(view, () => {
  notePlace();
  show();
});
