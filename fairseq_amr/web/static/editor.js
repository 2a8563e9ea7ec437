// The editor, which is CodeMirror.
//
// It lives in a shadow root. There CodeMirror adopts its style sheets, whereas in a document it
// writes a <style> element, which the content security policy forbids.

import { byId, on, setUsable } from "./dom.js";
import { theme } from "./editor-theme.js";
import { penman } from "./penman.js";
import * as cm from "./vendor/codemirror/codemirror.js";

const FIELDS = { history: cm.historyField };
const AT_THE_START = { ranges: [{ anchor: 0, head: 0 }], main: 0 };
const DEEPEST_HANGING = 24; // characters

class LineClass extends cm.GutterMarker {
  constructor(name) {
    super();
    this.elementClass = name;
  }
}

/** Classes on lines or on their numbers. They move with the text until they are set again. */
function lineClasses(facet, marker) {
  const replace = cm.StateEffect.define();
  const field = cm.StateField.define({
    create: () => cm.RangeSet.empty,
    update: (set, { effects, changes }) => effects.find((each) => each.is(replace))?.value ?? set.map(changes),
    provide: (self) => facet.from(self),
  });
  const set = (marks) =>
    replace.of(cm.RangeSet.of(marks.map(({ line, level }) => marker(level).range(lineAt(line).from)), true));
  return { field, set };
}

const problemLines = lineClasses(cm.EditorView.decorations, (name) => cm.Decoration.line({ class: name }));
const problemNumbers = lineClasses(cm.gutterLineClass, (name) => new LineClass(name));
const shownNumbers = lineClasses(cm.gutterLineClass, (name) => new LineClass(name));

let view;

/** `saved` is an earlier `snapshot()`, or just `{ doc }`. */
export function start(saved, { onEdit, onMove }) {
  const extensions = [
    penman,
    theme,
    cm.syntaxHighlighting(cm.classHighlighter),
    cm.indentUnit.of("   "),
    cm.bracketMatching(),
    cm.highlightSpecialChars(),
    cm.history(),
    cm.lineNumbers(),
    cm.placeholder("Type or paste graphs, or drop a file here."),
    cm.keymap.of([{ key: "Mod-Enter", run: () => true }, ...cm.defaultKeymap, ...cm.historyKeymap]),
    cm.EditorView.lineWrapping,
    cm.EditorView.contentAttributes.of({ "aria-label": "Graphs" }),
    cm.EditorView.decorations.of(hangingIndents),
    cm.EditorView.domEventHandlers({
      beforeinput: typeOverSelection,
      drop: ({ dataTransfer }) => dataTransfer.files.length > 0, // the page opens it instead
    }),
    [problemLines, problemNumbers, shownNumbers].map(({ field }) => field),
    cm.EditorView.updateListener.of(({ docChanged, selectionSet }) => {
      showHistory();
      if (docChanged) onEdit();
      else if (selectionSet) onMove();
    }),
  ];
  const root = byId("editor").attachShadow({ mode: "open" });
  view = new cm.EditorView({
    state: cm.EditorState.fromJSON({ selection: AT_THE_START, ...saved }, { extensions }, FIELDS),
    scrollTo: saved.top ? cm.EditorView.scrollIntoView(saved.top, { y: "start", yMargin: 0 }) : undefined,
    parent: root,
    root,
  });
  showHistory();
  on("undo", "click", undo);
  on("redo", "click", () => cm.redo(view));
}

/** The text, the place in it, and the steps that can be undone. */
export function snapshot() {
  const top = view.lineBlockAtHeight(view.scrollDOM.scrollTop).from;
  return { ...view.state.toJSON(FIELDS), top };
}

export const text = () => view.state.doc.toString();

export const caret = () => view.state.selection.main.head;

/** A line's `text` and the offset that it starts `from`. Lines count from 1. */
export const lineAt = (number) => view.state.doc.line(Math.min(Math.max(number, 1), view.state.doc.lines));

export const undo = () => cm.undo(view);

export const focus = () => view.focus();

/** Replaces all the text, as one step that can be undone. */
export function replace(insert) {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection: { anchor: 0 },
    annotations: cm.isolateHistory.of("full"),
  });
  view.scrollDOM.scrollTop = 0;
}

export function goTo(offset) {
  const anchor = Math.min(offset, view.state.doc.length);
  view.dispatch({ selection: { anchor } });
  view.requestMeasure({
    // By hand, since CodeMirror would also scroll the page, away from the sentences.
    read: () => view.lineBlockAt(Math.min(anchor, view.state.doc.length)).top,
    write(top) {
      const { scrollTop, clientHeight } = view.scrollDOM;
      if (top < scrollTop || top > scrollTop + clientHeight / 2) view.scrollDOM.scrollTop = top - clientHeight / 5;
    },
  });
}

/** Marks the lines from `first` to `last` as the graph that is shown. */
export function markShown(first, last) {
  const length = Math.max(Math.min(last, view.state.doc.lines) - first + 1, 0);
  const marks = Array.from({ length }, (_, index) => ({ line: first + index, level: "shown" }));
  view.dispatch({ effects: shownNumbers.set(marks) });
}

export function markProblems(problems) {
  view.dispatch({ effects: [problemLines.set(problems), problemNumbers.set(problems)] });
}

/** A line that wraps goes on under its own start, so that the nesting can still be read. */
function hangingIndents({ viewport, state: { doc } }) {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const indent = Math.min(text.match(/^ */)[0].length + 2, DEEPEST_HANGING);
    marks.push(cm.Decoration.line({ attributes: { style: `--hanging: ${indent}ch` } }).range(from));
  }
  return cm.Decoration.set(marks);
}

/** Left to itself, Chromium would carry the selection's colour over in an inline style, against the policy. */
function typeOverSelection({ inputType, data, cancelable }) {
  if (inputType !== "insertText" || !data || !cancelable || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

function showHistory() {
  setUsable(byId("undo"), cm.undoDepth(view.state) > 0);
  setUsable(byId("redo"), cm.redoDepth(view.state) > 0);
}
