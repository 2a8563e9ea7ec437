// Pointing at, or focusing, anything with `data-node` lights all that stand for the same node.

import { byId } from "./dom.js";
import { reveal } from "./drawing.js";

const nodesOf = (element) => element?.closest?.("[data-node]")?.dataset.node.split(" ") ?? [];

function light(element) {
  const nodes = nodesOf(element);
  for (const each of document.querySelectorAll("[data-node]")) {
    each.classList.toggle("lit", nodesOf(each).some((node) => nodes.includes(node)));
  }
  return nodes;
}

export function start() {
  for (const name of ["pointerover", "focusin"]) {
    document.addEventListener(name, ({ target }) => {
      if (!nodesOf(target).length) return light(document.activeElement);
      const [node] = light(target);
      if (!target.closest("#canvas")) reveal(node);
    });
  }
  // On a narrow screen the graph rises over the foot of the page, where the word may be.
  byId("cards").addEventListener("focusin", ({ target }) => {
    if (nodesOf(target).length) target.scrollIntoView({ block: "nearest" });
  });
  document.addEventListener("focusout", () => light(null));
}
