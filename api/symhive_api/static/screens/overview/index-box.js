import { html } from "../../lib/html.js";
import { Form } from "../../lib/widgets.js";

async function index(api, { targets }, { form }) {
  const lines = targets.split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim()).filter(Boolean);
  const folders = lines.filter((line) => /^[/~]/.test(line));
  const owners = lines.filter((line) => line.endsWith("/*") && !folders.includes(line));
  const urls = lines.filter((line) => !folders.includes(line) && !owners.includes(line));
  const submit = (type, args) => api.request("POST", "v1/jobs", { type, ...args });
  await Promise.all([
    ...folders.map((path) => submit("index_folder", { path })),
    ...owners.map((owner) => submit("index_repos", { owner })),
    urls.length === 1 && submit("index_repo", { url: urls[0] }),
    urls.length > 1 && submit("index_repos", { urls }),
  ]);
  form.reset();
}

export const IndexBox = () => html`
  <${Form} class="card" does=${index}>
    <h2><label for="targets">Index repositories</label></h2>
    <textarea id="targets" name="targets" rows="3" required spellcheck=${false}
      placeholder=${"https://github.com/owner/name\nowner\n/path/on/the/server"} />
    <div class="heading">
      <span class="muted">One URL, owner or folder a line</span>
      <button class="primary">Index</button>
    </div>
  <//>`;
