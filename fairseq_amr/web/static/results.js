// Asks each chosen model about the entry that is shown, and lists their cards.

import { Card } from "./card.js";
import { noticeFailure } from "./connection.js";
import { byId, html } from "./dom.js";
import * as options from "./options.js";
import { whyNone } from "./reports.js";
import { generate } from "./service.js";

const cards = new Map(); // by model
const reference = new Card("Reference", "reference");
let entry;
let pending = new AbortController();

/** With null, shows nothing. The models are asked only if the entry differs from the last. */
export function show(shown) {
  const key = (each) => each && `${each.graph.penman}\n${each.reference}`;
  if (key(shown) === key(entry)) return;
  entry = shown;
  refresh();
}

/** Makes the next `show` ask the models, whatever its entry. */
export function forget() {
  entry = undefined;
}

/** Dims the drawing and the cards while the text is ahead of them. */
export function setStale(isStale) {
  for (const id of ["canvas", "cards"]) byId(id).setAttribute("aria-busy", isStale);
}

export function refresh() {
  pending.abort();
  pending = new AbortController();
  const asked = entry ? options.chosenModels().map(cardOf) : [];
  const context = { graph: entry?.graph, signal: pending.signal, check: options.checksRelations() };
  const shown = entry?.reference ? [...asked, reference] : asked;
  const hint = html("p", { class: "empty" }, entry ? "Choose a model." : "Sentences appear here.");
  byId("cards").replaceChildren(asked.length ? "" : hint, ...shown.map((card) => card.element));
  byId("spoken").replaceChildren();
  for (const card of asked) ask(card, context);
  if (entry?.reference) reference.show([{ sentence: entry.reference }], context);
  Card.keepActiveAmong(shown);
}

function cardOf(name) {
  if (!cards.has(name)) cards.set(name, new Card(name));
  return cards.get(name);
}

async function ask(card, context) {
  const { graph, signal } = context;
  const search = options.search();
  card.wait();
  try {
    const [{ nbest, warnings }] = await generate([graph.penman], { model: card.name, ...search }, signal);
    if (signal.aborted) return;
    if (!nbest.length) return card.fail(whyNone(warnings));
    card.show(nbest, { ...context, paraphrases: search.paraphrases });
    byId("spoken").append(html("span", {}, `${card.name}: ${nbest[0].sentence} `));
  } catch (error) {
    if (signal.aborted) return;
    noticeFailure(error);
    card.fail(error.message);
  }
}
