// Links into the code, and the marks that say how sure the index is.

import { facts } from "./format.js";
import { html } from "./html.js";
import { link } from "./router.js";
import { Rows } from "./widgets.js";

const DOUBTS = { medium: "likely", low: "unsure" };

export const pathOf = (id) => (id?.includes("::") ? id.split("::")[0] : undefined);
export const nameOf = (id) => id.slice(id.indexOf("::") + 2).replace(/#\w+(~\d+)?$/, "");

/** Without a `path` and `line` to show, a symbol's URL stays right when the code moves. */
export const SymbolLink = ({ repo, id, path, line }) =>
  html`<a class="symbol" href=${link("code", { repo, path, line, symbol: id })}>${nameOf(id)}</a>`;

export const FileLink = ({ repo, path, line, ...params }) =>
  html`<a class="place" href=${link("code", { repo, path, line, ...params })}>${path}${line && `:${line}`}</a>`;

export const Confidence = ({ of }) => DOUBTS[of] && html`<span class="badge unsure">${DOUBTS[of]}</span>`;

export const Via = ({ via }) => via && html`<span class="badge">via ${via}</span>`;

/** One row of a list of definitions. */
export const SymbolItem = ({ repo, row, children }) => html`
  <li>
    <div class="marks">
      <${SymbolLink} repo=${repo} id=${row.id} /><span class="muted">${row.kind}</span>${children}
    </div>
    <code class="excerpt">${row.signature}</code>
    <div class="muted">${row.repo && `${row.repo} · `}${row.path}:${row.line}</div>
  </li>`;

/** Definitions, each with how sure its use is and the boundary that this crosses, where the row tells. */
export function SymbolList({ repo, rows, empty }) {
  const item = (row) =>
    html`<${SymbolItem} repo=${repo} row=${row}><${Via} via=${row.via} /><${Confidence} of=${row.confidence} /><//>`;
  return html`<${Rows} rows=${rows} item=${item} empty=${empty} />`;
}

/** What is called in libraries, linked to its source where the package is installed. */
export function LibraryCalls({ title, repo, rows }) {
  const item = ({ name, definition, confidence, version, ...row }) => html`
    <li>
      <div class="marks">
        ${definition ? html`<${SymbolLink} repo=${repo} id=${definition.id} />` : html`<b>${name}</b>`}
        <span class="muted">${facts(row.package, version)}</span><${Confidence} of=${confidence} />
      </div>
    </li>`;
  return rows.length > 0 && html`<h3>${title}</h3><${Rows} rows=${rows} item=${item} />`;
}
