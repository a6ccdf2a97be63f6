import { html, useState } from "../../lib/html.js";
import { Form, Rows } from "../../lib/widgets.js";

const isFolder = (line) => /^([/~]|\.\.?\/|file:)/.test(line);

/** `owner`, `owner/*` or the URL of an owner's page. */
const isOwner = (line) => line.endsWith("/*") || !line.replace(/^\w+:\/\/[^/]*\/(orgs\/)?|\/$/g, "").includes("/");

/** A `#` starts a comment, except within a folder's path. */
function targetsIn(text) {
  const lines = text.split("\n").map((line) => line.trim());
  return [...new Set(lines.map((line) => (isFolder(line) ? line : line.replace(/(^|\s+)#.*/, ""))))].filter(Boolean);
}

/** Queues what it can, and gives `[line, reason]` for the rest. Several URLs make one job. */
async function queue(api, lines) {
  const urls = lines.filter((line) => !isFolder(line) && !isOwner(line));
  const batch = urls.length > 1 ? urls : [];
  const submit = (job, lines) =>
    api.request("POST", "v1/jobs", job).then(
      (queued) => Object.entries(queued.arguments.refused ?? {}),
      (error) => lines.map((line) => [line, error.message]),
    );
  const refused = [];
  for (const line of lines.filter((each) => !batch.includes(each))) {
    const job = isFolder(line)
      ? { type: "index_folder", path: line }
      : isOwner(line)
        ? { type: "index_repos", owner: line }
        : { type: "index_repo", url: line };
    refused.push(...(await submit(job, [line])));
  }
  return batch.length ? [...refused, ...(await submit({ type: "index_repos", urls }, urls))] : refused;
}

const refusal = ([line, reason]) => html`<li><code>${line}</code><span class="error">${reason}</span></li>`;

export function IndexBox() {
  const [refused, setRefused] = useState([]);
  async function index(api, { targets }, { form }) {
    const faults = await queue(api, targetsIn(targets));
    form.elements.targets.value = faults.map(([line]) => line).join("\n");
    setRefused(faults);
  }
  return html`
    <${Form} class="card" aria-label="Index" does=${index}>
      <h2><label for="targets">Index repositories</label></h2>
      <textarea id="targets" name="targets" rows="3" required spellcheck=${false}
        placeholder=${"https://github.com/owner/name\nowner\n/path/on/the/server"} />
      ${refused.length > 0 && html`<div role="alert"><${Rows} rows=${refused} item=${refusal} /></div>`}
      <div class="heading">
        <span class="muted">One URL, owner or folder a line</span>
        <button class="primary">Index</button>
      </div>
    <//>`;
}
