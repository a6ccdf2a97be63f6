// The tabs that tell of a symbol's past: its commits, and what the team has learned about it.

import { ago, date, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { numberIn } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Badge, Pages, Rows } from "../../lib/widgets.js";

const PAGE = 30;

function Listing({ about, params, tool, field, item, empty }) {
  const offset = numberIn(params.offset);
  const found = useAnswer((api) => api.tool(tool, { ...about, offset, max_results: PAGE }), [offset]);
  const list = (data) => html`
    <${Rows} rows=${data[field]} item=${item} empty=${empty} />
    <${Pages} size=${PAGE} total=${data.total} />`;
  return html`<${Answer} of=${found}>${list}<//>`;
}

function factsOf({ commit, author, date: written, added, removed, was }) {
  const day = written && date(Date.parse(written) / 1000);
  return facts(commit?.slice(0, 7), author, day, `+${added} −${removed}`, was && `was ${was}`);
}

const change = (event) => html`
  <li>
    <div class="marks"><b>${event.subject}</b>${event.change && html`<span class="badge">${event.change}</span>`}</div>
    ${event.signature && html`<code class="excerpt">${event.signature}</code>`}
    <div class="muted">
      ${factsOf(event)}
    </div>
  </li>`;

const memory = ({ message, outcome, tags, author, created_at, code_changed }) => html`
  <li>
    <p class="written">${message}</p>
    <div class="marks muted">
      <${Badge} state=${outcome} />${code_changed && html`<${Badge} state="unsure">the code has changed since<//>`}
      ${facts(author, ago(created_at), ...tags)}
    </div>
  </li>`;

export const History = (props) =>
  html`<${Listing} ...${props} tool="get_symbol_history" field="events" item=${change} empty="No change is known." />`;
export const Memories = (props) =>
  html`<${Listing} ...${props} tool="list_memories" field="memories" item=${memory}
    empty="No memory is tied to it." />`;
