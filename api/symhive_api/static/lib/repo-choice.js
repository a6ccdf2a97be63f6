// Choosing among the repositories, of which there may be thousands.

import { count, counted } from "./format.js";
import { html, useId, useState } from "./html.js";
import { link, replace } from "./router.js";
import { useAnswer, useTask } from "./session.js";
import { Answer, Card, Empty, Field, Rows } from "./widgets.js";

const SHOWN = 50;

const useRepos = () => useAnswer(async (api) => (await api.tool("list_repos", { max_results: 10_000 })).repos);

/** A text box that offers the repositories' names. */
export function RepoInput(attributes) {
  const [{ data: repos = [] }, id] = [useRepos(), useId()];
  return html`
    <${Field} list=${id} autocomplete="off" ...${attributes} />
    <datalist id=${id}>${repos.map(({ repo }) => html`<option value=${repo} />`)}</datalist>`;
}

/** Stands in for a screen whose URL names no repository. With only one, there is nothing to ask. */
export function RepoChoice({ screen, params }) {
  const repos = useRepos();
  const [filter, setFilter] = useState("");
  useTask(() => repos.data?.length === 1 && replace(screen, { ...params, repo: repos.data[0].repo }), [repos.data]);

  const item = ({ repo, files }) => html`
    <li><div class="heading">
      <a href=${link(screen, { ...params, repo })}><b>${repo}</b></a>
      <span class="muted">${counted(files, "file")}</span>
    </div></li>`;
  function list(all) {
    const found = all.filter(({ repo }) => repo.toLowerCase().includes(filter.trim().toLowerCase()));
    return html`
      <${Rows} rows=${found.slice(0, SHOWN)} item=${item} empty="No repository to show." />
      ${found.length > SHOWN && html`<${Empty}>${count(found.length - SHOWN)} more. Filter by name to see them.<//>`}`;
  }
  const box = html`
    <input type="search" placeholder="Filter by name" aria-label="Filter repositories" autofocus
      onInput=${({ target }) => setFilter(target.value)} />`;
  return html`<${Card} title="Choose a repository" aside=${box}><${Answer} of=${repos}>${list}<//><//>`;
}
