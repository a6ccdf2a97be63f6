import { html } from "../../lib/html.js";
import { Badge, Card, Details, Table } from "../../lib/widgets.js";

export const QUEUES = ["parse", "index", "interactive", "network"];

const COLUMNS = {
  Queue: (worker) => worker.queue,
  Host: (worker) => worker.host,
  "Process#": (worker) => worker.pid,
  "State#": (worker) => html`<${Badge} state=${worker.state} />`,
};

export function Workers({ workers }) {
  const processes = html`
    <${Details} label="Processes" title="Worker processes">
      <${Table} rows=${workers} idOf=${({ host, pid }) => `${host} ${pid}`} columns=${COLUMNS}
        empty="No worker is alive." />
    <//>`;
  const pool = (queue) =>
    html`<${Pool} queue=${queue} workers=${workers.filter((worker) => worker.queue === queue)} />`;
  return html`<${Card} title="Workers" aside=${processes}><div>${QUEUES.map(pool)}</div><//>`;
}

function Pool({ queue, workers }) {
  const busy = workers.filter((worker) => worker.state === "busy").length;
  return html`
    <div class="pool">
      <span>${queue}</span>
      <span class="cells">${workers.map(({ state }) => html`<span class="cell ${state}" />`)}</span>
      <div class=${workers.length ? "muted" : "error"}>
        ${workers.length ? `${busy} of ${workers.length} busy` : "no worker"}
      </div>
    </div>`;
}
