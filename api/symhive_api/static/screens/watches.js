import { html } from "../lib/html.js";
import { link } from "../lib/router.js";
import { useAnswer, useSession } from "../lib/session.js";
import { Action, AnswerTable, Badge, Card, Form } from "../lib/widgets.js";

export function Watches() {
  const { may } = useSession();
  const watches = useAnswer((api) => api.tool("list_watches", { max_results: 10_000 }), [], { refreshes: true });

  async function watch(api, { path }, { form }) {
    await api.tool("watch_folder", { path, wait: false });
    form.reset();
    watches.reload();
  }
  const stop = (repo) => (api) => api.tool("unwatch_folder", { path: repo }).then(watches.reload);
  const columns = {
    Repository: ({ repo }) => html`<a href=${link("repo", { repo })}><b>${repo}</b></a>`,
    Folder: ({ path }) => html`<code>${path}</code>`,
    Host: ({ host }) => host,
    State: ({ state }) => (state === "watching" ? html`<${Badge} state=${state} />` : state),
    ...(may("write") && {
      "Actions#": ({ repo }) => html`<${Action} label="Stop" of="watching ${repo}" does=${stop(repo)} />`,
    }),
  };
  return html`
    <${Card} title="Watched folders">
      ${
        may("write") &&
        html`
        <${Form} class="fields" does=${watch}>
          <label class="wide">Folder on the server <input name="path" required /></label>
          <button class="primary">Watch</button>
        <//>`
      }
      <${AnswerTable} of=${watches} field="watches" idOf=${(row) => row.repo} columns=${columns}
        empty="No folder is watched." />
    <//>`;
}
