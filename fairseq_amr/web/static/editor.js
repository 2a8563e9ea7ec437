// A transparent textarea over a coloured, numbered copy of its lines. Only those in view are
// copied, so a whole corpus scrolls as fast as one graph.

import { byId, html, shortened } from "./dom.js";

const TOKENS = /(?<comment>^\s*#.*)|(?<string>"(?:[^"\\]|\\.)*"?)|(?<role>:[^\s()"]+)|(?<mark>[()/])|[^\s()":/]+|./gs;
const LONGEST_COLOURED = 2000;
const MOST_LISTED = 50;

const area = byId("text");
let lines = [""];
let problems = [];
let shown = [0, 0];

export const text = () => area.value;

export const caretLine = () => area.value.slice(0, area.selectionStart).split("\n").length;

export function start({ onEdit, onMove }) {
  area.addEventListener("input", () => {
    lines = area.value.split("\n");
    paint();
    onEdit();
  });
  for (const name of ["keyup", "click", "focus"]) area.addEventListener(name, onMove);
  area.addEventListener("scroll", paint);
  new ResizeObserver(paint).observe(area);
}

export function setText(value) {
  area.value = value;
  lines = area.value.split("\n");
  goTo(1);
  paint();
}

export function goTo(line) {
  const offset = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  area.setSelectionRange(offset, offset);
  const top = (line - 1) * lineHeight();
  const margin = Math.min(8 * lineHeight(), area.clientHeight / 2);
  if (top < area.scrollTop || top > area.scrollTop + area.clientHeight - margin) {
    area.scrollTop = top - 2 * lineHeight();
  }
  area.scrollLeft = 0;
}

/** Marks the lines from `first` to `last` as the graph that is shown. */
export function markShown(first, last) {
  shown = [first, last];
  paint();
}

export function markProblems(found) {
  problems = found;
  area.setAttribute("aria-invalid", problems.some(({ level }) => level === "error"));
  const items = problems.slice(0, MOST_LISTED).map(listed);
  if (problems.length > MOST_LISTED) items.push(html("li", {}, `${problems.length - MOST_LISTED} more`));
  byId("problems").replaceChildren(...items);
  paint();
}

function listed({ level, line, cause }) {
  const onclick = () => {
    goTo(line);
    area.focus();
  };
  const place = `${level === "error" ? "Line" : "Warning, line"} ${line}`;
  return html("li", { class: level }, html("button", { onclick }, place), " ", shortened(cause, 400));
}

const lineHeight = () => parseFloat(getComputedStyle(area).lineHeight);

function paint() {
  const height = lineHeight();
  const first = Math.max(Math.floor(area.scrollTop / height) - 1, 0);
  const inView = lines.slice(first, first + Math.ceil(area.clientHeight / height) + 2);
  const { style } = byId("editor");
  style.setProperty("--digits", Math.max(String(lines.length).length, 2));
  style.setProperty("--down", `${first * height - area.scrollTop}px`);
  style.setProperty("--across", `${-area.scrollLeft}px`);
  byId("lines").replaceChildren(...inView.map((line, index) => painted(line, first + index + 1)));
}

function painted(line, number) {
  const row = html(
    "div",
    { class: "line" },
    html("span", { class: "number" }, String(number)),
    html("code", {}, line.length > LONGEST_COLOURED ? line : [...line.matchAll(TOKENS)].map(coloured)),
  );
  row.classList.toggle("shown", shown[0] <= number && number <= shown[1]);
  for (const problem of problems) if (problem.line === number) row.classList.add(problem.level);
  return row;
}

function coloured(match) {
  const kind = Object.keys(match.groups).find((name) => match.groups[name]);
  return kind ? html("span", { class: kind }, match[0]) : match[0];
}
