// The tabs that list places in the code. Each says what it is unsure of, and what it leaves out.

import { count, counted } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { Confidence, FileLink, LibraryCalls, nameOf, SymbolLink, SymbolList, Via } from "../../lib/places.js";
import { link, numberIn } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Copyable, Pages, Rows } from "../../lib/widgets.js";

const PAGE = 100;
const ALL = 10_000;
const DOUBTS = {
  value: "passed as a value",
  base: "through a base type",
  unresolved: "unresolved",
  request: "a request of unclear URL",
  outside: "on a library's object",
  other_file: "in another type of file",
  string: "in a string",
  unrouted: "a request that matches no route",
  mention: "a mention",
};

async function withText(api, repo, sites) {
  const { lines } = await api.request("POST", "v1/code/lines", {
    repo,
    places: sites.map(({ path, line }) => [path, line]),
  });
  return sites.map((site, index) => ({ ...site, text: lines[index] }));
}

/** The name of the code around a site leads on to its own callers. The place shows the line, and keeps this list. */
function Sites({ sites, params, empty }) {
  const { repo, symbol, tab, offset, unsure } = params;
  const item = ({ path, line, from_symbol, confidence, kind, access, via, doubt, text }) => html`
    <li aria-current=${path === params.path && line === numberIn(params.line) ? "true" : null}>
      <div class="marks">
        ${from_symbol ? html`<${SymbolLink} id=${from_symbol} ...${{ repo, path, line }} />` : html`<b>top level</b>`}
        <span class="muted">${DOUBTS[doubt] ?? access ?? kind}</span><${Via} via=${via} />
        <${Confidence} of=${confidence} />
      </div>
      <code class="excerpt">${text}</code>
      <div class="muted"><${FileLink} ...${{ repo, path, line, symbol, tab, offset, unsure }} /></div>
    </li>`;
  return html`<${Rows} rows=${sites} item=${item} empty=${empty} />`;
}

function leftOver(total, { counts: { mention = 0 } }) {
  return [total > mention && counted(total - mention, "unsure line"), mention && counted(mention, "mention")]
    .filter(Boolean)
    .join(" and ");
}

function Unread({ leftovers: { unread = {}, total_unread } }) {
  const reasons = Object.entries(unread)
    .slice(0, 3)
    .map(([path, why]) => `${path} (${why})`);
  return (
    total_unread &&
    html`<p class="note">${counted(total_unread, "file")} not read, which may hold uses: ${reasons.join(", ")}</p>`
  );
}

function SiteList({ about, params, tool, field, noun }) {
  const args = { ...about, offset: numberIn(params.offset), max_results: PAGE, include_unsure: Boolean(params.unsure) };
  const found = useAnswer(
    async (api) => {
      const answer = await api.tool(tool, args);
      return { ...answer, sites: await withText(api, about.repo, answer[field]) };
    },
    [args],
  );
  const toggle = (title, unsure) => html`<a href=${link("code", { ...params, unsure, offset: 0 })}>${title}</a>`;
  const list = ({ sites, total, unsure, leftovers }) => html`
    <p class="muted">
      ${
        params.unsure
          ? html`${counted(total, "line")}, the unsure ones last. ${toggle("Hide those", 0)}`
          : html`${counted(total, noun)}. ${unsure > 0 && toggle(`Also show ${leftOver(unsure, leftovers)}`, 1)}`
      }
    </p>
    <${Sites} sites=${sites} params=${params} />
    <${Pages} size=${PAGE} total=${total} />
    <${Unread} leftovers=${leftovers} />`;
  return html`<${Answer} of=${found}>${list}<//>`;
}

export const Callers = (props) => html`<${SiteList} ...${props} tool="get_callers" field="callers" noun="call" />`;
export const References = (props) =>
  html`<${SiteList} ...${props} tool="find_references" field="references" noun="reference" />`;

export function Uses({ about, params }) {
  const offset = numberIn(params.offset);
  const found = useAnswer((api) => api.tool("get_dependencies", { ...about, offset, max_results: PAGE }), [offset]);
  const list = ({ dependencies, outside, total, unsure }) => html`
    <${SymbolList} repo=${about.repo} rows=${dependencies}
      empty="It is not known to use anything of this repository." />
    <${Pages} size=${PAGE} total=${total} />
    <${LibraryCalls} title="In libraries" repo=${about.repo} rows=${outside} />
    ${unsure > 0 && html`<p class="note">${counted(unsure, "more call")} could not be resolved.</p>`}`;
  return html`<${Answer} of=${found}>${list}<//>`;
}

/** Requests, RPCs, tasks, events and templates, in both directions. */
export function Links({ about, params }) {
  const offset = numberIn(params.offset);
  const found = useAnswer(
    async (api) => {
      const [uses, used] = await Promise.all(
        ["find_references", "get_dependencies"].map((tool) => api.tool(tool, { ...about, max_results: ALL })),
      );
      const into = uses.references.filter((site) => site.via);
      const sites = await withText(api, about.repo, into.slice(offset, offset + PAGE));
      return { ...uses, sites, total: into.length, out: used.dependencies.filter((row) => row.via) };
    },
    [offset],
  );
  const lists = ({ sites, total, out, leftovers: { counts } }) => html`
    <h3>Reached from</h3>
    <${Sites} sites=${sites} params=${params} empty="No request, RPC, task, event or template is known to reach it." />
    <${Pages} size=${PAGE} total=${total} />
    ${counts?.request && html`<p class="note">${counted(counts.request, "request")} of unclear URL may too.</p>`}
    <h3>Reaches</h3>
    <${SymbolList} repo=${about.repo} rows=${out} empty="It is not known to reach any." />`;
  return html`<${Answer} of=${found}>${lists}<//>`;
}

export function Tests({ about, params }) {
  const found = useAnswer(async (api) => {
    const impact = await api.tool("get_impact", { ...about, max_results: 1 });
    const kindOf = ({ depth, via }) => depth > 1 && `through ${nameOf(via)}`;
    const sites = impact.tests.map((test) => ({
      ...test,
      from_symbol: test.symbol_id,
      via: test.boundary,
      kind: kindOf(test),
    }));
    return { ...impact, sites: await withText(api, about.repo, sites) };
  });
  const file = ({ path, confidence }) => html`
    <li><div class="marks"><${FileLink} repo=${about.repo} path=${path} /><${Confidence} of=${confidence} /></div></li>`;
  const lists = ({ sites, total_tests, test_files, test_command, complete }) => html`
    <p class="muted">
      ${counted(total_tests, "test reaches", "tests reach")} it within three calls.
      ${total_tests > sites.length && ` These are the nearest ${sites.length}.`}
      ${!complete && " Others may, by ways that could not be followed."}
    </p>
    ${test_command && html`<${Copyable} text=${test_command} />`}
    <${Sites} sites=${sites} params=${params} />
    ${test_files.length > 0 && html`<h3>Files that may run it, likeliest first (${count(test_files.length)})</h3>`}
    <${Rows} rows=${test_files.slice(0, PAGE)} item=${file} />`;
  return html`<${Answer} of=${found}>${lists}<//>`;
}
