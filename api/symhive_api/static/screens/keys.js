import { date } from "../lib/format.js";
import { html, useState } from "../lib/html.js";
import { useAnswer } from "../lib/session.js";
import { Action, Answer, Badge, Card, Copyable, Dialog, Form, Table } from "../lib/widgets.js";

export function Keys() {
  const keys = useAnswer((api) => api.get("v1/keys"));
  const [made, setMade] = useState();

  async function grant(api, { name, role, repos, days }, { form, submitter }) {
    const grant = { name, role, repos: repos.trim().split(/\s*,\s*/), expires_in_days: Number(days) || null };
    if (submitter.value === "key") {
      setMade({ title: "The new key, shown this once", text: (await api.request("POST", "v1/keys", grant)).key });
    } else {
      const { code } = await api.request("POST", "v1/join-codes", grant);
      setMade({ title: "Good once, within a day", text: `symhive connect ${new URL(".", location)} ${code}` });
    }
    form.reset();
    keys.reload();
  }
  const hasExpired = (key) => key.expires_at && key.expires_at * 1000 < Date.now();
  const revoke = (id) => (api) => api.request("DELETE", `v1/keys/${id}`).then(keys.reload);
  const columns = {
    Name: (key) => html`<b>${key.name}</b><div class="muted">${key.id}</div>`,
    Role: (key) => key.role,
    Repositories: (key) => html`<code>${key.repos.join(", ")}</code>`,
    Created: (key) => date(key.created_at),
    Expires: (key) => (key.expires_at ? date(key.expires_at) : "never"),
    State: (key) => html`<${Badge} state=${key.revoked ? "revoked" : hasExpired(key) ? "expired" : "active"} />`,
    "Actions#": ({ id, name, revoked }) =>
      !revoked && html`<${Action} label="Revoke" of=${name} asks="Revoke ${name}?" does=${revoke(id)} />`,
  };
  return html`
    <${Card} title="Keys">
      <${Form} class="fields" does=${grant}>
        <label class="wide">Name <input name="name" required /></label>
        <label>Role <select name="role">${["read", "write", "admin"].map((role) => html`<option>${role}</option>`)}</select></label>
        <label>Repositories <input name="repos" defaultValue="*" required /></label>
        <label>Days <input name="days" type="number" min="1" placeholder="No end" /></label>
        <button class="primary" value="key">Create key</button>
        <button value="invitation">Invite</button>
      <//>
      <${Answer} of=${keys}>
        ${(data) => html`<${Table} rows=${data.keys} idOf=${(key) => key.id} columns=${columns} empty="There is only the admin key so far." />`}
      <//>
      ${made && html`<${Dialog} title=${made.title} onClose=${() => setMade()}><${Copyable} text=${made.text} /><//>`}
    <//>`;
}
