// The ways to replace the editor's text: a file, an example, or English to parse. Each can be undone.

import { byId, counted, html, on } from "./dom.js";
import * as editor from "./editor.js";
import * as entries from "./entries.js";
import { EXAMPLES } from "./examples.js";
import { excerptOf, readFile } from "./files.js";
import * as notice from "./notice.js";
import * as options from "./options.js";
import { parse } from "./service.js";

let pending = new AbortController();
let name = null; // of the file that the text came from
let unread = null; // a file that failed, perhaps for want of a field's name

export function start(saved) {
  name = saved?.name ?? null;
  byId("english").value = saved?.english ?? "";
  byId("examples").append(...Object.keys(EXAMPLES).map(exampleButton));
  on("open", "click", () => byId("file").click());
  on("file", "change", ({ target }) => {
    if (target.files.length) open(target.files[0]);
    target.value = ""; // or the same file could not be opened again
  });
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") open(event.dataTransfer.files[0]);
    });
  }
  on("parse", "submit", (event) => {
    event.preventDefault();
    parseEnglish(byId("english").value);
  });
  on("english", "keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    byId("parse").requestSubmit();
  });
  showExcerpt();
}

export const snapshot = () => ({ name, english: byId("english").value });

export const fileName = () => name;

export const excerpt = () => excerptOf(editor.lineAt(1).text);

export function onEdit() {
  unread = null;
  notice.onEdit();
  showExcerpt();
}

/** A file is read again under the new names, since the editor may not hold its columns. */
export function onFields() {
  const file = unread ?? excerpt()?.file;
  if (file) open(file);
  else entries.read();
}

function showExcerpt() {
  const { shown, total, name, file } = excerpt() ?? {};
  const rest = file ? "Generate all takes the whole file." : "Open it again to generate for all of them.";
  const message = shown ? `The editor holds the first ${shown} of the ${total} graphs of ${name}. ${rest}` : "";
  if (byId("excerpt").textContent !== message) byId("excerpt").textContent = message; // or it is read out again
  byId("excerpt").hidden = !message;
}

function exampleButton(title) {
  const onclick = () => {
    begin();
    byId("examples").hidePopover();
    replace(EXAMPLES[title], null, "note", `Opened the example “${title}”.`);
  };
  return html("button", { class: "quiet", onclick }, title);
}

async function open(file) {
  const signal = begin();
  notice.notify("note", `Reading ${file.name}…`);
  try {
    const { text, warning } = await readFile(file, options.fields(), signal);
    if (signal.aborted) return;
    if (!text.trim()) return notice.notify("error", `${file.name} is empty, so the text stays as it was.`);
    replace(text, file.name, warning ? "warning" : "note", warning ?? `Opened ${file.name}.`);
  } catch (error) {
    if (signal.aborted) return;
    unread = file;
    notice.notify("error", `${file.name} cannot be read: ${error.message}`);
  }
}

async function parseEnglish(english) {
  const signal = begin();
  notice.notify("note", "Parsing… The first time, the server downloads a model.");
  try {
    const parsed = await parse(english, signal);
    if (signal.aborted) return;
    if (!parsed.length) return notice.notify("error", "There is no sentence to parse.");
    const text = parsed.map(({ graph }) => `${graph.trim()}\n`).join("\n");
    replace(text, null, "note", `Parsed ${counted(parsed.length, "sentence")}.`);
  } catch (error) {
    if (!signal.aborted) notice.notify("error", `Parsing failed: ${error.message}`);
  }
}

/** The latest request wins, so that a slow file cannot replace what was chosen after it. */
function begin() {
  pending.abort();
  pending = new AbortController();
  return pending.signal;
}

function replace(text, from, level, message) {
  editor.replace(text);
  name = from;
  notice.notify(level, message, { undoable: true });
  entries.readAfresh();
}
