// A line for each check: whether it ran, and what it found.

import { arrowKeys, html, icon, shortened } from "./dom.js";
import { hasRun } from "./reports.js";

/** `onCheck` runs the check of relations; `checking` and `failure` are the state of that request. */
export function verdictOf({ report, reached_limit, checking, failure }, onCheck) {
  const relations = hasRun(report, "relations") ? relationsOf(report) : unchecked(report, checking, onCheck);
  return html(
    "ul",
    { class: "verdict", "aria-label": "Checks", tabindex: -1 },
    report && wordsOf(report),
    relations,
    failure && html("li", { class: "failure", role: "alert" }, failure),
    reached_limit && html("li", { class: "warning" }, "The sentence was stopped at the length limit."),
  );
}

const line = (state, name, ...content) =>
  html("li", { class: state }, icon(state), html("b", {}, name), " ", html("div", {}, ...content));

function wordsOf({ unsaid, added }) {
  if (!unsaid.length && !added.length) return line("passed", "Words", "nothing unsaid or added");
  const chip = ({ kind, text, nodes }) =>
    html(
      "span",
      { class: "chip", "data-node": nodes?.join(" ") || false },
      kind !== "concept" && kind !== text && html("small", {}, kind, " "),
      shortened(text, 40),
    );
  const lacking = unsaid.map(chip);
  arrowKeys(lacking);
  const group = (name, chips) => (chips.length ? [html("span", {}, name), ...chips] : []);
  return line("failed", "Words", group("unsaid", lacking), group("added", added.map(chip)));
}

function relationsOf({ doubted }) {
  if (!doubted.length) return line("passed", "Relations", "none doubted");
  const doubts = doubted.map(({ source, target, message }) =>
    html("span", { class: "doubt", "data-node": `${source} ${target}` }, message),
  );
  arrowKeys(doubts);
  return line("failed", "Relations", doubts);
}

function unchecked(report, checking, onclick) {
  const name = report ? "Relations" : "Words and relations";
  if (checking) return line("working", name, "checking…");
  const about = { "aria-label": `Check ${name.toLowerCase()}`, title: "The first check downloads a model to the server." };
  return line("unchecked", name, "not checked", html("button", { class: "link", onclick, ...about }, "Check"));
}
