// From the editor's text to its entries, and from the entry under the caret to the drawing and the cards.

import { noticeFailure } from "./connection.js";
import { byId, figure, html, on, setUsable, shortened } from "./dom.js";
import * as drawing from "./drawing.js";
import * as editor from "./editor.js";
import { excerptOf } from "./files.js";
import * as options from "./options.js";
import { openings } from "./penman.js";
import * as results from "./results.js";
import { readEntries } from "./service.js";

const PAUSE_IN_TYPING_MS = 350;
const MOST_PROBLEMS = 50;
const TOO_LARGE = "This is more text than the page reads at once. Use Generate all, or save it and open the file.";

const picker = byId("entry");
let entries = [];
let isCurrent = false; // whether `entries` came from the text as it is now
let chosen = 0;
let drawn; // the PENMAN of the graph that is drawn
let pending = new AbortController();
let timer;

export function start(index = 0) {
  chosen = index;
  on("entry", "change", () => pick(picker.selectedIndex));
  on("previous", "click", () => pick(chosen - 1));
  on("next", "click", () => pick(chosen + 1));
}

export const chosenIndex = () => chosen;

export function onEdit() {
  expire();
  timer = setTimeout(read, PAUSE_IN_TYPING_MS);
}

/** Reads a text that has nothing to do with the last. */
export function readAfresh() {
  chosen = 0;
  list([]);
  showNothing("Reading…");
  read();
}

/** With `again`, the models are asked even if the graph is the same. */
export async function read({ again = false } = {}) {
  expire();
  const { signal } = pending;
  let found;
  try {
    found = await readEntries(editor.text(), options.fields(), signal);
  } catch (error) {
    if (signal.aborted) return;
    list([]);
    byId("picker").hidden = error.status !== 413;
    showNothing(noticeFailure(error) ? "Waiting for the server…" : error.status === 413 ? TOO_LARGE : error.message);
    return results.setStale(false);
  }
  if (signal.aborted) return;
  isCurrent = true;
  list(placed(found));
  if (again) results.forget();
  followCaret();
  results.setStale(false);
}

export function followCaret() {
  if (!isCurrent) return;
  const caret = editor.caret();
  const index = Math.max(entries.findLastIndex(({ from }) => from <= caret), 0);
  const sharesItsPlace = chosen in entries && entries[chosen].from === entries[index].from;
  select(sharesItsPlace ? chosen : index);
}

function expire() {
  clearTimeout(timer);
  pending.abort();
  pending = new AbortController();
  isCurrent = false;
  results.setStale(true);
}

/** Gives each entry the offset that it starts `from`. The server knows only lines, and one can hold several. */
function placed(found) {
  return [...Map.groupBy(found, ({ line }) => line)].flatMap(([line, sharing]) => {
    const { from, text } = editor.lineAt(line);
    const starts = sharing.length > 1 ? openings(text) : [];
    const known = starts.length === sharing.length;
    return sharing.map((entry, index) => ({ ...entry, from: from + (known ? starts[index] : 0) }));
  });
}

function list(found) {
  entries = found;
  picker.replaceChildren(...entries.map(optionFor));
  byId("picker").hidden = entries.length < 2 && !excerptOf(editor.lineAt(1).text);
  const problems = entries.flatMap((entry) => entry.problems);
  const others = problems.length - MOST_PROBLEMS;
  editor.markProblems(problems);
  byId("problems").replaceChildren(
    ...problems.slice(0, MOST_PROBLEMS).map(listed),
    others > 0 ? html("li", {}, `${figure(others)} more`) : "",
  );
}

function optionFor({ id, reference, graph, line }, index) {
  const name = id ?? reference ?? graph?.nodes[0].label ?? `line ${line}`;
  return html("option", {}, `${index + 1} of ${entries.length}${graph ? "" : ", broken"}: ${shortened(name, 60)}`);
}

function listed({ level, line, cause }) {
  const onclick = () => {
    editor.goTo(editor.lineAt(line).from);
    editor.focus();
  };
  const place = `${level === "error" ? "Line" : "Warning, line"} ${line}`;
  return html("li", { class: level }, html("button", { class: "link", onclick }, place), " ", shortened(cause, 600));
}

function pick(index) {
  if (!isCurrent || !entries[index]) return;
  chosen = index;
  editor.goTo(entries[index].from);
  select(index);
}

function select(index) {
  const entry = entries[index];
  chosen = picker.selectedIndex = index;
  setUsable(byId("previous"), index > 0);
  setUsable(byId("next"), index < entries.length - 1);
  if (entries.length < 2) editor.markShown(1, 0);
  else editor.markShown(entry.line, Math.max((entries[index + 1]?.line ?? Infinity) - 1, entry.line));
  if (!entry?.graph) {
    return showNothing(entry ? `This graph is broken at line ${entry.problems[0].line}.` : "No graph yet.");
  }
  if (entry.graph.penman !== drawn) drawing.draw(entry.graph);
  drawn = entry.graph.penman;
  results.show(entry);
}

function showNothing(message) {
  drawn = null;
  drawing.showMessage(message);
  results.show(null);
}
