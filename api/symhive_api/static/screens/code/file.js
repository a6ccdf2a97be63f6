// One file's text. It is shown at once, in blocks of plain text. A block gets its line numbers and clickable names when
// it comes near the screen, and its colours when the highlighter has answered. So a file's length hardly matters.

import { html, useLayoutEffect, useMemo, useRef, useState } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { useAnswer, useTask } from "../../lib/session.js";
import { Answer } from "../../lib/widgets.js";
import { useFollowing } from "./name.js";

const BLOCK_LINES = 50;
const WRAP_COLUMNS = 240;
const LONGEST_SPLIT = 2000; // a longer line is generated, and stays plain
const WORD = /([\p{L}_$][\p{L}\p{M}\p{N}_$]*)/u;
const NO_NAMES = new Set(["keyword", "literal", "number"]);

const scripts = globalThis.trustedTypes?.createPolicy("highlighter", { createScriptURL: (url) => url });
const HIGHLIGHTER = import.meta.resolve("./highlighter.js");

export function FileView({ params, path, line, extent }) {
  const file = useAnswer((api) => api.tool("get_file_content", { repo: params.repo, file_path: path }));
  const source = ({ content }) =>
    html`<${Source} content=${content} params=${params} path=${path} line=${line} extent=${extent} />`;
  return html`<${Answer} of=${file}>${source}<//>`;
}

function useColours(path, lines) {
  const [colours, setColours] = useState([]);
  useTask(
    (signal) => {
      const worker = new Worker(scripts?.createScriptURL(HIGHLIGHTER) ?? HIGHLIGHTER, { type: "module" });
      signal.addEventListener("abort", () => worker.terminate());
      worker.onmessage = ({ data }) => setColours(data);
      worker.postMessage({ path, text: lines.join("\n") });
    },
    [lines],
  );
  return colours;
}

function Source({ content, params, path, line, extent }) {
  const lines = useMemo(
    () =>
      content
        .replace(/^\uFEFF/, "")
        .replace(/\r?\n$/, "")
        .split(/\r?\n/),
    [content],
  );
  const columns = useMemo(
    () => lines.reduce((most, each) => Math.max(most, each.replaceAll("\t", "    ").length), 0),
    [lines],
  );
  const colours = useColours(path, lines);
  const [follow, isFollowing] = useFollowing(params, path);
  const frame = useRef(null);
  useLayoutEffect(() => reveal(frame.current), [line, params.symbol]);

  function click({ target }) {
    if (!target.matches(".name") || !getSelection().isCollapsed) return;
    const [row, word, before] = [target.closest(".line"), target.textContent, new Range()];
    before.setStart(row.lastChild, 0);
    before.setEndBefore(target);
    follow({ line: Number(row.dataset.line), word, earlier: String(before).split(word).length - 1 });
  }
  const linkTo = (number) =>
    link("code", { repo: params.repo, path, line: number, symbol: params.symbol, tab: params.tab });
  const blocks = Array.from(
    { length: Math.ceil(lines.length / BLOCK_LINES) },
    (_, index) => html`<${Block} first=${index * BLOCK_LINES + 1} ...${{ lines, colours, line, extent, linkTo }} />`,
  );
  const widths = { "--columns": Math.min(columns, WRAP_COLUMNS), "--digits": String(lines.length).length };
  return html`
    <div ref=${frame} class="source scrolls" style=${widths} role="group" aria-label="Source" tabindex="0"
      aria-busy=${isFollowing} onClick=${click}>
      ${blocks}
    </div>`;
}

/** Scrolls to the current line, unless it can be seen already. */
function reveal(frame) {
  const [row, around] = [frame.querySelector(".current")?.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (!row || (row.top >= around.top && row.bottom <= around.bottom - row.height)) return;
  frame.scrollTo(0, frame.scrollTop + row.top - around.top - around.height / 4);
}

function Block({ first, lines, colours, line, extent, linkTo }) {
  const block = useRef(null);
  const [wasNear, setNear] = useState(first === 1);
  useTask((signal) => {
    const options = { root: block.current.parentNode, rootMargin: "600px" };
    const observer = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && setNear(true),
      options,
    );
    observer.observe(block.current);
    signal.addEventListener("abort", () => observer.disconnect());
  }, []);

  const own = lines.slice(first - 1, first - 1 + BLOCK_LINES);
  const isDrawn = wasNear || (line >= first && line < first + BLOCK_LINES);
  const pieces = useMemo(
    () => isDrawn && own.map((text, index) => piecesOf(text, colours[first - 1 + index])),
    [isDrawn, colours],
  );
  function row(content, index) {
    const number = first + index;
    const isInside = extent && number >= extent.start_line && number <= extent.end_line;
    return html`
      <div class="line ${number === line ? "current" : ""} ${isInside ? "inside" : ""}" data-line=${number}>
        <a href=${linkTo(number)} tabindex="-1">${number}</a><code>${content}</code>
      </div>`;
  }
  return html`
    <div ref=${block} class="block ${isDrawn ? "" : "plain"}" style=${{ "--lines": own.length }}>
      ${isDrawn ? pieces.map(row) : `${own.join("\n")}\n`}
    </div>`;
}

function piecesOf(text, tokens = [[text]]) {
  if (text.length > LONGEST_SPLIT) return text;
  const words = (part) =>
    part.split(WORD).map((each, index) => (index % 2 ? html`<span class="name">${each}</span>` : each));
  return tokens.map(
    ([part, kind]) => html`<span class=${kind && `token-${kind}`}>${NO_NAMES.has(kind) ? part : words(part)}</span>`,
  );
}
