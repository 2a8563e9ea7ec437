// Replays the cache-transition model's pushes and pops, one at a time.

import { html, icon, shortened } from "./dom.js";

/** The configuration before any action, and after each. An empty slot is null. */
function replay({ actions, phrases }, label) {
  const buffer = phrases.map(({ node }) => node).sort((one, other) => one - other);
  const cache = actions[0].cache.map(() => null);
  const states = [{ stack: [], cache, buffer, said: [], story: "Every concept waits in the buffer." }];
  for (const { action, node, slot, cache } of actions) {
    const before = states.at(-1);
    if (action === "push") {
      const { phrase } = phrases[before.said.length];
      states.push({
        node,
        cache,
        stack: [...before.stack, before.cache[slot]],
        buffer: before.buffer.filter((each) => each !== node),
        said: [...before.said, phrase],
        story: `Push ${label(node)}, evict slot ${slot}, say ${phrase ? `“${phrase}”` : "nothing"}.`,
      });
    } else {
      const story = `Pop ${label(before.cache.at(-1))}, which has no neighbour left in the buffer.`;
      states.push({ ...before, node: undefined, cache, stack: before.stack.slice(0, -1), story });
    }
  }
  return states;
}

/** `onState` gets each configuration that is shown. */
export function stepper(hypothesis, graph, onState) {
  const label = (node) => shortened(graph.nodes[node]?.label ?? "an empty slot", 24);
  const states = replay(hypothesis, label);
  const last = states.length - 1;
  const slider = html("input", { type: "range", max: last, value: 0, "aria-label": "Action", oninput: show });
  const count = html("span", { class: "count" });
  const story = html("p", { class: "story" });
  const table = html("dl", {});

  function button(name, sign, by) {
    const onclick = () => {
      slider.stepUp(by);
      show();
    };
    return html("button", { class: "quiet", "aria-label": name, onclick }, sign);
  }

  function show() {
    const state = states[slider.value];
    const cell = (node) =>
      node === null
        ? html("span", { class: "chip vacant", title: "empty" }, "$")
        : html("span", { class: node === state.node ? "chip pushed" : "chip", "data-node": node }, label(node));
    const row = (name, content) => [html("dt", {}, name), html("dd", { class: name.toLowerCase() }, content)];
    count.textContent = `${slider.value} / ${last}`;
    story.textContent = state.story;
    slider.setAttribute("aria-valuetext", state.story);
    table.replaceChildren(
      ...row("Said", state.said.filter(Boolean).join(" ")),
      ...row("Cache", state.cache.map(cell)),
      ...row("Stack", state.stack.map(cell)),
      ...row("Buffer", state.buffer.map(cell)),
    );
    onState(state);
  }

  show();
  const controls = [button("Previous action", icon("back"), -1), button("Next action", icon("on"), 1), slider, count];
  return html("div", { class: "stepper" }, html("div", { class: "controls" }, controls), story, table);
}
