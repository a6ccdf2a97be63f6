// The code browser: the tree, a folder or a file, and beside a file its outline, a symbol or a name in doubt.

import { html } from "../../lib/html.js";
import { pathOf } from "../../lib/places.js";
import { RepoChoice } from "../../lib/repo-choice.js";
import { link, numberIn } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Loading } from "../../lib/widgets.js";
import { FileView } from "./file.js";
import { NamePanel } from "./name.js";
import { Outline } from "./outline.js";
import { SymbolPanel } from "./symbol.js";
import { Folder, Tree } from "./tree.js";

export const Code = ({ params }) =>
  params.repo
    ? html`<${Browser} key=${params.repo} params=${params} />`
    : html`<${RepoChoice} screen="code" params=${params} />`;

function Browser({ params }) {
  const { repo, symbol: symbol_id, word } = params;
  const found = useAnswer((api) => symbol_id && api.tool("get_symbol", { repo, symbol_id }), [symbol_id]);
  const symbol = found.data?.symbol;
  const path = params.path ?? symbol?.path ?? pathOf(symbol_id) ?? "";
  const line = params.path ? numberIn(params.line) : symbol?.line;
  const isFolder = path === "" || path.endsWith("/");

  const extent = symbol?.path === path && symbol;
  const viewed = isFolder
    ? html`<${Folder} repo=${repo} path=${path} offset=${numberIn(params.offset)} />`
    : html`<${FileView} key=${path} params=${params} path=${path} line=${line} extent=${extent} />`;
  const panelKind = symbol_id || word ? "" : "outline";
  const panel = symbol_id
    ? html`<${SymbolPanel} found=${found} params=${params} path=${path} />`
    : !isFolder && html`<${word ? NamePanel : Outline} key=${path} ...${params} />`;
  return html`
    <nav class="tree scrolls" aria-label="Files"><${Tree} repo=${repo} current=${path} /></nav>
    <section class="viewer" aria-label=${path || repo}>
      <div class="heading">
        <${Breadcrumbs} repo=${repo} path=${path} />
        <span class="actions">
          <a href=${link("search", { in: "files", repo })}>Find a file</a>
          <a href=${link("search", { in: "text", repo })}>Search</a>
          <a href=${link("diagram", { repo })}>Services</a>
          <a href=${link("repo", { repo })}>About</a>
        </span>
      </div>
      ${path === "" && symbol_id && found.isLoading ? html`<${Loading} />` : viewed}
    </section>
    ${panel && html`<aside class="panel scrolls ${panelKind}" aria-label="Details" tabindex="0">${panel}</aside>`}`;
}

function Breadcrumbs({ repo, path }) {
  const parts = path.match(/[^/]+\/?/g) ?? [];
  const crumb = (part, index) =>
    html` / <a href=${link("code", { repo, path: parts.slice(0, index + 1).join("") })}>${part.replace("/", "")}</a>`;
  return html`<h2 class="crumbs"><a href=${link("code", { repo })}>${repo}</a>${parts.map(crumb)}</h2>`;
}
