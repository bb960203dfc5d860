// Bringing the user's own data in, and taking a source out again.

import { ask, change, token } from "../api.js";
import { button, count, fill, h, number } from "../dom.js";
import { card, dropZone, empty, heading, message, panel } from "../parts.js";
import { dropped, isHidden, isMedia, packed, picked } from "./data-files.js";
import { fault, noteList, sourcePreview } from "./data-preview.js";

const UPLOADED = / \(uploaded\)$/;
const DOUBTS_SHOWN = 50;

const counted = (counts) =>
  Object.entries(counts)
    .map(([name, amount]) => [name.replaceAll("_", " "), amount])
    .map(([name, amount]) =>
      amount === 1 ? `1 ${name.replace(/(?<=alias)es$|s$/, "")}` : `${number(amount)} ${name}`,
    )
    .join(", ");

/** A button that is off while `work` runs, and puts what goes wrong into `complaint`. */
function action(text, complaint, work, selector) {
  const onclick = async ({ currentTarget: pressed }) => {
    pressed.disabled = true;
    fill(complaint);
    await work().catch((problem) => fill(complaint, fault(problem.message)));
    pressed.disabled = false;
  };
  return button(text, onclick, selector);
}

function doubt({ name, other, joined, why }) {
  const [buttons, complaint] = [h(".row", { role: "status" }), h(".listing")];
  const rule = (text, part) =>
    action(text, complaint, async () => {
      await change("alias", { name, other, part });
      fill(buttons, h("b.small", part ? "Two artists" : "One artist"));
    });
  fill(buttons, rule("Accept", !joined), rule(joined ? "Part them" : "Join them", joined));
  const [first, second] = [h("b", name), h("b", other)];
  const said = joined
    ? ["Joined ", first, " and ", second, `, though ${why}.`]
    : ["Kept ", first, " apart from ", second, `, as ${why}.`];
  return h("li.stack.tight", h(".row.spread", h("p", said), buttons), complaint);
}

function doubtList(doubts) {
  const list = h("ul.entries", { "aria-label": "Doubtful joins" });
  const onclick = () => {
    const shown = list.children.length;
    list.append(...doubts.slice(shown, shown + DOUBTS_SHOWN).map(doubt));
    more.hidden = list.children.length === doubts.length;
  };
  const more = button("Show more", onclick, "button.more");
  onclick();
  return [h("h3", "Are these the same artist?"), list, more];
}

const summary = ({ title, sources, notes, doubts }) =>
  card(
    "Imported",
    h("a.button", { href: "/" }, "Explore"),
    h("p", { role: "status" }, title),
    h(
      "ul",
      sources.map(({ source, counts }) => h("li", h("b", source), `: ${counted(counts)}`)),
    ),
    noteList(notes),
    doubts.length > 0 && doubtList(doubts),
  );

/** Files are chosen, checked and corrected, and only then stored. */
function importer(imported) {
  let files = [];
  const [remark, result] = [h(".listing"), h(".listing", { tabindex: -1 })];

  const preview = panel(
    async () => {
      if (!files.length) return null;
      const sent = files;
      const { sources, ...lists } = await ask("data/preview", {}, { body: packed(sent) });
      const filesOf = (source) => source.files.map((at) => sent[at]);
      const readable = sources.filter((source) => !source.error);
      const complaint = h(".listing");
      const store = async () => {
        // A correction that is still on its way has not been seen yet.
        if (preview.hasAttribute("aria-busy")) return;
        const stored = readable.flatMap(filesOf);
        preview.inert = true;
        const done = await change("import", {}, packed(stored)).finally(
          () => (preview.inert = false),
        );
        const unread = sources.filter((source) => source.error).flatMap(filesOf);
        keep(files.filter((each) => !sent.includes(each) || unread.includes(each)));
        const seen = readable.flatMap((source) => source.notes);
        const notes = done.notes.filter((note) => !seen.some((each) => note.endsWith(each)));
        fill(result, summary({ ...done, notes }));
        result.focus();
        imported();
      };
      const shown = (source) => {
        const own = new Set(filesOf(source));
        const leaveOut = () => keep(files.filter((each) => !own.has(each)));
        return sourcePreview(source, [...own], { ...lists, changed: preview.reload, leaveOut });
      };
      const some = readable.length < sources.length && ` ${readable.length} of ${sources.length}`;
      return card(
        "Check before importing",
        h("span.small.muted", "Nothing is stored yet"),
        h("ul.stack", sources.map(shown)),
        complaint,
        h(
          ".row",
          readable.length > 0 &&
            action(["Import", some], complaint, store, "button.button.primary"),
          button("Cancel", () => keep([])),
        ),
      );
    },
    (problem) => {
      files = [];
      return fault(problem.message);
    },
  );

  function keep(kept) {
    files = kept;
    preview.reload();
  }

  function add(found) {
    const media = found.filter(isMedia).length;
    const wanted = found.filter((each) => !isMedia(each) && !isHidden(each));
    const names = new Set(wanted.map(({ name }) => name));
    const passed =
      `Left out: ${count(media, "file")} of music, pictures or PDF. Music is analysed and ` +
      "played where it lies, so add its folder with `bandkin import FOLDER`";
    const error = media ? passed : !wanted.length && "There is no file in that.";
    fill(remark, error && fault(error));
    keep([...files.filter(({ name }) => !names.has(name)), ...wanted]);
  }

  const chooser = (attributes) => {
    const onchange = ({ target }) => {
      add(picked(target));
      // Or the same file could not be chosen again.
      target.value = "";
    };
    return h("input", { type: "file", multiple: true, onchange, ...attributes });
  };
  const zone = dropZone(
    "label.drop.low",
    (transfer) => dropped(transfer).then(add, (error) => fill(remark, fault(error.message))),
    chooser(),
    h("b", "Drop files or a folder here, or choose files"),
    "Spreadsheets, exports, a ZIP or lyrics. They stay on this machine.",
  );
  const folder = chooser({ webkitdirectory: true, hidden: true });
  const tool = button("Choose a folder", () => folder.click());
  return [card("Add data", tool, zone, folder, remark), result, preview];
}

function sourceEntry({ source, kind, imported }, removed) {
  const [question, complaint] = [h(".stack.tight.listing"), h(".listing")];
  const remove = async () => {
    await change("remove", { source, dry_run: false });
    removed();
  };
  const offer = async () => {
    const { counts, notes } = await change("remove", { source });
    const keep = button("Keep it", () => fill(question));
    fill(
      question,
      fault(`This would go: ${counted(counts)}.`),
      notes.map((note) => h("p.small", message(note))),
      h(".row", action("Remove for good", complaint, remove, "button.button.primary"), keep),
    );
    keep.focus();
  };
  const about = h("div", h("b", source), h("p.small.muted", `${kind}, imported ${imported}`));
  const remover = action("Remove…", complaint, offer);
  remover.ariaLabel = `Remove ${source}`;
  return h("li.stack.tight", h(".row.spread", about, remover), question, complaint);
}

function sourceList(listed, removed) {
  const names = listed.map(({ source }) => source).filter((source) => UPLOADED.test(source));
  return [
    listed.length
      ? h(
          "ul.entries",
          { "aria-label": "Sources" },
          listed.map((source) => sourceEntry(source, removed)),
        )
      : h("p.muted", "You have imported nothing yet."),
    h(
      "datalist",
      { id: "uploaded" },
      names.map((name) => h("option", { value: name.replace(UPLOADED, "") })),
    ),
  ];
}

const locked = () =>
  empty(
    "This page can only read",
    "So that nobody else can change your catalogue, only the browser that `bandkin serve` " +
      "opened may add or remove data. For another, use the private link or file that it names.",
  );

export default async function data() {
  const title = heading("Your data", "Bring your artists, figures, listening history or lyrics.");
  const unlessRefused = (problem) => (problem.kind === "refused" ? null : Promise.reject(problem));
  const first = token() && (await ask("data/sources").catch(unlessRefused));
  if (!first) return [title, locked()];
  let shown = JSON.stringify(first);
  const list = h(".follows", { onchanged: reload }, sourceList(first, reload));
  async function reload() {
    const listed = await ask("data/sources");
    // An open question stays, unless the list has changed.
    if (shown !== (shown = JSON.stringify(listed))) fill(list, sourceList(listed, reload));
  }
  return [title, importer(reload), card("Sources", null, list)];
}
