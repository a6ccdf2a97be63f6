// What belongs to no single project. A secret's value is never asked for here.

import { ago, count, counted, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useAnswer, useSession } from "../../lib/session.js";
import { Action, AnswerTable, Badge, Card } from "../../lib/widgets.js";

const REFRESH_MS = 10_000;
const LOGINS = {
  app: "as a GitHub App",
  vault: "with a token from the vault",
  environment: "with a token from the environment",
  none: "no token",
};

const HOST_COLUMNS = {
  Host: (host) => html`<code>${host.url}</code>`,
  Kind: (host) => host.kind,
  "Signs in": (host) => LOGINS[host.login] ?? "not known",
  Webhook: (host) => (host.webhook ? html`<code>${host.webhook}</code>` : "none"),
  "Repositories#": (host) => count(host.repos),
};

const OWNER_COLUMNS = {
  Owner: ({ owner, host, error, missing }) => html`
    <b>${owner}</b>
    <div class="muted">${host}</div>
    <div class="error">${facts(error, missing.length && `Not indexed: ${missing.join(", ")}`)}</div>`,
  State: ({ state }) => html`<${Badge} state=${state} />`,
  Listed: ({ listed_at }) => (listed_at ? ago(listed_at) : "not yet"),
  "Indexed#": ({ indexed, wanted }) => `${count(indexed)} of ${count(wanted)}`,
};

const VAULT_COLUMNS = {
  Entry: (entry) =>
    html`<code>${entry.key}</code><div class="muted">${facts(entry.description, entry.category, ...entry.tags)}</div>`,
  Readers: (entry) => (entry.write_only ? "never read back" : entry.readers.map((reader) => reader.name).join(", ")),
  Reads: (entry) => entry.reads.map((each) => `${each.name} ${counted(each.count, "time")}`).join(", "),
  Updated: (entry) => `${ago(entry.updated_at)} by ${entry.updated_by}`,
};

export const Shared = () => html`${useSession().may("operator") && html`<${Hosts} />`}<${Vault} />`;

function Hosts() {
  const found = useAnswer((api) => api.get("v1/hosts"), [], { refreshes: true, every: REFRESH_MS });
  const unfollow = ({ id, owner }) => html`
    <${Action} label="Unfollow" of=${owner} asks="Stop following ${owner}? Its repositories stay indexed."
      does=${(api) => api.request("DELETE", `v1/owners/${id}`).then(found.reload)} />`;
  return html`
    <${Card} title="Followed owners">
      <${AnswerTable} of=${found} field="owners" idOf=${(owner) => owner.id}
        columns=${{ ...OWNER_COLUMNS, "Actions#": unfollow }} empty="No owner is followed." />
    <//>
    <${Card} title="Git hosts">
      <${AnswerTable} of=${found} field="hosts" idOf=${(host) => host.url} columns=${HOST_COLUMNS} />
    <//>`;
}

function Vault() {
  const vault = useAnswer((api) => api.tool("vault_list", { max_results: 1000 }));
  return html`
    <${Card} title="Vault">
      <${AnswerTable} of=${vault} field="entries" idOf=${(entry) => entry.key} columns=${VAULT_COLUMNS}
        empty="It has no entry for this key." />
    <//>`;
}
