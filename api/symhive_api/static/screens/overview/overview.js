import { count, size } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useLive } from "../../lib/live.js";
import { useSession } from "../../lib/session.js";
import { Loading } from "../../lib/widgets.js";
import { Charts } from "./charts.js";
import { IndexBox } from "./index-box.js";
import { Jobs } from "./jobs.js";
import { Repositories } from "./repositories.js";
import { Workers } from "./workers.js";

export function Overview({ params }) {
  const { may } = useSession();
  const { overview, history } = useLive();
  if (!overview) return html`<${Loading} />`;
  return html`
    <${Totals} ...${overview} />
    <div class="column">
      <${Charts} history=${history} />
      <${Repositories} ...${overview.repos} filter=${params.filter} />
    </div>
    <div class="column">
      ${may("write") && html`<${IndexBox} />`}
      <${Workers} workers=${overview.workers} />
      <${Jobs} jobs=${overview.jobs} />
    </div>`;
}

function Totals({ totals, workers }) {
  const tile = (title, value, note) =>
    html`<div class="card"><dt>${title}</dt><dd>${value}<small>${note || ""}</small></dd></div>`;
  const busy = workers.filter((worker) => worker.state === "busy").length;
  return html`
    <dl class="tiles">
      ${tile("Repositories", count(totals.repos), totals.indexing && `${count(totals.indexing)} indexing`)}
      ${tile("Files", count(totals.files))}
      ${tile("Symbols", count(totals.symbols))}
      ${tile("Workers", count(workers.length), `${busy} busy`)}
      ${tile("Redis memory", size(totals.memory), totals.memory_limit && `of ${size(totals.memory_limit)}`)}
    </dl>`;
}
