// Making a key, or an invitation for one.

import { count } from "../../lib/format.js";
import { html, useRef, useState } from "../../lib/html.js";
import { useAnswer } from "../../lib/session.js";
import { Card, Copyable, Dialog, Form } from "../../lib/widgets.js";

const ROLES = ["read", "write", "admin"];
const COVERS_ALL = "Covers every repository. Or write names and patterns, such as api, acme/*";
const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

const readPatterns = (api, typed) => api.get("v1/keys/patterns", { typed });
const noMatchFor = (unmatched) => `No repository matches ${unmatched.join(" or ")} yet.`;

export function GrantForm({ onMade }) {
  const [typed, setTyped] = useState("*");
  const [made, setMade] = useState();
  const box = useRef(null);

  async function grant(api, { name, role, days }, { form, submitter }) {
    const { patterns, unmatched } = await readPatterns(api, typed);
    if (!patterns.length) throw new Error("Name a repository, or write * for all.");
    if (unmatched.length && !confirm(`${noMatchFor(unmatched)} Go on, for one that is indexed later?`)) return;
    const grant = { name, role, repos: patterns, expires_in_days: Number(days) || null };
    setMade(
      submitter.value === "key"
        ? await api.request("POST", "v1/keys", grant)
        : await api.request("POST", "v1/join-codes", { ...grant, never_expires: !days }),
    );
    form.elements.name.value = "";
    onMade();
  }
  function choose(patterns) {
    setTyped(patterns.join(", "));
    box.current.focus();
  }
  return html`
    <${Card} title="Give access">
      <${Form} class="fields" does=${grant}>
        <label class="wide">Name <input name="name" required maxlength="300" /></label>
        <label>Role <select name="role">${ROLES.map((role) => html`<option>${role}</option>`)}</select></label>
        <label class="wide">
          Repositories
          <input ref=${box} value=${typed} onInput=${({ target }) => setTyped(target.value)} required autocomplete="off"
            aria-describedby="coverage" />
        </label>
        <label>Days <input name="days" type="number" min="1" max="36500" placeholder="No end" /></label>
        <button class="primary" value="key">Create key</button>
        <button value="invitation">Invite</button>
      <//>
      <${Coverage} typed=${typed} choose=${choose} />
      ${made && html`<${made.code ? Invitation : NewKey} made=${made} onClose=${() => setMade()} />`}
    <//>`;
}

/** What the key would see, and names to pick from. */
function Coverage({ typed, choose }) {
  const { data } = useAnswer((api) => readPatterns(api, typed), [typed]);
  const { patterns = [], covered = [], total_covered, unmatched = [], offered = [] } = data ?? {};
  const more = total_covered > covered.length ? ` and ${count(total_covered - covered.length)} more` : "";
  const finished = unmatched.includes(patterns.at(-1)) ? patterns.slice(0, -1) : patterns;
  const offer = (name) => html`<button onClick=${() => choose([...finished, name])}>${name}</button>`;
  return html`
    <div id="coverage" class="muted">
      ${patterns.includes("*") ? COVERS_ALL : covered.length > 0 && `Covers ${covered.join(", ")}${more}.`}
      ${unmatched.length > 0 && html` <span class="error">${noMatchFor(unmatched)}</span>`}
      <div class="offers">${offered.map(offer)}</div>
    </div>`;
}

const NewKey = ({ made, onClose }) =>
  html`<${Dialog} title="The new key, shown this once" onClose=${onClose}><${Copyable} text=${made.key} /><//>`;

function Invitation({ made, onClose }) {
  const url = new URL(".", location);
  const warning = LOOPBACK.test(url.hostname)
    ? `${url.host} can be reached only from this machine. For others, put in an address that they can reach.`
    : url.protocol === "http:" &&
      "This address is plain HTTP, so the command also needs --allow-http, on a network that you trust.";
  return html`
    <${Dialog} title="The invitation, good once within a day" onClose=${onClose}>
      <${Copyable} text="symhive connect ${url} ${made.code}" />
      ${warning && html`<p class="note">${warning}</p>`}
    <//>`;
}
