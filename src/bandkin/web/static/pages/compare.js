// Two artists side by side, and the chain of links between them.

import { address, remember, setting } from "../address.js";
import { ask } from "../api.js";
import { count, h, number, words } from "../dom.js";
import {
  artistLink,
  bar,
  card,
  empty,
  heading,
  message,
  panel,
  saveButton,
  table,
  trouble,
} from "../parts.js";
import { searchBox } from "../search.js";

const pair = () => ({ first: setting("first"), second: setting("second") });

async function chain() {
  const steps = await ask("path", pair(), { quiet: true });
  if (!steps.length) return h("p.muted", "No chain of links joins the two.");
  const step = ({ artist, handle, via }) =>
    h("li", via && h("span.via.small.muted", via), artistLink(handle ?? artist, "a.chip"));
  return [
    h("ol.chain", steps.map(step)),
    h("p.small.muted", `${count(steps.length - 1, "step")} apart.`),
  ];
}

function aspectRow({ aspect, first, second, shared, similarity }) {
  const amounts =
    aspect !== "era" && [first, second].every((value) => typeof value === "number" && value >= 0);
  const cell = (value) => {
    const text = aspect === "era" ? (value ?? "–") : number(value);
    return h(
      "td.prose",
      amounts ? h(".amount", text, bar(value / Math.max(first, second, 1))) : text,
    );
  };
  return h(
    "tr",
    h("th.muted", { scope: "row" }, words(aspect)),
    cell(first),
    cell(second),
    h("td.prose.shared", shared),
    h("td", similarity !== null && h(".measure", bar(similarity), similarity.toFixed(2))),
  );
}

async function comparison() {
  if (!setting("first") || !setting("second"))
    return h(
      ".card",
      empty(
        "Choose two artists",
        h("p.muted", "You will see what they share, and who links them."),
      ),
    );
  const [overall, ...aspects] = await ask("compare", pair());
  const names = [overall.first, overall.second].map((handle) => h("th.named", artistLink(handle)));
  return [
    h(
      ".split.even",
      card(
        "How alike",
        null,
        h(
          ".verdict",
          h("p.figure", overall.similarity.toFixed(2)),
          h(".stack.tight", bar(overall.similarity), h("p.muted", overall.shared)),
        ),
      ),
      card(
        "The path between them",
        null,
        panel(chain, (problem) => h("p.muted", message(problem.message))),
      ),
    ),
    card(
      "Side by side",
      saveButton("CSV", () => ["compare", { ...pair(), format: "csv" }]),
      table(
        ".aspects",
        "Side by side",
        [h("th", "Aspect"), names, h("th", "In common"), h("th", "Similarity")],
        aspects.map(aspectRow),
      ),
    ),
  ];
}

export default function compare() {
  const body = panel(comparison, (problem) => {
    const side = problem.message.includes(`"${setting("first")}"`) ? "first" : "second";
    return trouble(problem, (choice) => address("/compare", { ...pair(), [side]: choice }));
  });
  const box = (side) => {
    const picked = (handle) => {
      remember({ [side]: handle });
      body.reload();
    };
    return searchBox({ label: `${words(side)} artist`, value: setting(side) ?? "", picked });
  };
  return [
    heading("Compare"),
    h(".versus", box("first"), h("span.muted", "and"), box("second")),
    body,
  ];
}
