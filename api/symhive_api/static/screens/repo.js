// One repository: where it comes from, what was left out of its index, and what can be done to it.

import { ago, count } from "../lib/format.js";
import { html } from "../lib/html.js";
import { FileLink } from "../lib/places.js";
import { RepoChoice } from "../lib/repo-choice.js";
import { link, numberIn, replace } from "../lib/router.js";
import { useAnswer, useSession } from "../lib/session.js";
import { Action, Answer, Badge, Card, Empty, Pages, Table } from "../lib/widgets.js";
import { Jobs } from "./overview/jobs.js";
import { LanguageMix, Remove } from "./overview/repositories.js";

const PAGE = 100;

export function Repo({ params }) {
  const name = params.repo;
  const repo = useAnswer((api) => name && api.get("v1/repos/details", { name }), [name], { refreshes: true });
  if (!name) return html`<${RepoChoice} screen="repo" />`;
  const cards = (data) => html`
    <${Summary} repo=${data} reload=${repo.reload} />
    ${data.jobs.length > 0 && html`<${Jobs} jobs=${data.jobs} />`}
    <${FileNotes} title="Partly parsed files" field="parse_errors" empty="Every file was fully parsed." repo=${data}
      params=${params} />
    <${FileNotes} title="Skipped files" field="skipped" empty="Every file was indexed." repo=${data}
      params=${params} />`;
  return html`<${Answer} of=${repo}>${cards}<//>`;
}

function Summary({ repo, reload }) {
  const { may } = useSession();
  const { name, source, watched } = repo;
  const action = (label, does) => html`<${Action} label=${label} kind="" does=${(api) => does(api).then(reload)} />`;
  const watch = watched
    ? action("Stop watching", (api) => api.tool("unwatch_folder", { path: name }))
    : action("Watch", (api) => api.tool("watch_folder", { path: source.root, wait: false }));
  const facts = {
    [source.root ? "Folder" : "URL"]: html`<code>${source.root || source.url}</code>`,
    Ref: source.ref,
    Commit: repo.commit && html`<code>${repo.commit.slice(0, 12)}</code>`,
    Host: source.host,
    Changes: source.root && (watched ? "watched" : "not watched"),
    Indexed: repo.generation ? ago(repo.indexed_at) : "not yet",
    Files: repo.generation && count(repo.files),
    Symbols: repo.generation && count(repo.symbols),
  };
  const known = Object.entries(facts).filter(([, fact]) => fact);
  return html`
    <${Card} title=${name} aside=${html`<${Badge} state=${repo.state} />`}>
      ${repo.error && html`<p class="error">${repo.error}</p>`}
      <dl class="facts">${known.map(([title, fact]) => html`<div><dt>${title}</dt><dd>${fact}</dd></div>`)}</dl>
      <${LanguageMix} languages=${repo.languages} named=${8} />
      <div class="fields">
        <a class="button primary" href=${link("code", { repo: name })}>Browse the code</a>
        <a class="button" href=${link("team", { repo: name })}>Its team</a>
        ${may("write") && action("Re-index", (api) => api.request("POST", "v1/repos/reindex", { repo: name }))}
        ${may("write") && source.root && watch}
        ${may("admin") && html`<${Remove} repo=${name} kind="" then=${() => replace("overview")} />`}
      </div>
    <//>`;
}

/** `field` is the list's name in the health tool's answer, and the URL's parameter for its offset. */
function FileNotes({ title, field, empty, repo, params }) {
  const offset = numberIn(params[field]);
  const index = useAnswer(
    async (api) =>
      repo.generation &&
      (await api.tool("health", { repo: repo.name, offset, max_results: PAGE })).sections.indexes.repos[0],
    [repo.name, repo.indexed_at, offset],
  );
  const columns = {
    File: ({ path }) =>
      field === "skipped" ? html`<code>${path}</code>` : html`<${FileLink} repo=${repo.name} path=${path} />`,
    Reason: ({ reason }) => reason,
  };
  const list = (data) => html`
    <${Table} rows=${data[field]} idOf=${({ path }) => path} columns=${columns}
      empty=${offset ? "The list has become shorter." : empty} />
    <${Pages} size=${PAGE} total=${data[`${field}_total`]} param=${field} />`;
  return html`
    <${Card} title=${title}>
      ${repo.generation > 0 && html`<${Answer} of=${index}>${list}<//>`}
      ${!repo.generation && html`<${Empty}>Not known until the first run has ended.<//>`}
    <//>`;
}
