// The editor's looks. The page's style sheets do not reach into its shadow root, but their colours do.

import { EditorView } from "./vendor/codemirror/codemirror.js";

export const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flex: "1", overflow: "auto", font: "inherit" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 10px 0 calc(4px + var(--hanging, 0px))", textIndent: "calc(-1 * var(--hanging, 0px))" },
  ".cm-placeholder": { color: "var(--faint)", textIndent: "0" },
  ".cm-gutters": { border: "0", background: "var(--panel)", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 8px 0 12px" },
  ".cm-gutterElement.shown": { boxShadow: "inset 3px 0 var(--accent)" },
  ".cm-gutterElement.warning": { color: "var(--warn)", fontWeight: "bold" },
  ".cm-gutterElement.error": { color: "var(--bad)", fontWeight: "bold" },
  ".warning": { background: "var(--warn-wash)" },
  ".error": { background: "var(--bad-wash)" },
  ".cm-line.error": { textDecoration: "underline wavy var(--bad) 1px", textUnderlineOffset: "4px" },
  ".tok-comment, .tok-punctuation": { color: "var(--faint)" },
  ".tok-propertyName": { color: "var(--accent)" },
  ".tok-string": { color: "var(--good)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-wash)", outline: "1px solid var(--accent)" },
  "&.cm-focused .cm-nonmatchingBracket": { background: "var(--bad-wash)", outline: "1px dashed var(--bad)" },
});
