import { ago, count, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link, replace } from "../../lib/router.js";
import { useSession } from "../../lib/session.js";
import { Action, Badge, Card, Empty, Field, Table } from "../../lib/widgets.js";

const COLOURS = { python: 1, typescript: 4, tsx: 4, javascript: 0, go: 2, rust: 5, java: 3 };

/** Nothing is known before the first run has ended. */
const counter = (field) => (repo) => (repo.generation ? count(repo[field]) : "…");

export function Repositories({ rows, total, filter }) {
  const { may } = useSession();
  const columns = {
    Name: (repo) => html`<${Name} repo=${repo} />`,
    Languages: (repo) => html`<${LanguageMix} languages=${repo.languages} />`,
    "Files#": counter("files"),
    "Symbols#": counter("symbols"),
    "Skipped#": counter("skipped"),
    "Actions#": ({ name }) => html`
      <span class="actions">
        <a href=${link("code", { repo: name })} aria-label="Browse ${name}">Browse</a>
        ${may("admin") && html`<${Remove} repo=${name} />`}
      </span>`,
  };
  const box = html`
    <${Field} type="search" placeholder="Filter by name" aria-label="Filter repositories" shows=${filter}
      onInput=${({ target }) => replace("overview", { filter: target.value })} />`;
  return html`
    <${Card} title="Repositories" aside=${box}>
      <${Table} rows=${rows} idOf=${(repo) => repo.name} columns=${columns} empty="No repository to show." />
      ${total > rows.length && html`<${Empty}>${count(total - rows.length)} more. Filter by name to see them.<//>`}
    <//>`;
}

const Name = ({ repo }) => html`
  <a href=${link("repo", { repo: repo.name })}><b>${repo.name}</b></a>
  ${repo.state !== "ready" && html` <${Badge} state=${repo.state} />`}
  <div class=${repo.error ? "error" : "muted"}>
    ${repo.error || facts(repo.commit.slice(0, 7), repo.watched && "watched", repo.indexed_at && ago(repo.indexed_at))}
  </div>`;

export const Remove = ({ repo, kind, then }) => html`
  <${Action} label="Remove" of=${repo} kind=${kind} asks="Remove the index of ${repo}?"
    does=${(api) => api.tool("remove_repo", { repo }).then(then)} />`;

export function LanguageMix({ languages, named = 2 }) {
  const bytes = languages.reduce((sum, [, each]) => sum + each, 0) || 1;
  const parts = languages.map(([name, each]) => ({ name, share: (each / bytes) * 100 }));
  const labels = parts.filter(({ share }) => share >= 0.5).map(({ name, share }) => `${name} ${Math.round(share)}%`);
  const bar = ({ name, share }) =>
    html`<span class="colour-${COLOURS[name] ?? 6 + (name.length % 2)}" style=${{ width: `${share}%` }} />`;
  return html`
    <div title=${labels.join(", ")}>
      <div class="mix">${parts.map(bar)}</div>
      <div class="muted">${facts(...labels.slice(0, named))}</div>
    </div>`;
}
