import { counted } from "../lib/format.js";
import { html } from "../lib/html.js";
import { FileLink, SymbolItem, SymbolLink } from "../lib/places.js";
import { RepoInput } from "../lib/repo-choice.js";
import { go, link, numberIn } from "../lib/router.js";
import { useAnswer } from "../lib/session.js";
import { Answer, Card, Field, Form, Pages, Rows, Tabs } from "../lib/widgets.js";

const PAGE = 50;

const MODES = {
  symbols: {
    title: "Symbols",
    label: "Name or words",
    ask: (api, args) => api.tool("search_symbols", args),
    rowsOf: (found) => found.symbols,
    Item: SymbolItem,
  },
  text: {
    title: "Text",
    label: "Text",
    ask: (api, args, { regex, exact_case }) =>
      api.tool("search_text", { ...args, regex: !!regex, ignore_case: !exact_case }),
    rowsOf: (found) => found.matches,
    Item: ({ repo, row }) => html`
      <li>
        <div class="marks">
          <${FileLink} repo=${repo} path=${row.path} line=${row.line} />
          ${row.symbol_id && html`<span class="muted">in</span><${SymbolLink} repo=${repo} id=${row.symbol_id} />`}
          <span class="muted">${row.repo}</span>
        </div>
        <code class="excerpt">${row.text.trim()}</code>
      </li>`,
  },
  files: {
    title: "Files",
    label: "Part of a path, or a glob",
    needsRepo: true,
    ask: (api, args) => api.tool("search_files", args),
    rowsOf: (found) => found.files,
    Item: ({ repo, row }) => html`<li><${FileLink} repo=${repo} path=${row.path} /></li>`,
  },
};
const TITLES = Object.fromEntries(Object.entries(MODES).map(([name, { title }]) => [name, title]));

export function Search({ params }) {
  const mode = Object.hasOwn(MODES, params.in) ? params.in : "symbols";
  const { label, needsRepo, ask, rowsOf, Item } = MODES[mode];
  const [query, repo, offset] = [params.query, params.repo || "*", numberIn(params.offset)];
  const canAsk = query && !(needsRepo && repo.includes("*"));
  const found = useAnswer((api) => canAsk && ask(api, { query, repo, offset, max_results: PAGE }, params), [params]);

  function search(api, fields) {
    const wanted = { in: params.in, ...fields };
    if (link("search", wanted) === location.hash) found.reload();
    else go("search", wanted);
  }
  const option = (name, title) =>
    html`<label><${Field} type="checkbox" name=${name} value="1" shows=${params[name]} />${title}</label>`;
  const results = (data) => html`
    <p class="muted" aria-live="polite">
      ${data.uncounted.length > 0 && "At least "}${counted(data.total, "match", "matches")}
    </p>
    <${Rows} rows=${rowsOf(data)} item=${(row) => html`<${Item} repo=${row.repo ?? repo} row=${row} />`} />
    <${Pages} size=${PAGE} total=${data.total} />
    ${
      data.unsearched.length > 0 &&
      html`<p class="note">${counted(data.unsearched.length, "repository was", "repositories were")} not searched.</p>`
    }`;
  return html`
    <${Card} title="Search">
      <${Tabs} label="What to search" tabs=${TITLES} current=${mode}
        linkTo=${(name) => link("search", { in: name, query, repo: params.repo })} />
      <${Form} class="fields" does=${search}>
        <label class="wide">
          ${label} <${Field} name="query" type="search" shows=${query} required autofocus aria-keyshortcuts="/" />
        </label>
        <label>
          Repository
          <${RepoInput} name="repo" shows=${params.repo} required=${needsRepo} placeholder=${needsRepo ? "" : "All"} />
        </label>
        ${mode === "text" && [option("regex", "Regex"), option("exact_case", "Match case")]}
        <button class="primary">Search</button>
      <//>
      ${canAsk && html`<${Answer} of=${found} loading="Searching…">${results}<//>`}
      ${query && !canAsk && html`<p class="empty">Files are searched in one repository at a time. Name one.</p>`}
    <//>`;
}
