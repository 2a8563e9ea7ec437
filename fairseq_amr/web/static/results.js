// Asks each chosen model about the graph that is shown, and lays their cards side by side.

import { Card } from "./card.js";
import { byId, html } from "./dom.js";
import { generate } from "./service.js";

const form = byId("options");
let cards = [];
let graph = null;
let pending = new AbortController();

export function start(names) {
  cards = names.map((name) => new Card(name));
  const choice = (value) => html("input", { type: "checkbox", name: "model", value, checked: true });
  byId("models").replaceChildren(...names.map((name) => html("label", {}, choice(name), " ", name)));
  byId("models").hidden = names.length < 2;
  form.addEventListener("change", () => form.reportValidity() && show(graph));
}

/** With null, shows nothing. */
export function show(shownGraph) {
  graph = shownGraph;
  pending.abort();
  pending = new AbortController();
  const fields = new FormData(form);
  const chosen = graph ? cards.filter(({ name }) => fields.getAll("model").includes(name)) : [];
  const options = {
    beam: Number(fields.get("beam")) || null,
    nbest: Number(fields.get("nbest")) || 1,
    faithful: fields.has("faithful"),
  };
  const hint = html("p", { class: "empty" }, graph ? "Choose a model." : "Sentences appear here.");
  byId("cards").replaceChildren(...(chosen.length ? chosen.map((card) => card.element) : [hint]));
  byId("spoken").replaceChildren();
  for (const card of chosen) ask(card, options, pending.signal);
  Card.keepActiveAmong(chosen);
}

async function ask(card, options, signal) {
  card.wait();
  try {
    const hypotheses = await generate(graph.penman, { model: card.name, ...options }, signal);
    if (signal.aborted) return;
    card.show(hypotheses, graph);
    byId("spoken").append(html("span", {}, `${card.name}: ${hypotheses[0].sentence} `));
  } catch (error) {
    if (!signal.aborted) card.fail(error.message);
  }
}
