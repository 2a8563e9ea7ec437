// Starts the page's parts, ties them together, and keeps their state between visits.

import * as batch from "./batch.js";
import * as connection from "./connection.js";
import * as drawing from "./drawing.js";
import * as editor from "./editor.js";
import * as entries from "./entries.js";
import { EXAMPLES } from "./examples.js";
import { keep, recall } from "./memory.js";
import * as options from "./options.js";
import * as panels from "./panels.js";
import * as pointing from "./pointing.js";
import * as results from "./results.js";
import * as source from "./source.js";

const SAVE_AFTER_MS = 1000;

const saved = recall();
let timer;

/** If room is short, the steps that can be undone give way to the text. */
function save() {
  clearTimeout(timer);
  const all = {
    editor: editor.snapshot(),
    entry: entries.chosenIndex(),
    options: options.snapshot(),
    panels: panels.snapshot(),
    source: source.snapshot(),
  };
  return keep(all, { ...all, editor: { ...all.editor, history: undefined } });
}

editor.start(saved.editor ?? { doc: Object.values(EXAMPLES)[0] }, {
  onEdit() {
    source.onEdit();
    entries.onEdit();
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS); // a tab that crashes gets no last word
  },
  onMove: entries.followCaret,
});
options.start(saved.options, {
  onSearch: results.refresh,
  onFields: source.onFields,
  onSubmit: () => entries.read({ again: true }),
});
entries.start(saved.entry);
source.start(saved.source);
panels.start(saved.panels);
batch.start();
drawing.start();
pointing.start();
connection.start((models) => {
  options.offerModels(models);
  entries.read({ again: true });
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && !target.closest("dialog, #parse")) options.submit();
});
document.addEventListener("visibilitychange", () => document.hidden && save());
addEventListener("beforeunload", (event) => save() || event.preventDefault());
