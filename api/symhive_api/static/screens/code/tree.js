// A repository's folders, each read when it is opened. A folder's path ends in `/`.

import { count, counted } from "../../lib/format.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Pages, Table } from "../../lib/widgets.js";

const PAGE = 500;

const isFolder = (entry) => entry.path.endsWith("/");
const nameIn = (folder, entry) => entry.path.slice(folder.length);

function useEntries(repo, folder, offset = 0) {
  return useAnswer(
    async (api) => {
      const tree = await api.tool("get_file_tree", {
        repo,
        path_prefix: folder,
        max_depth: 1,
        max_results: PAGE,
        offset,
      });
      // Its notes would only tell an agent how to open a folder.
      return { entries: tree.files.sort((a, b) => isFolder(b) - isFolder(a)), total: tree.total, isStale: tree.stale };
    },
    [folder, offset],
  );
}

export function Tree({ repo, current, folder = "" }) {
  const item = (entry) =>
    html`<${isFolder(entry) ? Branch : Leaf} key=${entry.path} repo=${repo} current=${current} path=${entry.path}
      name=${nameIn(folder, entry)} />`;
  const list = ({ entries, total }) => html`
    <ul>
      ${entries.map(item)}
      ${
        total > PAGE &&
        html`<li><a href=${link("code", { repo, path: folder, offset: PAGE })}>${count(total - PAGE)} more…</a></li>`
      }
    </ul>`;
  return html`<${Answer} of=${useEntries(repo, folder)}>${list}<//>`;
}

function Branch({ repo, current, path, name }) {
  const holdsCurrent = current.startsWith(path);
  const [isOpen, setOpen] = useState(holdsCurrent);
  useLayoutEffect(() => void (holdsCurrent && setOpen(true)), [current]);
  return html`
    <li>
      <button aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>${name.slice(0, -1)}</button>
      ${isOpen && html`<${Tree} repo=${repo} current=${current} folder=${path} />`}
    </li>`;
}

function Leaf({ repo, current, path, name }) {
  const anchor = useRef(null);
  useLayoutEffect(() => void (path === current && anchor.current.scrollIntoView({ block: "nearest" })), [current]);
  return html`<li><a ref=${anchor} href=${link("code", { repo, path })} title=${name}
    aria-current=${path === current ? "page" : null}>${name}</a></li>`;
}

export function Folder({ repo, path, offset }) {
  const columns = {
    Name: (entry) => html`<a class="place" href=${link("code", { repo, path: entry.path })}>${nameIn(path, entry)}</a>`,
    Holds: (entry) => html`<div class="muted">${isFolder(entry) ? counted(entry.files, "file") : entry.summary}</div>`,
    "Symbols#": (entry) => entry.symbols && count(entry.symbols),
  };
  const list = ({ entries, total, isStale }) => html`
    ${isStale && html`<p class="note">The folder has changes that this list may not show.</p>`}
    <${Table} rows=${entries} idOf=${(entry) => entry.path} columns=${columns} empty="No file is indexed." />
    <${Pages} size=${PAGE} total=${total} />`;
  return html`<div class="folder scrolls"><${Answer} of=${useEntries(repo, path, offset)}>${list}<//></div>`;
}
