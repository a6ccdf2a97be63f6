// What the team remembers about a question, and the code that it concerns.

import { date, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { SymbolItem } from "../../lib/places.js";
import { useAnswer } from "../../lib/session.js";
import { Answer } from "../../lib/widgets.js";

const memory = ({ message, outcome, author, created_at, code_changed }) => html`
  <li>
    <p class="written">${message}</p>
    <p class="muted">${facts(outcome, author, created_at && date(created_at), code_changed && "code changed since")}</p>
  </li>`;

const list = (title, items) => items.length > 0 && html`<div><h3>${title}</h3><ul class="rows">${items}</ul></div>`;

export function Evidence({ repo, path }) {
  const answer = useAnswer((api) => api.get(path), [path]);
  const found = ({ memories, symbols }) => [
    list("Remembered", memories.map(memory)),
    list("Code", symbols.map((row) => html`<${SymbolItem} repo=${repo} row=${row} />`)),
    !memories.length && !symbols.length && html`<p class="muted">No memory or symbol matches this question.</p>`,
  ];
  return html`<div class="column evidence"><${Answer} of=${answer}>${found}<//></div>`;
}
