// The server parses Markdown into a tree. Only these elements are made from it, and all else in it stays text.

import { html } from "../../lib/html.js";

const TAGS = new Set("p em strong s code pre ul ol li blockquote table thead tbody tr th td".split(" "));

export const Markdown = ({ tree, ...attributes }) => html`<div class="markdown" ...${attributes}>${tree.map(nodeOf)}</div>`;

function nodeOf(node) {
  if (typeof node === "string") return node;
  const { tag, href, start } = node;
  const children = node.children.map(nodeOf);
  if (tag === "br" || tag === "hr") return html`<${tag} />`;
  if (tag === "a") return html`<a href=${href} title=${href} target="_blank" rel="noreferrer">${children}</a>`;
  // An agent's heading must not pass for one of the page's own.
  if (/^h\d$/.test(tag)) return html`<p><strong>${children}</strong></p>`;
  return TAGS.has(tag) ? html`<${tag} start=${start}>${children}<//>` : children;
}
