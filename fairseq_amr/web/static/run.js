// Generates for every entry of a file, a few at a time. It can be stopped, and goes on where it was.

import { hasRun, problemsOf, whyNone, withRelations } from "./reports.js";
import { generate, Upload, verify } from "./service.js";

const AT_A_TIME = 8;
const TOO_MUCH = [413, 504]; // for one request, by its size or by its time

export class Run {
  /** For each entry done: its `sentences`, and a `report` and a `score` or else an `error`. */
  rows = [];
  total = null;
  #waiting = [];
  #next = 0;
  #upload;

  /** `search` has the options of `POST /generate`. */
  constructor(file, { fields, search, checksRelations }) {
    Object.assign(this, { search, checksRelations });
    this.#upload = new Upload(file, fields);
  }

  get isDone() {
    return this.#next === null && !this.#waiting.length;
  }

  async proceed(signal, onProgress) {
    while (!this.isDone) {
      if (this.#waiting.length) {
        this.rows.push(...(await this.#rowsFor(this.#waiting.slice(0, AT_A_TIME), signal)));
        this.#waiting.splice(0, AT_A_TIME);
      } else {
        const { entries, next, total } = await this.#upload.entries(this.#next, signal);
        [this.#waiting, this.#next, this.total] = [entries, next, total];
      }
      onProgress();
    }
  }

  /** As `generate` prints it: a line for each graph, or its paraphrases and then an empty line. */
  text() {
    const linesOf = ({ sentences }) => (this.search.paraphrases ? [...sentences, ""] : [sentences[0] ?? ""]);
    const lines = this.rows.filter(({ holdsAPlace }) => holdsAPlace).flatMap(linesOf);
    return new Blob(lines.map((line) => `${line}\n`), { type: "text/plain;charset=utf-8" });
  }

  /** The server writes it, with the same guards for spreadsheets as `generate --format csv`. */
  table() {
    const wordings = Array.from({ length: this.search.paraphrases || 1 }, (_, rank) =>
      rank ? `generated_${rank + 1}` : "generated",
    );
    const rows = this.rows.map(({ sentences, report, score, error }) => ({
      ...Object.fromEntries(wordings.map((heading, rank) => [heading, sentences[rank]])),
      ...(report && { faithful: report.faithful, checks: report.checks.join(" "), problems: problemsOf(report) }),
      score,
      error,
    }));
    return this.#upload.table([...wordings, "faithful", "checks", "problems", "score", "error"], rows);
  }

  async #rowsFor(entries, signal) {
    const graphs = entries.filter(({ graph }) => graph).map(({ graph }) => graph.penman);
    const answers = await this.#answers(graphs, signal);
    return entries.map(({ graph, problems, holds_a_place }) => ({
      holdsAPlace: holds_a_place,
      ...(graph ? answers.shift() : failed(`line ${problems[0].line}: ${problems[0].cause}`)),
    }));
  }

  /** A request that is too much for the server is made again for each graph alone. */
  async #answers(graphs, signal) {
    try {
      return graphs.length ? await this.#request(graphs, signal) : [];
    } catch (error) {
      if (!TOO_MUCH.includes(error.status)) throw error;
      if (graphs.length === 1) return [failed(error.message)];
      const answers = [];
      for (const graph of graphs) answers.push(...(await this.#answers([graph], signal)));
      return answers;
    }
  }

  async #request(graphs, signal) {
    const results = await generate(graphs, { ...this.search, keep_going: true }, signal);
    const unchecked = results
      .map((result, index) => ({ result, graph: graphs[index] }))
      .filter(({ result }) => this.checksRelations && result.report && !hasRun(result.report, "relations"));
    if (unchecked.length) {
      const sentences = unchecked.map(({ result }) => result.sentence);
      const reports = await verify(unchecked.map(({ graph }) => graph), sentences, signal);
      unchecked.forEach(({ result }, index) => (result.report = withRelations(result.report, reports[index])));
    }
    return results.map(rowOf);
  }
}

function rowOf({ error, warnings, nbest, score, report }) {
  if (!nbest.length) return failed(error?.cause ?? whyNone(warnings));
  const { words: _, ...findings } = report; // the words of a whole corpus would fill the memory
  return { sentences: nbest.map(({ sentence }) => sentence), score, report: findings };
}

const failed = (error) => ({ sentences: [], error });
