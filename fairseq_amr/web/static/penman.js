// PENMAN as a language of the editor: its colours, its brackets and its indentation.

import { StreamLanguage } from "./vendor/codemirror/codemirror.js";

// Brackets are matched within a kind of token, so those in a string or a comment do not count.
export const penman = StreamLanguage.define({
  name: "penman",
  startState: () => ({ open: [] }), // the indentation of each unclosed bracket's line
  blankLine: (state) => (state.open = []),
  indent: ({ open }, _after, { unit }) => (open.length ? open.at(-1) + unit : 0),
  token(stream, { open }) {
    if (stream.sol() && stream.match(/^\s*#.*/)) return "comment";
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return "string";
    if (stream.match(/^:[^\s()"]+/)) return "propertyName";
    if (stream.match(/^[^\s()":/]+/) || stream.eatSpace()) return null;
    const mark = stream.next();
    if (mark === "(") open.push(stream.indentation());
    if (mark === ")") open.pop();
    return "punctuation";
  },
});

/** Where the outermost brackets of a line open: each of its graphs, or each of its JSON objects. */
export function openings(line) {
  const found = [];
  let depth = 0;
  for (const { 0: mark, index } of line.matchAll(/"(?:[^"\\]|\\.)*"|[(){}]/g)) {
    if ("({".includes(mark) && depth++ === 0) found.push(index);
    if (")}".includes(mark)) depth = Math.max(depth - 1, 0);
  }
  return found;
}
