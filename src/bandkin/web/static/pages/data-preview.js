// How one source would be read, with the controls that correct it.

import { button, count, h, optionsOf, words } from "../dom.js";
import { field, message, table } from "../parts.js";

// The usual roles, as the page names them. The server lists all.
const USUAL = {
  ignore: "Not used",
  artist: "Artist",
  genres: "Genres",
  metric: "Metric",
  attribute: "Attribute",
  feature: "Feature",
  country: "Country",
  date: "Date",
  description: "Description",
  title: "Track title",
  album: "Album",
  lyrics: "Lyrics",
  similar: "Similar artist",
};
const OF_SEVERAL_COLUMNS = new Set(["ignore", "genres", "metric", "attribute", "feature"]);

const worded = (role) => [role, words(role)];

/** The option `columns` that gives the column `header` this role, and keeps the other choices. */
function withRole(options, tables, header, role) {
  const all = tables.flatMap((each) => each.columns);
  const exists = (name) => all.some((column) => column.header === name);
  const lists = Object.entries(options.columns ?? {}).map(([name, headers]) => [
    name,
    exists(headers) ? [headers] : headers.split(","),
  ]);
  // Commas part the headers, and the server matches a header without its punctuation.
  const bare = (name) => name.replaceAll(",", "");
  const chosen = new Map(
    lists.map(([name, headers]) => [name, headers.filter((each) => bare(each) !== bare(header))]),
  );
  // Naming one column of genres would otherwise displace those that their headers gave.
  const found = role === "genres" ? all.filter((column) => column.role === role) : [];
  const others = [...(chosen.get(role) ?? []), ...found.map((column) => column.header)];
  chosen.set(role, [...new Set([...(OF_SEVERAL_COLUMNS.has(role) ? others : []), header])]);
  return Object.fromEntries(
    [...chosen]
      .filter(([, headers]) => headers.length)
      .map(([name, headers]) => [name, headers.length > 1 ? headers.map(bare).join() : headers[0]]),
  );
}

export const fault = (text) => h("p.fault", { role: "alert" }, message(text));

export const noteList = (notes) =>
  h(
    "ul.small.muted",
    notes.map((note) => h("li", message(note))),
  );

function columns(source, shown, roles, correct) {
  const row = ({ header, role, examples }) => {
    const rare = [...new Set([...roles, role])].filter((each) => !(each in USUAL));
    const select = h(
      "select",
      {
        "aria-label": `Read ${header} as`,
        "data-keep": `${source.files[0]} ${shown.label} ${header}`,
        onchange: () =>
          correct((options) => ({ columns: withRole(options, source.tables, header, select.value) })),
      },
      optionsOf(Object.entries(USUAL), role),
      h("optgroup", { label: "More" }, optionsOf(rare.map(worded), role)),
    );
    return h(
      role === "ignore" ? "tr.unused" : "tr",
      h("th", { scope: "row" }, header),
      h("td.small.muted", examples.join(" · ")),
      h("td", select),
    );
  };
  const about = [shown.label, count(shown.rows, "row"), shown.kind && `read as ${shown.kind}`];
  const headers = ["Column", "Holds, for example", "Read as"];
  return [
    h("p.small.muted", about.filter(Boolean).join(", ")),
    shown.columns.length > 0 &&
      table(
        ".columns.blocks",
        `Columns of ${source.name} ${shown.label}`,
        headers,
        shown.columns.map(row),
      ),
  ];
}

function readingOptions(source, upload, kinds, correct, rename) {
  const given = { ...upload.options, ...source.options };
  const bound = (name) => ({
    "data-keep": `${source.files[0]} option ${name}`,
    onchange: ({ target }) =>
      target.checkValidity() && correct(() => ({ [name]: target.value || null })),
  });
  const typed = (name, placeholder, more) =>
    h("input", { type: "text", placeholder, value: given[name], ...bound(name), ...more });
  const chosen = (name, pairs) =>
    h("select", bound(name), optionsOf([["", "Automatic"], ...pairs], given[name]));
  const ofTables = [
    field("Holds", chosen("kind", kinds.map((kind) => [kind, kind]))),
    // A year that is still being typed is below the least.
    field("Date of the figures", typed("date", null, { type: "date", min: "1900-01-01" })),
    field("Dates", chosen("date_order", [["dmy", "Day first"], ["mdy", "Month first"]])),
    field("Decimal mark", chosen("decimal", [[".", "Point: 1.5"], [",", "Comma: 1,5"]])),
    field("Separator", typed("separator", "Automatic")),
    field("Sheet", typed("sheet", "All")),
  ];
  return h(
    "details",
    {
      open: upload.isOpen || Boolean(source.error),
      ontoggle: (event) => (upload.isOpen = event.target.open),
    },
    h("summary.more", "Name and reading options"),
    h(
      ".reading",
      field(
        "Source’s name",
        h("input", {
          type: "text",
          value: source.name,
          list: "uploaded",
          "data-keep": `${source.files[0]} name`,
          onchange: (event) => rename(event.target.value),
        }),
      ),
      !source.is_lyrics && ofTables,
      field("Encoding", typed("encoding", "Such as cp1251")),
    ),
  );
}

/** `uploads` are the source's files, which the controls alter before they call `changed`. */
export function sourcePreview(source, uploads, { roles, kinds, changed, leaveOut }) {
  const set = (settings) => {
    for (const upload of uploads) Object.assign(upload, settings);
    changed();
  };
  // The options in force are sent whole, so that none of last time's comes back unasked.
  // They are the upload's own once it has any, as this preview may be a correction behind.
  const correct = (changes) => {
    const options = uploads[0].options.afresh ? uploads[0].options : source.options;
    set({ options: { ...options, ...changes(options), afresh: true } });
  };
  const isCorrected = Object.keys(source.options).length > 0;
  return h(
    "li.source.stack.tight",
    h(
      ".row.spread",
      h("h3", source.name),
      h(
        ".row",
        isCorrected && button("Forget corrections", () => set({ options: { afresh: true } })),
        button("Leave out", leaveOut),
      ),
    ),
    source.earlier &&
      h(
        "p.small",
        `This updates the source of the same name from ${source.earlier}, and earlier figures ` +
          "stay as history. If it is something else, give it another name below.",
      ),
    source.error && fault(source.error),
    source.is_lyrics &&
      h("p.small.muted", `${count(source.tracks, "song")} in ${count(uploads.length, "file")}`),
    source.tables.map((shown) => columns(source, shown, roles, correct)),
    noteList(source.notes),
    readingOptions(source, uploads[0], kinds, correct, (called) => set({ called })),
  );
}
