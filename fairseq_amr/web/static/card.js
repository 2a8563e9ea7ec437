// One model's answer. The card that was last pointed at or focused puts its marks on the graph.

import { stepper } from "./actions.js";
import { byId, html } from "./dom.js";
import { mark, reveal } from "./drawing.js";
import { sentenceOf, verdictOf } from "./sentence.js";

export class Card {
  static #active = null;
  #body = html("div", {});
  #score = html("span", { class: "score", title: "Higher is better. Two models' scores do not compare." });
  #hypothesis = null;
  #state = null;
  #stepping = false;

  constructor(name) {
    this.name = name;
    const activate = () => this.#activate();
    this.element = html(
      "article",
      { class: "card panel", "aria-label": name, onpointerenter: activate, onfocusin: activate },
      html("div", { class: "title" }, html("h3", {}, name), this.#score),
      this.#body,
    );
  }

  /** The marks go back to the first card, unless the one that has them is among `cards`. */
  static keepActiveAmong(cards) {
    if (!cards.includes(Card.#active)) Card.#active = cards[0];
    Card.#markGraph();
  }

  /** The last answer stays, dimmed, so that the page does not flicker at every edit. */
  wait() {
    if (!this.#hypothesis) this.#body.replaceChildren(html("p", { class: "empty" }, "Generating…"));
    this.#hypothesis = null;
    this.#setBusy(true);
  }

  fail(message) {
    this.#score.textContent = "";
    this.#body.replaceChildren(html("p", { class: "failure", role: "alert" }, message));
    this.#setBusy(false);
  }

  show(hypotheses, graph) {
    const [said, run] = [html("div", {}), html("div", {})];
    const rows = hypotheses.map((each, rank) =>
      html(
        "button",
        { onclick: () => choose(rank) },
        html("span", { class: "text" }, each.sentence),
        html("span", { class: "score" }, !each.report.faithful && html("b", {}, "unfaithful "), scoreOf(each)),
      ),
    );
    const choose = (rank) => {
      const hypothesis = (this.#hypothesis = hypotheses[rank]);
      this.#state = null;
      this.#score.textContent = `score ${scoreOf(hypothesis)}`;
      rows.forEach((row, index) => row.setAttribute("aria-pressed", index === rank));
      said.replaceChildren(sentenceOf(hypothesis, graph), verdictOf(hypothesis));
      run.replaceChildren(hypothesis.actions?.length ? this.#actions(hypothesis, graph) : "");
      Card.#markGraph();
    };
    const list = html("ol", { class: "nbest", "aria-label": "N-best list" }, rows.map((row) => html("li", {}, row)));
    this.#body.replaceChildren(said, rows.length > 1 ? list : "", run);
    this.#setBusy(false);
    choose(0);
  }

  #setBusy(busy) {
    this.element.setAttribute("aria-busy", busy);
    this.#body.inert = busy;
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
    const hypothesis = card?.#hypothesis;
    const state = hypothesis && card.#stepping ? card.#state : null;
    mark("unsaid", hypothesis?.report.unsaid.flatMap(({ nodes }) => nodes) ?? []);
    mark("waiting", state?.buffer ?? []);
    mark("cached", state?.cache ?? []);
    mark("pushed", [state?.node]);
    byId("marked").hidden = !card;
    byId("marked").textContent = `unsaid by ${card?.name}`;
    for (const each of byId("cards").children) each.classList.toggle("active", each === card?.element);
  }
}

const scoreOf = ({ score }) => score.toFixed(2).replace("-", "−");
