import { counted, date, timeLeft } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useAnswer } from "../../lib/session.js";
import { Action, AnswerTable, Badge, Card } from "../../lib/widgets.js";
import { GrantForm } from "./grant.js";

const GRANT_COLUMNS = {
  Name: ({ name, id }) => html`<b>${name}</b><div class="muted">${id}</div>`,
  Role: ({ role }) => role,
  Repositories: ({ repos }) => html`<code>${repos.join(", ")}</code>`,
};

const stateOf = (key) =>
  key.revoked ? "revoked" : key.expires_at && key.expires_at * 1000 < Date.now() ? "expired" : "active";

export function Keys() {
  const keys = useAnswer((api) => api.get("v1/keys"), [], { refreshes: true });
  const codes = useAnswer((api) => api.get("v1/join-codes"), [], { refreshes: true });
  const reload = () => [keys, codes].forEach((each) => each.reload());

  const ending = (label, path, { id, name }) =>
    html`<${Action} label=${label} of=${name} asks="${label} ${name}?"
      does=${(api) => api.request("DELETE", `${path}/${id}`).then(reload)} />`;
  const keyColumns = {
    ...GRANT_COLUMNS,
    Created: (key) => date(key.created_at),
    Expires: (key) => (key.expires_at ? date(key.expires_at) : "never"),
    State: (key) => html`<${Badge} state=${stateOf(key)} />`,
    "Actions#": (key) => !key.revoked && ending("Revoke", "v1/keys", key),
  };
  const codeColumns = {
    ...GRANT_COLUMNS,
    "Key lasts": ({ key_days }) => (key_days ? counted(key_days, "day") : "without end"),
    "Open for": ({ expires_at }) => timeLeft(expires_at),
    "Actions#": (code) => ending("Withdraw", "v1/join-codes", code),
  };
  const idOf = (row) => row.id;
  return html`
    <${GrantForm} onMade=${reload} />
    <${Card} title="Invitations">
      <${AnswerTable} of=${codes} field="codes" idOf=${idOf} columns=${codeColumns} empty="No invitation is open." />
    <//>
    <${Card} title="Keys">
      <${AnswerTable} of=${keys} field="keys" idOf=${idOf} columns=${keyColumns} empty="There is only the admin key." />
    <//>`;
}
