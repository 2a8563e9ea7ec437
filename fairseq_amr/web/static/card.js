// One model's answer, or the entry's own sentence. The card that was last pointed at or focused
// puts its marks on the graph.

import { stepper } from "./actions.js";
import { byId, html, icon } from "./dom.js";
import { mark, markDoubted, reveal } from "./drawing.js";
import { hasRun, withRelations } from "./reports.js";
import { copyButton, sentenceOf } from "./sentence.js";
import { verify } from "./service.js";
import { verdictOf } from "./verdict.js";

export class Card {
  static #active = null;
  #body = html("div", {});
  #said = html("div", {});
  #score = html("span", { class: "score", title: "Higher is better. Two models' scores do not compare." });
  #copy = copyButton(() => this.#said.querySelector(".sentence"));
  #answer = null; // the arguments of `show`, and a row of the list for each hypothesis
  #hypothesis = null;
  #state = null;
  #stepping = false;

  constructor(name, kind = "model") {
    this.name = name;
    const activate = () => this.#activate();
    this.element = html(
      "article",
      { class: `card ${kind}`, "aria-label": name, onpointerenter: activate, onfocusin: activate },
      html("div", { class: "title" }, html("h3", {}, name), this.#score, this.#copy),
      this.#body,
    );
  }

  /** The marks go back to the first card, unless the one that has them is among `cards`. */
  static keepActiveAmong(cards) {
    if (!cards.includes(Card.#active)) Card.#active = cards[0];
    Card.#markGraph();
  }

  /** The last answer goes at once, since it is about another graph. Its room stays, so nothing jumps. */
  wait() {
    const room = this.#body.offsetHeight;
    this.#clear(true, html("p", { class: "waiting" }, icon("working"), "Generating…"));
    this.#body.firstChild.style.minHeight = `${room}px`;
  }

  fail(message) {
    this.#clear(false, html("p", { class: "failure", role: "alert" }, message));
  }

  /** `signal` ends the card's own requests, and with `check` it checks relations unasked. */
  show(hypotheses, { graph, signal, check, paraphrases = 0 }) {
    const rows = hypotheses.map((each) => html("button", { class: "quiet", onclick: () => this.#choose(each) }));
    const about = { class: "nbest", "aria-label": paraphrases ? "Paraphrases" : "N-best list" };
    const run = html("div", {});
    this.#clear(
      false,
      this.#said,
      rows.length > 1 ? html("ol", about, rows.map((row) => html("li", {}, row))) : "",
      rows.length < paraphrases ? html("small", {}, `The search found ${rows.length} of ${paraphrases} paraphrases.`) : "",
      run,
    );
    this.#answer = { hypotheses, graph, signal, check, rows, run };
    this.#copy.hidden = false;
    this.#choose(hypotheses[0]);
  }

  #clear(busy, ...content) {
    this.#answer = this.#hypothesis = null;
    this.#score.textContent = "";
    this.#copy.hidden = true;
    this.element.setAttribute("aria-busy", busy);
    this.#body.replaceChildren(...content);
  }

  #choose(hypothesis) {
    const { graph, check, run } = this.#answer;
    [this.#hypothesis, this.#state] = [hypothesis, null];
    this.#score.textContent = "score" in hypothesis ? `score ${scoreOf(hypothesis)}` : "";
    run.replaceChildren(hypothesis.actions?.length ? this.#actions(hypothesis, graph) : "");
    this.#render();
    if (check && !hasRun(hypothesis.report, "relations") && !hypothesis.checking) this.#check(hypothesis);
  }

  #render() {
    const { hypotheses, graph, rows } = this.#answer;
    const hypothesis = this.#hypothesis;
    const hadFocus = this.#said.contains(document.activeElement);
    const verdict = verdictOf(hypothesis, () => this.#check(hypothesis));
    this.#said.replaceChildren(sentenceOf(hypothesis, graph), verdict);
    if (hadFocus) verdict.focus({ preventScroll: true });
    if (rows.length > 1) rows.forEach((row, rank) => fillRow(row, hypotheses[rank], hypotheses[rank] === hypothesis));
    Card.#markGraph();
  }

  async #check(hypothesis) {
    const answer = this.#answer;
    Object.assign(hypothesis, { checking: true, failure: null });
    this.#render();
    try {
      const [verified] = await verify([answer.graph.penman], [hypothesis.sentence], answer.signal);
      hypothesis.report = withRelations(hypothesis.report, verified);
    } catch (error) {
      hypothesis.failure = error.message;
    }
    hypothesis.checking = false;
    if (answer === this.#answer && !answer.signal.aborted) this.#render();
  }

  #actions(hypothesis, graph) {
    const ontoggle = ({ target }) => {
      const opened = target.open && !this.#stepping;
      this.#stepping = target.open;
      Card.#markGraph();
      if (opened) target.scrollIntoView({ block: "nearest" });
    };
    const onState = (state) => {
      this.#state = state;
      Card.#markGraph();
      reveal(state.node);
    };
    const summary = html("summary", {}, `Its ${hypothesis.actions.length} actions, step by step`);
    return html("details", { open: this.#stepping, ontoggle }, summary, stepper(hypothesis, graph, onState));
  }

  #activate() {
    Card.#active = this;
    Card.#markGraph();
  }

  static #markGraph() {
    const card = Card.#active;
    const { unsaid = [], doubted = [] } = card?.#hypothesis?.report ?? {};
    const state = card?.#hypothesis && card.#stepping ? card.#state : null;
    mark("unsaid", unsaid.flatMap(({ nodes }) => nodes));
    markDoubted(doubted);
    mark("waiting", state?.buffer ?? []);
    mark("cached", state?.cache ?? []);
    mark("pushed", [state?.node]);
    byId("marked").textContent = unsaid.length || doubted.length ? `for the card “${card.name}”` : "";
    for (const each of byId("cards").children) each.classList.toggle("active", each === card?.element);
  }
}

function fillRow(row, hypothesis, isChosen) {
  row.setAttribute("aria-pressed", isChosen);
  row.replaceChildren(
    html("span", { class: "text" }, hypothesis.sentence),
    html("span", { class: "score" }, !hypothesis.report.faithful && html("b", {}, "unfaithful "), scoreOf(hypothesis)),
  );
}

const scoreOf = ({ score }) => score.toFixed(2).replace("-", "−");
