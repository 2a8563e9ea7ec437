// The line under the editor that says what has just happened. It stays until it is closed or replaced.

import { byId, html, icon, shortened } from "./dom.js";
import * as editor from "./editor.js";

const notice = byId("notice");

/** `level` is "note", "warning" or "error". With `undoable`, it offers to undo the last change. */
export function notify(level, message, { undoable = false } = {}) {
  const closing = (action) => () => {
    action?.();
    dismiss();
    editor.focus();
  };
  notice.className = `notice ${level}`;
  notice.replaceChildren(
    html("p", {}, shortened(message, 600)),
    undoable ? html("button", { class: "link undo", onclick: closing(editor.undo) }, "Undo") : "",
    html("button", { class: "quiet", "aria-label": "Dismiss", onclick: closing() }, icon("failed")),
  );
  notice.hidden = false;
}

export function dismiss() {
  notice.hidden = true;
}

/** After an edit, Undo would undo that edit. A warning is still true, and so it stays. */
export function onEdit() {
  notice.querySelector(".undo")?.remove();
  if (!notice.classList.contains("warning")) dismiss();
}
