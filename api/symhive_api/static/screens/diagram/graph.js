// A small graph, laid out by dagre.
// A node is `{ id, title, note, href, kind }`, and an edge `{ from, to, label, isUnsure }`.

import { html, useLayoutEffect, useRef } from "../../lib/html.js";
import { useAnswer } from "../../lib/session.js";
import { Answer } from "../../lib/widgets.js";

const LONGEST_TEXT = 34;
const CHARACTER_WIDTH = 7.6;
const NODE_HEIGHT = 44;

const shortened = (text = "") => (text.length > LONGEST_TEXT ? `…${text.slice(1 - LONGEST_TEXT)}` : text);
const widthOf = (text) => shortened(text).length * CHARACTER_WIDTH;

async function laidOut(nodes, edges, rankdir) {
  const dagre = await import("../../vendor/dagre/dagre.js");
  const graph = new dagre.Graph({ multigraph: true }).setGraph({
    rankdir,
    nodesep: 12,
    ranksep: 44,
    marginx: 4,
    marginy: 4,
  });
  for (const node of nodes) {
    graph.setNode(node.id, {
      ...node,
      width: Math.max(widthOf(node.title), widthOf(node.note) * 0.85) + 28,
      height: NODE_HEIGHT,
    });
  }
  edges.forEach((edge, index) => {
    graph.setEdge(
      edge.from,
      edge.to,
      { ...edge, width: widthOf(edge.label) * 0.85, height: 16, labelpos: "c" },
      String(index),
    );
  });
  dagre.layout(graph);
  return {
    ...graph.graph(),
    nodes: graph.nodes().map((id) => graph.node(id)),
    edges: graph.edges().map((id) => graph.edge(id)),
  };
}

export function Graph({ label, nodes, edges, direction = "LR" }) {
  const layout = useAnswer(() => laidOut(nodes, edges, direction), [nodes, edges]);
  return html`
    <${Answer} of=${layout}>${(laid) => html`<${Drawing} label=${label} ...${laid} />`}<//>
    ${edges.some((edge) => edge.isUnsure) && html`<p class="muted">A dashed arrow is likely, and not proven.</p>`}`;
}

function Drawing({ label, width, height, nodes, edges }) {
  const frame = useRef(null);
  useLayoutEffect(
    () => frame.current.querySelector(".main")?.scrollIntoView({ block: "nearest", inline: "center" }),
    [],
  );
  return html`
    <div ref=${frame} class="graph scrolls" role="group" aria-label=${label} tabindex="0">
      <svg width=${width} height=${height}>
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0 8,4 0,8z" />
        </marker>
        ${edges.map((edge) => html`<${Edge} ...${edge} />`)}
        ${nodes.map((node) => html`<${Node} ...${node} />`)}
      </svg>
    </div>`;
}

function Edge({ points, label, x, y, isUnsure }) {
  // Each inner point bends the line, which passes midway between it and the next.
  const bends = points.slice(1, -1).map((point, index, inner) => {
    const next = inner[index + 1]
      ? { x: (point.x + inner[index + 1].x) / 2, y: (point.y + inner[index + 1].y) / 2 }
      : points.at(-1);
    return `Q${point.x},${point.y} ${next.x},${next.y}`;
  });
  return html`
    <path class="edge ${isUnsure ? "unsure" : ""}" d="M${points[0].x},${points[0].y} ${bends.join(" ")}"
      marker-end="url(#arrow)" />
    ${label && html`<text class="edge-label" x=${x} y=${y + 4}>${shortened(label)}</text>`}`;
}

const Node = ({ title, note, href, kind = "", x, y, width, height }) => html`
  <${href ? "a" : "g"} class="node ${kind}" href=${href}>
    <title>${title} ${note}</title>
    <rect x=${x - width / 2} y=${y - height / 2} width=${width} height=${height} rx="8" />
    <text x=${x} y=${y + (note ? -3 : 4)}>${shortened(title)}</text>
    <text class="below" x=${x} y=${y + 13}>${shortened(note)}</text>
  <//>`;
