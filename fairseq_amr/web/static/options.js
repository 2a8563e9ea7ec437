// The form of options: as requests need it, and as it is kept between visits.

import { byId, html, on } from "./dom.js";

const form = byId("options");
const controls = form.elements;
const FIELDS = ["graph_field", "sentence_field"];

let names = [];
let unchosen = new Set(); // so that a model which is served for the first time is shown

export function start(saved, { onSearch, onFields, onSubmit }) {
  for (const control of plainControls()) {
    control[valueOf(control)] = saved?.values[control.name] ?? control[valueOf(control)];
  }
  unchosen = new Set(saved?.unchosen);
  showDependents();
  form.addEventListener("change", ({ target }) => {
    if (target.name === "model") unchosen[target.checked ? "delete" : "add"](target.value);
    showDependents();
    if (FIELDS.includes(target.name)) onFields();
    else if (form.reportValidity()) onSearch();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  byId("settings").addEventListener("invalid", () => byId("settings").togglePopover(true), { capture: true });
  on("reseed", "click", () => {
    controls.seed.stepUp();
    controls.seed.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

export function offerModels(served) {
  if (String(served) === String(names)) return;
  names = served;
  const choice = (value) => html("input", { type: "checkbox", name: "model", value, checked: !unchosen.has(value) });
  byId("models").replaceChildren(...names.map((name) => html("label", {}, choice(name), name)));
  byId("models").hidden = names.length < 2;
}

export const servedModels = () => names;

export const chosenModels = () => names.filter((name) => names.length === 1 || !unchosen.has(name));

/** The options of `POST /generate`. */
export function search() {
  const paraphrases = Number(controls.paraphrases.value);
  return {
    beam: Number(controls.beam.value) || null,
    tense: controls.tense.value || null,
    ...(paraphrases
      ? { paraphrases, seed: Number(controls.seed.value) }
      : { nbest: Number(controls.nbest.value) || 1, faithful: controls.faithful.checked }),
  };
}

export const fields = () => Object.fromEntries(FIELDS.map((name) => [name, controls[name].value.trim() || null]));

export const checksRelations = () => controls.relations.checked;

export const submit = () => form.requestSubmit();

export function snapshot() {
  const values = plainControls().map((control) => [control.name, control[valueOf(control)]]);
  return { values: Object.fromEntries(values), unchosen: [...unchosen] };
}

const plainControls = () => [...controls].filter(({ name }) => name && name !== "model");

const valueOf = ({ type }) => (type === "checkbox" ? "checked" : "value");

/** Paraphrases take the place of the n-best list, and always come from the faithful search. */
function showDependents() {
  const paraphrasing = Number(controls.paraphrases.value) > 0;
  controls.nbest.disabled = controls.faithful.disabled = paraphrasing;
  controls.seed.disabled = byId("reseed").hidden = !paraphrasing;
}
