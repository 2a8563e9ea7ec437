// Where nodes and edges go, by dagre's layered layout.

import { shortened } from "./dom.js";
import { Graph, layout } from "./vendor/dagre/dagre.esm.js";

const ruler = document.createElement("canvas").getContext("2d");

function measured(label, size, family) {
  const text = shortened(label, 28);
  ruler.font = `${size}px ${family}`;
  return { text, size, width: ruler.measureText(text).width };
}

/** Nodes and edges keep their order, and gain a centre and a size; edges also gain `points`. */
export function arrange(graph, fontFamily) {
  const nodes = graph.nodes.map((node) => {
    const label = measured(node.label, 15, fontFamily);
    return { ...node, ...label, width: Math.max(label.width + 26, 38), height: 30 };
  });
  const edges = graph.edges.map(({ source, role, target, new: inTree }) => {
    const label = measured(role, 12, fontFamily);
    // The tree's edges weigh more, so that they stay straight and re-entrancies bend.
    const hints = { height: 14, labelpos: "c", weight: inTree ? 3 : 1 };
    return { source, role, target, inTree, ...label, width: label.width + 8, ...hints };
  });
  const model = new Graph({ multigraph: true });
  model.setGraph({ nodesep: 26, edgesep: 18, ranksep: 34, marginx: 22, marginy: 18 });
  nodes.forEach((node, index) => model.setNode(`n${index}`, node));
  edges.forEach((edge, index) => model.setEdge(`n${edge.source}`, `n${edge.target}`, edge, `e${index}`));
  layout(model);
  const { width, height } = model.graph();
  if (readsBackwards(edges)) {
    for (const each of new Set([...nodes, ...edges, ...edges.flatMap(({ points }) => points)])) {
      each.x = width - each.x;
    }
  }
  for (const edge of edges) {
    if (edge.source === edge.target) edge.points = loop(nodes[edge.source], edge);
  }
  return { nodes, edges, width, height };
}

/** dagre is as content with a layout's mirror image, in which :op2 comes before :op1. */
function readsBackwards(edges) {
  const lastSibling = new Map();
  let votes = 0;
  for (const { source, x } of edges) {
    votes += Math.sign(x - (lastSibling.get(source) ?? x));
    lastSibling.set(source, x);
  }
  return votes < 0;
}

function loop(node, label) {
  const side = node.x + (Math.sign(label.x - node.x) * node.width) / 2;
  const corners = [[side, -6], [label.x, -20], [label.x, 20], [side, 6]];
  return corners.map(([x, down]) => ({ x, y: node.y + down }));
}

/** An SVG path that rounds off every corner of a line. */
export function curve(points) {
  const at = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2];
    const isLast = next === points.at(-1);
    const end = isLast ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${at(point)} ${at(end)}`;
  });
  return `M${at(points[0])}${bends.join("") || `L${at(points[1])}`}`;
}
