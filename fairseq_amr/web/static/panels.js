// The splitters between the panels, and the place of the menus.
//
// A splitter sets a variable such as --source-width, and panels.css does the rest.

import { byId } from "./dom.js";

const KEY_STEP = 24; // pixels
const LEAST = { width: 260, height: 180 };

const main = document.querySelector("main");
const sizes = {};

export function start(saved = {}) {
  for (const [name, size] of Object.entries(saved)) setSize(name, size);
  split("source", 1);
  split("output", -1);
  for (const button of document.querySelectorAll("[popovertarget]")) {
    button.popoverTargetElement.addEventListener("beforetoggle", ({ target }) => {
      const { bottom, right } = button.getBoundingClientRect();
      target.style.setProperty("--top", `${bottom + scrollY}px`);
      target.style.setProperty("--right", `${document.documentElement.clientWidth - right}px`);
    });
  }
}

export const snapshot = () => sizes;

function setSize(name, size) {
  sizes[name] = size;
  main.style.setProperty(`--${name}`, size && `${size}px`);
}

/** `sign` is 1 if the panel grows when its splitter moves right or down. */
function split(id, sign) {
  const [panel, splitter] = [byId(id), byId(`${id}-splitter`)];
  const side = () => (splitter.offsetWidth > splitter.offsetHeight ? "height" : "width");
  const size = () => panel.getBoundingClientRect()[side()];
  const place = (event) => (side() === "width" ? event.clientX : event.pageY);
  const resize = (to) => setSize(`${id}-${side()}`, Math.max(Math.round(to), LEAST[side()]));

  splitter.addEventListener("pointerdown", (down) => {
    const before = size();
    splitter.setPointerCapture(down.pointerId);
    splitter.onpointermove = (move) => resize(before + sign * (place(move) - place(down)));
  });
  splitter.addEventListener("lostpointercapture", () => (splitter.onpointermove = null));
  splitter.addEventListener("dblclick", () => setSize(`${id}-${side()}`, null));
  splitter.addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    resize(size() + sign * direction * KEY_STEP);
  });
  new ResizeObserver(() => {
    splitter.setAttribute("aria-orientation", side() === "width" ? "vertical" : "horizontal");
    splitter.setAttribute("aria-valuenow", Math.round((100 * size()) / main.getBoundingClientRect()[side()]));
  }).observe(panel);
}
