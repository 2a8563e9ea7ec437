// Makes elements. A string only ever becomes a text node, so a label is never read as markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** One of the symbols in index.html. */
export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, "aria-hidden": "true" }, svg("use", { href: `#${name}-icon` }));

export const on = (id, name, listener) => byId(id).addEventListener(name, listener);

/** Unlike `disabled`, this leaves the keyboard's focus on a button that has just done its last job. */
export const setUsable = (button, usable) => button.setAttribute("aria-disabled", !usable);

export const figure = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

export function shortened(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Makes a row of elements one stop for Tab, with the arrow keys moving inside it. */
export function arrowKeys(items) {
  const last = items.length - 1;
  items.forEach((item, index) => {
    item.tabIndex = index === 0 ? 0 : -1;
    item.addEventListener("keydown", (event) => {
      const [back, on] = [index - 1, index + 1];
      const keys = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End: last };
      if (!(event.key in keys) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const next = items[keys[event.key]] ?? item;
      for (const each of items) each.tabIndex = each === next ? 0 : -1;
      next.focus();
    });
  });
}
