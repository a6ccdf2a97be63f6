// One project's agents, and what they have claimed, planned and said.

import { ago, count, counted, facts, timeLeft } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { SymbolLink } from "../../lib/places.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Badge, Card, Empty, Rows } from "../../lib/widgets.js";

const SHOWN = 100;
const CHANGES_SHOWN = 10;
const SLOW_REFRESH_MS = 20_000; // for what has to compare code

/** `ask(api)` gives `{ rows, total, notes }`, of which the last two are optional. */
function ListCard({ title, ask, item, empty, every }) {
  const list = ({ rows, total }) => html`
    <${Rows} rows=${rows} item=${item} empty=${empty} />
    ${total > rows.length && html`<${Empty}>${count(total - rows.length)} more are not shown.<//>`}`;
  return html`<${Card} title=${title}><${Answer} of=${useAnswer(ask, [], { refreshes: true, every })}>${list}<//><//>`;
}

export function Agents({ repo }) {
  async function ask(api) {
    const { agents, total } = await api.tool("list_agents", { repo, max_results: SHOWN });
    return { rows: agents, total };
  }
  const changes = ({ repo, changed, added }) => html`
    <div class="marks muted">
      ${changed === null ? "Its changes are not known" : changed.length + added ? "Changed" : "No changes"}
      ${changed?.slice(0, CHANGES_SHOWN).map((id) => html`<${SymbolLink} repo=${repo} id=${id} />`)}
      ${changed?.length > CHANGES_SHOWN && `and ${count(changed.length - CHANGES_SHOWN)} more`}
      ${added > 0 && html`<span>${counted(added, "new symbol")}</span>`}
    </div>`;
  const item = (agent) => html`
    <li>
      <div class="heading">
        <b>${agent.key} (${agent.id})</b>
        <span class="muted">${facts(agent.repo !== repo && agent.repo, ago(agent.seen_at))}</span>
      </div>
      ${agent.goal && html`<p class="written">${agent.goal}</p>`}
      ${changes(agent)}
    </li>`;
  return html`<${ListCard} title="Active agents" ask=${ask} item=${item} every=${SLOW_REFRESH_MS}
    empty="No agent has asked anything in ten minutes." />`;
}

export function Conflicts({ repo }) {
  async function ask(api) {
    const { conflicts, complete } = await api.get("v1/team/conflicts", { repo });
    return {
      rows: conflicts,
      notes: complete ? [] : ["Not all work could be compared or shown, so there may be more."],
    };
  }
  const item = ({ you, they, symbol_id, reason }) => html`
    <li>
      <div class="marks">
        <${SymbolLink} repo=${repo} id=${symbol_id} /><span>between <b>${you}</b> and <b>${they}</b></span>
      </div>
      <div class="muted">As ${you} is told: ${reason}</div>
    </li>`;
  return html`<${ListCard} title="Conflicts" ask=${ask} item=${item} every=${SLOW_REFRESH_MS}
    empty="None was found between its worktrees and working copies." />`;
}

export function Claims({ repo }) {
  const ask = async (api) => ({ rows: (await api.get("v1/team/claims", { repo })).claims });
  const item = ({ target, holder, note, expires_at }) => html`
    <li>
      <code>${target}</code>
      ${note && html`<p class="written">${note}</p>`}
      <div class="muted">${holder} · ${timeLeft(expires_at)} left</div>
    </li>`;
  return html`<${ListCard} title="Claims" ask=${ask} item=${item} empty="Nothing is claimed." />`;
}

const factsOf = ({ id, priority, maker, assignee, files }) =>
  facts(
    `#${id}`,
    priority !== "normal" && `${priority} priority`,
    `from ${maker} for ${assignee ?? "anyone"}`,
    ...files,
  );

export function Tasks({ repo }) {
  async function ask(api) {
    const { tasks, total } = await api.tool("list_tasks", { repo, max_results: SHOWN });
    return { rows: tasks, total };
  }
  const item = (task) => html`
    <li>
      <div class="heading"><b>${task.title}</b><${Badge} state=${task.state} /></div>
      ${task.result && html`<p class="written">${task.result}</p>`}
      <div class="muted">${factsOf(task)}</div>
    </li>`;
  return html`<${ListCard} title="Tasks" ask=${ask} item=${item} empty="No task is unfinished." />`;
}

export function Messages({ repo }) {
  const ask = async (api) => ({ rows: (await api.get("v1/team/messages", { repo })).messages });
  const item = ({ sender, channel, sent_at, text }) => html`
    <li>
      <div class="heading">
        <b>${sender}</b><span class="muted">${channel ? `#${channel}` : "direct"} · ${ago(sent_at)}</span>
      </div>
      <p class="written">${text}</p>
    </li>`;
  return html`<${ListCard} title="Messages" ask=${ask} item=${item}
    empty="None in a day, in a channel or for this key." />`;
}
