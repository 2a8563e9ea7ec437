// From the editor's text to its entries, and from the entry under the caret to all else.

import { byId, html, shortened } from "./dom.js";
import * as drawing from "./drawing.js";
import * as editor from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { readFile } from "./files.js";
import * as pointing from "./pointing.js";
import * as results from "./results.js";
import { listModels, readEntries } from "./service.js";

const PAUSE_IN_TYPING_MS = 350;

const picker = byId("entry");
let entries = [];
let readText = null; // the text that `entries` came from
let shown = null;
let timer;

function notify(...notes) {
  byId("notice").textContent = notes.join(" ");
  byId("notice").hidden = !notes.length;
}

async function read() {
  clearTimeout(timer);
  const text = editor.text();
  const found = await readEntries(text).catch((error) => error);
  if (text !== editor.text()) return;
  if (found instanceof Error) notify(found.message);
  [entries, readText] = [found instanceof Error ? [] : found, text];
  editor.markProblems(entries.flatMap((entry) => entry.problems));
  picker.replaceChildren(...entries.map(optionFor));
  byId("picker").hidden = entries.length < 2;
  followCaret();
}

function optionFor({ id, reference, graph, line }, index) {
  const name = id ?? reference ?? graph?.nodes[0].label ?? `line ${line}`;
  return html("option", {}, `${index + 1} of ${entries.length}${graph ? "" : ", broken"}: ${shortened(name, 60)}`);
}

function followCaret() {
  if (readText !== editor.text()) return;
  const caret = editor.caretLine();
  const picked = entries[picker.selectedIndex];
  const index = Math.max(entries.findLastIndex(({ line }) => line <= caret), 0);
  select(picked?.line === entries[index]?.line ? picker.selectedIndex : index); // a line can hold several
}

function pick(index) {
  if (!entries[index]) return;
  editor.goTo(entries[index].line);
  select(index);
}

function select(index) {
  const entry = entries[index];
  picker.selectedIndex = index;
  editor.markShown(entries.length > 1 ? entry.line : Infinity, (entries[index + 1]?.line ?? Infinity) - 1);
  byId("reference").hidden = !entry?.reference;
  byId("reference").replaceChildren(html("span", {}, "Reference"), shortened(entry?.reference ?? "", 600));
  const { graph, problems } = entry ?? {};
  if (graph && graph.penman === shown) return;
  shown = graph?.penman;
  if (graph) drawing.draw(graph);
  else drawing.showMessage(entry ? `This graph is broken at line ${problems[0].line}.` : "No graph yet.");
  results.show(graph);
}

function replaceText(text, notes = []) {
  editor.setText(text);
  picker.replaceChildren();
  shown = null;
  drawing.showMessage("Reading…");
  results.show(null);
  notify(...notes);
  read();
}

async function open(file) {
  try {
    const { text, notes } = await readFile(file);
    byId("examples").value = "";
    replaceText(text, text.trim() ? notes : [`${file.name} is empty.`]);
  } catch (error) {
    notify(`${file.name} cannot be read: ${error.message}`);
  }
}

function onEdit() {
  notify();
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE_IN_TYPING_MS);
}

const on = (id, name, listener) => byId(id).addEventListener(name, listener);

on("entry", "change", () => pick(picker.selectedIndex));
on("previous", "click", () => pick(picker.selectedIndex - 1));
on("next", "click", () => pick(picker.selectedIndex + 1));
on("open", "click", () => byId("file").click());
on("file", "change", async ({ target }) => {
  if (target.files.length) await open(target.files[0]);
  target.value = ""; // or the same file could not be opened again
});
on("examples", "change", ({ target }) => target.value && replaceText(EXAMPLES[target.value]));
on("text", "input", () => (byId("examples").value = ""));
on("options", "submit", (event) => {
  event.preventDefault();
  shown = null;
  if (readText === editor.text() && !entries.length) notify();
  read();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("options").requestSubmit();
});
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "drop") open(event.dataTransfer.files[0]);
  });
}

byId("examples").append(...Object.keys(EXAMPLES).map((name) => html("option", {}, name)));
editor.start({ onEdit, onMove: followCaret });
editor.setText(editor.text() || Object.values(EXAMPLES)[0]);
drawing.start();
pointing.start();
try {
  results.start(await listModels());
  shown = null;
  read();
} catch (error) {
  notify(error.message);
}
