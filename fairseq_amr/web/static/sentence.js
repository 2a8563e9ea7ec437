// A sentence with each word tied to its node, and the button that copies it.

import { arrowKeys, byId, html, icon } from "./dom.js";

const LONG = 140; // characters, from which the type is smaller
const CONFIRMATION_MS = 2000;

export function sentenceOf({ sentence, report }, graph) {
  const characters = [...sentence]; // the report counts code points, and strings do not
  const slice = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let done = 0;
  for (const { start, end, node } of report?.words ?? []) {
    if (!graph.nodes[node] || start < done) continue;
    const link = { class: "word", "data-node": node, title: graph.nodes[node].label };
    parts.push(slice(done, start), html("span", link, slice(start, end)));
    done = end;
  }
  const element = html("p", { class: characters.length > LONG ? "sentence long" : "sentence" }, parts, slice(done));
  arrowKeys([...element.children]);
  return element;
}

/** `shown` gives the element whose text is copied. */
export function copyButton(shown) {
  const label = (name, text) => button.replaceChildren(icon(name), text);
  let timer;
  async function onclick() {
    try {
      await navigator.clipboard.writeText(shown().textContent);
      label("passed", "Copied");
    } catch {
      getSelection().selectAllChildren(shown()); // browsers keep the clipboard from a remote page without TLS
      label("copy", "Press Ctrl+C");
    }
    byId("spoken").replaceChildren(button.textContent);
    clearTimeout(timer);
    timer = setTimeout(label, CONFIRMATION_MS, "copy", "Copy");
  }
  const button = html("button", { class: "quiet copy", onclick });
  label("copy", "Copy");
  return button;
}
