// A mix like a track, a journey to another, or an artist's radio; and a player for it.

import { address, go, setting, settings } from "../address.js";
import { ask, change } from "../api.js";
import { button, fill, h } from "../dom.js";
import { card, field, heading, message, panel, saveButton, switcher, unfilled } from "../parts.js";
import { searchBox } from "../search.js";
import { listenLink, remarks } from "./listing.js";

const STARTS = 12;
const SPOTIFY = /^spotify:track:(\w+)$/;
const ON_A_SERVER = "/rest/stream?id=";

const mixAddress = (seed) => address("/mix", { ...seed, ...settings("n", "per_artist") });

async function suggestTracks(text) {
  const matches = await ask("find-tracks", { text, n: 8 });
  return matches.map(({ track, album }) => ({ value: track, detail: album }));
}

/** One player for the `rows`, which goes on to the next that has a file. */
function player(rows) {
  const queue = rows.filter(({ key }) => key);
  const label = h("p.small", { role: "status" }, "Choose a track to play.");
  const audio = h("audio", { controls: true, preload: "none", hidden: true });
  let current = null;
  const buttons = new Map(
    queue.map((row) => [row, button(null, () => toggle(row), "button.play")]),
  );
  function show() {
    for (const [row, play] of buttons) {
      const plays = row === current && !audio.paused && !audio.error;
      play.ariaLabel = `${plays ? "Pause" : "Play"} ${row.title}`;
      play.classList.toggle("playing", plays);
    }
  }
  function toggle(row) {
    if (row === current && !audio.paused && !audio.error) return audio.pause();
    if (row !== current || audio.error) audio.src = address("/api/audio", { key: row.key });
    current = row;
    audio.hidden = false;
    fill(label, h("b", row.title), row.artist && ` · ${row.artist}`);
    // A file that fails is reported by the error event, and a start that is cut short is no fault.
    audio.play().catch(() => {});
  }
  audio.onplay = audio.onpause = show;
  audio.onended = () => {
    const next = queue[queue.indexOf(current) + 1];
    if (next) toggle(next);
  };
  audio.onerror = () => {
    fill(label, `“${current.title}” has moved, or this browser cannot play its kind of file.`);
    show();
  };
  show();
  return { buttons, element: queue.length > 0 && h(".player.row", label, audio) };
}

function trackRow(row, play) {
  const { position, artist, title, because, uri } = row;
  const id = uri?.match(SPOTIFY)?.[1];
  const track = [artist.split("; ")[0], title].filter(Boolean).join(" - ");
  return h(
    "li.cells",
    play ?? h("span.small.muted.place", position),
    h(
      "div",
      h("p", h("b.title", title), artist && h("span.artist", artist)),
      h("p.small.muted", because),
    ),
    h(
      "span.row",
      h("a.more", { href: mixAddress({ track }), "aria-label": `Mix from ${title}` }, "Mix"),
      id && listenLink(title, `https://open.spotify.com/track/${id}`),
    ),
  );
}

function serverButton(query) {
  const outcome = h("span.small", { role: "status" });
  const onclick = async ({ currentTarget: pressed }) => {
    pressed.disabled = true;
    await change("playlist", query()).then(
      ({ name }) => fill(outcome, `Saved as “${name}”.`),
      (problem) => fill(outcome, message(problem.message)),
    );
    pressed.disabled = false;
  };
  return h("span.row.saving", button("Save to the server", onclick), outcome);
}

function mixCard(seed) {
  const query = () => ({ ...seed, ...settings("n", "per_artist") });
  const saving = (text, format) => saveButton(text, () => ["mix", { ...query(), format }]);
  const body = panel(async () => {
    const { title, rows, notes } = await ask("mix", query());
    const { buttons, element } = player(rows);
    const files = rows.filter(({ path }) => path).length;
    return [
      h(
        ".row.spread",
        h("h3", title),
        h(
          ".row",
          rows.length > 0 && saving("CSV", "csv"),
          files > 0 &&
            saving(files < rows.length ? `M3U8 of the ${files} with a file` : "M3U8", "m3u8"),
          rows.some(({ uri }) => uri?.includes(ON_A_SERVER)) && serverButton(query),
        ),
      ),
      remarks(notes),
      h(
        "ol.mix",
        rows.map((row) => trackRow(row, buttons.get(row))),
      ),
      element,
    ];
  });
  const tools = [
    h("span.eyebrow", "Per artist"),
    switcher("per_artist", "Per artist", { 3: "3", 10: "10" }, body.reload),
    h("span.eyebrow", "Tracks"),
    switcher("n", "How many", { 25: "25", 50: "50", 100: "100" }, body.reload),
  ];
  return card("The mix", tools, body);
}

async function starts() {
  const tracks = await ask("find-tracks", { n: STARTS });
  const chips = tracks.map(({ track }) => h("a.chip", { href: mixAddress({ track }) }, track));
  return card("Some tracks to start from", null, h(".row", chips));
}

export default async function mix() {
  const top = heading("Mixes", "Your own tracks, like a track or an artist.");
  if (!(await ask("info")).tracks)
    return [top, unfilled("No tracks yet", "Import a playlist export or a folder of music.")];
  const [track, to, artist] = ["track", "to", "artist"].map(setting);
  const box = (title, label, value, seed, suggest) =>
    field(
      title,
      searchBox({ label, value: value ?? "", suggest, picked: (it) => go(mixAddress(seed(it))) }),
    );
  const seeds = h(
    ".card.seeds",
    box("Like a track", "A title", track, (it) => ({ track: it }), suggestTracks),
    track && box("Ending at", "Another title", to, (it) => ({ track, to: it }), suggestTracks),
    box("Or an artist’s radio", "An artist", track ? "" : artist, (it) => ({ artist: it })),
  );
  return [
    top,
    seeds,
    track || artist ? mixCard(track ? { track, to } : { artist }) : await starts(),
  ];
}
