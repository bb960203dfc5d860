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

async function chain(shown) {
  const steps = await ask("path", shown, { quiet: true });
  if (!steps.length) return h("p.muted", "No chain of links joins the two.");
  const step = ({ artist, handle, via }) =>
    h("li.row", via && h("span.via.small.muted", via), artistLink(handle ?? artist, "a.chip"));
  return [
    h("ol.chain.row", steps.map(step)),
    h("p.small.muted", `${count(steps.length - 1, "step")} apart.`),
  ];
}

/** `lower` names the metrics, such as a chart position, of which less is better. */
function aspectRow({ aspect, first, second, shared, similarity }, lower) {
  const length = (value) =>
    lower.has(aspect)
      ? Math.min(first, second) / value || Number(value === 0)
      : value / Math.max(first, second, 1);
  const amounts =
    aspect !== "era" && [first, second].every((value) => typeof value === "number" && value >= 0);
  const cell = (value) => {
    const yesOrNo = aspect === "mine" && (value === "true" ? "Yes" : "No");
    const text = yesOrNo || (aspect === "era" ? (value ?? "–") : number(value));
    return h("td.prose", amounts ? h(".amount.cells", text, bar(length(value))) : text);
  };
  return h(
    "tr",
    h(
      "th.muted",
      { scope: "row" },
      words(aspect),
      lower.has(aspect) && h("p.small", "Lower is better"),
    ),
    cell(first),
    cell(second),
    h("td.prose.shared", shared),
    h("td", similarity !== null && h(".measure.cells", bar(similarity), similarity.toFixed(2))),
  );
}

async function comparison() {
  if (!setting("first") || !setting("second"))
    return h(
      ".card",
      empty("Choose two artists", "You will see what they share, and who links them."),
    );
  const shown = pair();
  const [overall, ...aspects] = await ask("compare", shown);
  const { metrics } = await ask("profile", { artist: overall.first }, { quiet: true });
  const lower = new Set(metrics.filter((each) => each.lower_is_better).map((each) => each.metric));
  const names = [overall.first, overall.second].map((handle) => h("th.named", artistLink(handle)));
  return [
    h(
      ".split.even",
      card(
        "How alike",
        null,
        h(
          ".verdict.cells",
          h("p.figure", overall.similarity.toFixed(2)),
          h(".stack.tight", bar(overall.similarity), h("p.muted", overall.shared)),
        ),
      ),
      card(
        "The path between them",
        null,
        panel(
          () => chain(shown),
          (problem) => h("p.muted", message(problem.message)),
        ),
      ),
    ),
    card(
      "Side by side",
      saveButton("CSV", () => ["compare", { ...shown, format: "csv" }]),
      table(
        ".aspects.blocks",
        "Side by side",
        ["Aspect", names, "In common", "Similarity"],
        aspects.map((aspect) => aspectRow(aspect, lower)),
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
      if (handle === (setting(side) ?? "")) return;
      remember({ [side]: handle });
      body.reload();
    };
    const search = searchBox({
      label: `${words(side)} artist`,
      value: setting(side) ?? "",
      picked,
    });
    // A name that is left in the box counts too. Leaving the page also ends an edit.
    search.addEventListener("change", ({ target }) => {
      if (location.pathname === "/compare") picked(target.value.trim());
    });
    return search;
  };
  return [
    heading("Compare"),
    h(".versus.cells", box("first"), h("span.muted", "and"), box("second")),
    body,
  ];
}
