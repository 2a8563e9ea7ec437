// A hypothesis's sentence, with each word tied to its node, and what it left unsaid or added.

import { arrowKeys, html, shortened } from "./dom.js";

export function sentenceOf({ sentence, report }, graph) {
  const characters = [...sentence]; // the report counts code points, and strings do not
  const slice = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let done = 0;
  for (const { start, end, node } of report.words) {
    if (node === null || start < done) continue;
    const link = { class: "word", "data-node": node, title: graph.nodes[node].label };
    parts.push(slice(done, start), html("span", link, slice(start, end)));
    done = end;
  }
  const element = html("p", { class: "sentence" }, parts, slice(done));
  arrowKeys([...element.children]);
  return element;
}

export function verdictOf({ report, reached_limit }) {
  const chips = report.unsaid.map(({ kind, text, nodes }) => {
    const link = { class: "chip", "data-node": nodes.join(" ") || false };
    return html("span", link, kind !== "concept" && kind !== text && html("small", {}, kind, " "), shortened(text, 40));
  });
  arrowKeys(chips);
  const added = report.added.map(({ kind, text }) =>
    html("span", { class: "chip" }, kind !== "concept" && html("small", {}, kind, " "), shortened(text, 40)),
  );
  return html(
    "div",
    { class: report.faithful ? "verdict" : "verdict unsaid" },
    report.faithful && html("span", {}, "✓ Nothing found unsaid or added"),
    chips.length > 0 && html("span", {}, "Unsaid"),
    chips,
    added.length > 0 && html("span", {}, "Added"),
    added,
    reached_limit && html("span", { class: "warning" }, "Stopped at the length limit."),
  );
}
