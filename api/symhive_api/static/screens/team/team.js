// Who works on a project and where they collide, and what the whole team shares.

import { html } from "../../lib/html.js";
import { RepoInput } from "../../lib/repo-choice.js";
import { go, link } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Card, Empty, Form, Tabs } from "../../lib/widgets.js";
import { Agents, Claims, Conflicts, Messages, Tasks } from "./project.js";
import { Shared } from "./shared.js";

const TABS_SHOWN = 12;

export function Team({ params }) {
  const busy = useAnswer((api) => api.get("v1/team/repos"));
  function project({ repos }) {
    const repo = params.repo ?? repos[0];
    const tabs = Object.fromEntries([...repos.slice(0, TABS_SHOWN), repo].map((name) => [name, name]));
    const chooser = html`
      <${Form} class="heading" does=${(api, fields) => go("team", fields)}>
        <${RepoInput} name="repo" required aria-label="Another repository" placeholder="Another repository" />
        <button>Show</button>
      <//>`;
    return html`
      <${Card} title="Project" aside=${chooser}>
        ${
          repo
            ? html`<${Tabs} label="Projects with a team at work" tabs=${tabs} current=${repo}
              linkTo=${(repo) => link("team", { repo })} />`
            : html`<${Empty}>No agent has worked here within a day.<//>`
        }
      <//>
      ${repo && html`<${Project} key=${repo} repo=${repo} />`}`;
  }
  return html`<${Answer} of=${busy}>${project}<//><${Shared} />`;
}

const Project = ({ repo }) => html`
  <div class="halves">
    <div class="column"><${Agents} repo=${repo} /><${Conflicts} repo=${repo} /><${Claims} repo=${repo} /></div>
    <div class="column"><${Tasks} repo=${repo} /><${Messages} repo=${repo} /></div>
  </div>`;
