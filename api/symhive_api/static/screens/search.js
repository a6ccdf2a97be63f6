import { html } from "../lib/html.js";
import { go } from "../lib/router.js";
import { useAnswer } from "../lib/session.js";
import { Answer, Card, Form, Table } from "../lib/widgets.js";

export function Search({ params: { query = "", repo = "*" } }) {
  const found = useAnswer((api) => query && api.tool("search_symbols", { query, repo, max_results: 50 }), [query, repo]);
  const columns = {
    Symbol: (row) => html`<b>${row.name}</b><div class="muted"><code>${row.signature}</code></div>`,
    Kind: (row) => row.kind,
    Repository: (row) => row.repo ?? repo,
    File: (row) => html`<code>${row.path}:${row.line}</code>`,
  };
  const idOf = (row) => `${row.repo} ${row.id}`;
  return html`
    <${Card} title="Search symbols">
      <${Form} class="fields" does=${(api, fields) => go("search", fields)}>
        <label class="wide">
          Name or words <input name="query" type="search" defaultValue=${query} required autofocus aria-keyshortcuts="/" />
        </label>
        <label>Repository <input name="repo" defaultValue=${repo} required /></label>
        <button class="primary">Search</button>
      <//>
      <${Answer} of=${found} loading="Searching…">
        ${(data) => data && html`<${Table} rows=${data.symbols} idOf=${idOf} columns=${columns} empty="No symbol matches." />`}
      <//>
    <//>`;
}
