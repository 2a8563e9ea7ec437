// The picture of the graph, and the marks that a sentence or an action puts on it.

import { arrowKeys, byId, html, on, svg } from "./dom.js";
import { arrange, curve } from "./layout.js";

const MOST_EDGES = 500;
const SMALLEST_READABLE = 0.62;
const LARGEST_FITTED = 1.2;

const canvas = byId("canvas");
let picture = null;
let nodes = [];
let edges = [];
let chosenScale = null;

export function start() {
  on("zoom-in", "click", () => zoom(scale() * 1.25));
  on("zoom-out", "click", () => zoom(scale() / 1.25));
  on("zoom-fit", "click", () => zoom(fitted()));
  new ResizeObserver(resize).observe(canvas, { box: "border-box" });
}

export function showMessage(message) {
  [picture, nodes, edges] = [null, [], []];
  canvas.replaceChildren(html("p", { class: "empty" }, message));
}

export function draw(graph) {
  if (graph.edges.length > MOST_EDGES) return showMessage("This graph is too large to draw.");
  let arranged;
  try {
    arranged = arrange(graph, getComputedStyle(canvas).fontFamily);
  } catch {
    return showMessage("This graph could not be laid out.");
  }
  nodes = arranged.nodes.map((node, index) => drawnNode(node, index, graph));
  edges = arranged.edges.map((edge) => ({ ...edge, line: drawnEdge(edge), label: drawnRole(edge) }));
  picture = svg(
    "svg",
    { viewBox: `0 0 ${arranged.width} ${arranged.height}`, role: "group", "aria-label": "Nodes" },
    svg("defs", {}, ["arrow", "arrow-again", "arrow-doubted"].map(arrow)),
    svg("g", { "aria-hidden": "true" }, edges.map(({ line }) => line), edges.map(({ label }) => label)),
    nodes,
  );
  markDoubted([]);
  arrowKeys(nodes);
  chosenScale = null;
  canvas.replaceChildren(picture);
  resize();
  reveal(0);
}

/** Gives a class to exactly these nodes. */
export function mark(name, indices) {
  nodes.forEach((node, index) => node.classList.toggle(name, indices.includes(index)));
}

/** Marks exactly these edges. A check may name one from its other end: :ARG0 for :ARG0-of. */
export function markDoubted(doubts) {
  const doubted = doubts.flatMap(({ source, role, target }) => {
    const between = edges.filter((edge) => joins(edge, source, target) || joins(edge, target, source));
    const named = between.filter((edge) => edge.role.replace(/-of$/, "") === role.replace(/-of$/, ""));
    return named.length ? named : between;
  });
  for (const edge of edges) {
    const isDoubted = doubted.includes(edge);
    for (const part of [edge.line, edge.label]) part.classList.toggle("doubted", isDoubted);
    edge.line.setAttribute("marker-end", `url(#arrow${isDoubted ? "-doubted" : edge.inTree ? "" : "-again"})`);
  }
}

const joins = (edge, source, target) => edge.source === source && edge.target === target;

/** Scrolls the picture to a node that is out of view, and leaves the page where it is. */
export function reveal(index) {
  if (!nodes[index]) return;
  const [node, frame] = [nodes[index], canvas].map((each) => each.getBoundingClientRect());
  if (node.left < frame.left || node.right > frame.right) {
    canvas.scrollLeft += (node.left + node.right - frame.left - frame.right) / 2;
  }
  if (node.top < frame.top || node.bottom > frame.bottom) {
    canvas.scrollTop += (node.top + node.bottom - frame.top - frame.bottom) / 2;
  }
}

function fitted() {
  if (!picture) return 1;
  const { width, height } = picture.viewBox.baseVal;
  return Math.min((canvas.offsetWidth - 2) / width, (canvas.offsetHeight - 2) / height, LARGEST_FITTED);
}

const scale = () => chosenScale ?? Math.max(fitted(), SMALLEST_READABLE);

function zoom(to) {
  chosenScale = Math.min(Math.max(to, 0.05), 4);
  resize();
}

function resize() {
  const box = picture?.viewBox.baseVal;
  for (const side of ["width", "height"]) picture?.setAttribute(side, box[side] * scale());
}

function arrow(id) {
  const size = { markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  return svg("marker", { id, refX: 7.5, refY: 4, orient: "auto", ...size }, svg("path", { d: "M0 .5 8 4 0 7.5z" }));
}

function drawnEdge({ points, inTree }) {
  return svg("path", { class: inTree ? "edge" : "edge reentrancy", d: curve(points) });
}

function drawnRole(edge) {
  const place = { class: edge.inTree ? "role" : "role reentrancy", transform: `translate(${edge.x} ${edge.y})` };
  return svg("g", place, box({ ...edge, height: 16 }, 5), svg("text", { "font-size": edge.size }, edge.text));
}

function drawnNode(node, index, graph) {
  const outgoing = graph.edges.filter(({ source }) => source === index);
  const roles = outgoing.map(({ role, target }) => `${role} ${graph.nodes[target].label}`);
  return svg(
    "g",
    {
      class: node.constant ? "node constant" : "node",
      transform: `translate(${node.x} ${node.y})`,
      role: "img",
      "data-node": index,
    },
    svg("title", {}, [node.label, ...roles].join("\n")),
    box(node, node.constant ? 4 : node.height / 2),
    svg("text", { "font-size": node.size }, node.text),
    svg(
      "g",
      { class: "badge", transform: `translate(${node.width / 2 + 4} ${node.height / 2 + 1})` },
      box({ width: 44, height: 14 }, 7),
      svg("text", { "font-size": 10 }, "unsaid"),
    ),
  );
}

const box = ({ width, height }, rx) => svg("rect", { x: -width / 2, y: -height / 2, width, height, rx });
