// A hypothesis's sentence, with each word tied to its node, and what it left unsaid.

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
  return html(
    "div",
    { class: chips.length ? "verdict unsaid" : "verdict" },
    html("span", {}, chips.length ? "Unsaid" : "✓ Nothing found unsaid"),
    chips,
    reached_limit && html("span", { class: "warning" }, "Stopped at the length limit."),
  );
}
