// The dialog of Generate all: a run's progress, its first sentences, and its downloads.

import { byId, counted, figure, html, icon, on, setUsable, shortened } from "./dom.js";
import * as editor from "./editor.js";
import * as options from "./options.js";
import { problemsOf } from "./reports.js";
import { Run } from "./run.js";
import * as source from "./source.js";

const MOST_LISTED = 200;

let run = null;
let runAsked = null; // what `run` was asked to do
let runName = ""; // what its downloads are named after
let running = null; // its AbortController, while it works
let savedRows = 0;

export function start() {
  on("all", "click", open);
  on("batch-setup", "change", showState);
  on("batch-start", "click", () => (running ? running.abort() : proceed()));
  on("download-text", "click", () => download("txt", () => run.text()));
  on("download-table", "click", () => download("csv", () => run.table()));
  addEventListener("beforeunload", (event) => {
    if (run?.rows.length > savedRows) event.preventDefault();
  });
}

function open() {
  if (!running) {
    const { file } = source.excerpt() ?? {};
    const option = (value, name, selected = false) => html("option", { value, selected }, name);
    const model = options.chosenModels().find((name) => name === runAsked?.search.model) ?? options.chosenModels()[0];
    const whole = file ? option("file", `all in ${file.name}`) : "";
    byId("batch-source").replaceChildren(whole, option("text", "all in the editor"));
    byId("batch-model").replaceChildren(...options.servedModels().map((name) => option(name, name, name === model)));
  }
  showState();
  byId("batch").showModal();
}

/** What Start would do now. `content` is a file, or the editor's text. */
function asked() {
  const { nbest: _, ...search } = options.search();
  return {
    content: (byId("batch-source").value === "file" && source.excerpt()?.file) || editor.text(),
    fields: options.fields(),
    search: { ...search, model: byId("batch-model").value },
    checksRelations: options.checksRelations(),
  };
}

function isRun(other) {
  const settings = ({ content: _, ...rest }) => JSON.stringify(rest);
  return runAsked?.content === other.content && settings(runAsked) === settings(other);
}

async function proceed() {
  const now = asked();
  if (isRun(now) && run.isDone) return;
  if (!isRun(now)) {
    run = new Run(now.content instanceof File ? now.content : new File([now.content], "graphs"), now);
    [runAsked, savedRows] = [now, 0];
    runName = (now.content.name ?? source.fileName() ?? "graphs").replace(/(\.\w+)?(\.gz)?$/, "");
    byId("batch-rows").replaceChildren();
  }
  const { signal } = (running = new AbortController());
  byId("batch-failure").textContent = "";
  showState();
  try {
    await run.proceed(signal, showState);
  } catch (error) {
    if (!signal.aborted) byId("batch-failure").textContent = error.message;
  }
  running = null;
  showState();
}

function showState() {
  const { rows = [], total = null } = run ?? {};
  const isSame = running || isRun(asked());
  const start = byId("batch-start");
  start.textContent = running ? "Stop" : !isSame ? "Start" : run.isDone ? "Done" : "Resume";
  setUsable(start, running || !isSame || !run.isDone);
  byId("batch-source").disabled = byId("batch-model").disabled = Boolean(running);
  byId("all").textContent = running && total ? `${Math.floor((100 * rows.length) / total)}% done` : "Generate all";
  byId("batch-progress").value = total ? rows.length / total : 0;
  byId("batch-count").textContent = summary(isSame);
  byId("batch-count").setAttribute("aria-busy", Boolean(running)); // or every step would be read out
  const list = byId("batch-rows");
  list.append(...rows.slice(list.children.length, MOST_LISTED).map(listed));
  byId("batch-more").textContent = rows.length > MOST_LISTED ? `The list shows the first ${MOST_LISTED}.` : "";
  for (const id of ["download-text", "download-table"]) byId(id).disabled = !rows.length;
}

function summary(isSame) {
  if (!run) return "It uses the tense, paraphrases and settings that you chose.";
  if (run.total === null) return running ? "Reading the graphs…" : "";
  const broken = run.rows.filter(({ error }) => error).length;
  const unfaithful = run.rows.filter(({ report }) => report && !report.faithful).length;
  const counts = [
    `${figure(run.rows.length - broken - unfaithful)} passed`,
    unfaithful && `${figure(unfaithful)} flagged`,
    broken && `${figure(broken)} failed`,
  ];
  const checks = run.rows.find(({ report }) => report)?.report.checks;
  return [
    !isSame && "The last run:",
    `${figure(run.rows.length)} of ${counted(run.total, "graph")}: ${counts.filter(Boolean).join(", ")}.`,
    checks && `Checked: ${checks.join(" and ")}.`,
  ].filter(Boolean).join(" ");
}

function listed({ sentences, report, error }) {
  const state = report?.faithful ? "passed" : "failed";
  const problem = error ?? problemsOf(report);
  const remark = problem && html("small", {}, shortened(problem, 300));
  return html("li", { class: state }, icon(state), html("div", {}, sentences.map((each) => html("p", {}, each)), remark));
}

async function download(extension, content) {
  const [name, { length }] = [runName, run.rows];
  try {
    const href = URL.createObjectURL(await content());
    html("a", { href, download: `${name}-sentences.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    savedRows = length;
  } catch (error) {
    byId("batch-failure").textContent = error.message;
  }
}
