// Whose lyrics are these, and who does this recording sound like?

import { Problem, ask } from "../api.js";
import { count, h } from "../dom.js";
import { artistLink, bar, card, dropZone, heading, panel, trouble } from "../parts.js";

// What was last given to each route, for Back. It is in memory only, never in the history.
const given = { lyrics: undefined, recording: undefined };
let draft = "";

const percent = (chance) => `${Math.min(Math.round(100 * chance), 99)}%`;

function headline([{ artist, score, outsider, because }]) {
  if (because.startsWith("too short to tell"))
    return ["Too short to tell", "The names below are guesses. Give a verse or more."];
  if (outsider > score)
    return [
      "Most likely by nobody in the catalogue",
      `The chance of that is ${percent(outsider)}. These come nearest.`,
    ];
  return [
    `${score > 0.5 ? "Most likely" : "Perhaps"} by ${artist}`,
    `The chance is ${percent(score)}, and that of someone not in the catalogue ${percent(outsider)}.`,
  ];
}

const candidate = ({ rank, artist, score, because }) =>
  h(
    "li.cells",
    h("span.rank.small.muted", rank),
    h("span.name", artistLink(artist)),
    bar(score),
    h("span.score", score.toFixed(2)),
    h("span.because.small.muted", because),
  );

/** Shows the candidates for what the route was given, unless `objection` has words against it. */
const candidates = (route, objection) =>
  panel(async () => {
    const body = given[route];
    if (body === undefined) return null;
    const complaint = await objection(body);
    if (complaint) return h("p.trails", { role: "alert" }, complaint);
    const rows = await ask(`identify/${route}`, {}, { body, quiet: route === "lyrics" });
    const [verdict, detail] = headline(rows);
    return [
      h("div", { role: "status" }, h("h3.headline", verdict), h("p.muted", detail)),
      h("ol.ranking", rows.map(candidate)),
    ];
  });

function lyrics() {
  const answer = candidates(
    "lyrics",
    (words) => !/\p{L}/u.test(words) && "There are no words yet. Paste a verse or a whole song.",
  );
  const about = { "aria-label": "Lyrics", placeholder: "Paste a verse or a whole song" };
  const text = h("textarea", { ...about, oninput: () => (draft = text.value) }, draft);
  const onsubmit = (event) => {
    event.preventDefault();
    given.lyrics = text.value;
    answer.reload();
  };
  return [
    h("form.stack", { onsubmit }, text, h(".row", h("button.button.primary", "Identify"))),
    answer,
  ];
}

/** A browser reports a body that it cannot read as a failure of the network. */
async function unreadable(file) {
  const reader = file.stream().getReader();
  try {
    return (await reader.read()).done && `“${file.name}” is empty. Choose a recording.`;
  } catch {
    return `“${file.name}” is a folder, or cannot be read. Choose one recording.`;
  } finally {
    reader.cancel().catch(() => {});
  }
}

function recording() {
  const answer = candidates("recording", unreadable);
  const name = h("b", given.recording?.name ?? "Drop a recording here, or choose one");
  const send = (file) => {
    if (!file) return;
    name.textContent = file.name;
    given.recording = file;
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    answer.reload();
  };
  const input = h("input", { type: "file", onchange: () => send(input.files[0]) });
  const hint = "MP3, FLAC, Ogg, Opus, M4A, WAV or WebM. It stays on this machine.";
  const zone = dropZone("label.drop", ({ files }) => send(files[0]), input, name, hint);
  return [zone, answer];
}

export default async function identify() {
  const { signals } = await ask("info");
  const half = (title, name, form) => {
    const { artists, advice } = signals.find(({ signal }) => signal === name);
    if (!artists)
      return card(
        title,
        null,
        trouble(new Problem({ kind: "missing", error: `The catalogue has no ${name}. ${advice}` })),
      );
    return card(title, h("span.small.muted", `among ${count(artists, "artist")}`), form());
  };
  return [
    heading("Identify", "Who wrote this, and who does that sound like?"),
    h(
      ".split.even.uneven-heights",
      half("Lyrics", "lyrics", lyrics),
      half("A recording", "sound", recording),
    ),
  ];
}
