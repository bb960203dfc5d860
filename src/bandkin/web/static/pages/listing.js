// Rows of artists and tracks, and what is said around them.

import { artistAddress } from "../address.js";
import { h } from "../dom.js";
import { bar, empty, message } from "../parts.js";

/** Halves go up, as in the report. */
export const fixed = (value, places) =>
  value.toLocaleString("en", { minimumFractionDigits: places, maximumFractionDigits: places });

/** Nobody beats everyone, itself included. */
export const percentileText = (percentile) => fixed(Math.min(percentile, 99), 0);

export function growthText(growth, unit) {
  if (growth == null) return "–";
  const signed = `${growth >= 0 ? "+" : ""}${fixed(growth + 0, 1)}`;
  if (unit === "%") return `${signed}%`;
  return `${signed.replace(/\.0$/, "")} place${Math.abs(growth) === 1 ? "" : "s"}`;
}

/** A namesake shows its name like anyone; only the address has its id. */
export const namedLink = (name, handle) =>
  h("a", { href: artistAddress(handle), title: name !== handle && handle }, name);

export const listenLink = (name, href) =>
  h(
    "a.more.listen",
    { href, target: "_blank", rel: "noreferrer noopener", "aria-label": `Listen to ${name}` },
    "Listen ↗",
  );

export const remarks = (notes) =>
  notes.length > 0 && h("p.small.remarks", { role: "status" }, message(notes.join(" ")));

function artistRow(row, marksMine) {
  const name = row.similar ?? row.artist;
  const shares = Object.entries(row).filter(([key]) => key.startsWith("share_"));
  return h(
    "li.cells",
    h("span.rank.small.muted", row.rank),
    h(
      "span.who.row",
      h("span.name", namedLink(name, row.handle)),
      marksMine && row.mine && h("span.badge", "yours"),
      h("span.about.small.muted", [row.country, row.size].filter(Boolean).join(" · ")),
    ),
    bar(row.score, Object.fromEntries(shares.map(([key, share]) => [key.slice(6), share]))),
    h("span.score", fixed(row.score, 2)),
    h("span.because.small.muted", row.because),
    listenLink(name, row.listen),
  );
}

/** An explained list. It has a footer if a reference stands behind the user's artists. */
export const artistList = ({ rows, notes, footer }) => [
  remarks(notes),
  rows.length
    ? h(
        "ol.ranking.artists",
        rows.map((row) => artistRow(row, Boolean(footer))),
      )
    : empty("Nobody fits", "Try fewer filters."),
];
