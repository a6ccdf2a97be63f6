import { ago, count, counted, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useSession } from "../../lib/session.js";
import { Action, Badge, Card, Details, Empty, Table } from "../../lib/widgets.js";

const ENDED = ["done", "failed", "cancelled"];
const FAILURE_COLUMNS = { Repository: ([name]) => html`<code>${name}</code>`, Reason: ([, reason]) => reason };

export const Jobs = ({ jobs }) => html`
  <${Card} title="Jobs">
    ${jobs.length
      ? html`<ul class="rows jobs">${jobs.map((job) => html`<${Job} key=${job.job_id} job=${job} />`)}</ul>`
      : html`<${Empty}>No jobs to show.<//>`}
  <//>`;

function Job({ job }) {
  const { may } = useSession();
  const { state, done, total, result } = job;
  const title = job.repo || job.title || job.type;
  const failures = Object.entries(result?.failed ?? {}).sort();
  const isOpen = !ENDED.includes(state);
  const hasFailed = !isOpen && (failures.length > 0 || state !== "done");
  const action = (label, method, path = "") =>
    html`<${Action} key=${label} label=${label} of=${title} does=${(api) => api.request(method, `v1/jobs/${job.job_id}${path}`)} />`;
  return html`
    <li>
      <div class="heading"><b>${title}</b><${Badge} state=${state} /></div>
      ${state === "running" && html`<progress key=${total > 0} aria-label=${title} ...${total && { value: done, max: total }} />`}
      <div class="heading">
        <div class="muted">${summary(job, isOpen)}</div>
        <div class="actions">
          ${failures.length > 0 &&
          html`
            <${Details} label="${count(failures.length)} failed" of="in ${title}" title="Failed repositories">
              <${Table} rows=${failures} idOf=${([name]) => name} columns=${FAILURE_COLUMNS} />
            <//>`}
          ${isOpen && may("write") && action("Cancel", "DELETE")}
          ${hasFailed && may("operator") && action("Retry", "POST", "/retry")}
        </div>
      </div>
      ${isOpen && job.message && html`<div class="muted">${job.message}</div>`}
      ${job.error && html`<div class="error">${job.error.message}</div>`}
    </li>`;
}

function summary({ type, state, done, total, result, finished_at }, isOpen) {
  const repositories = (number) => counted(number, "repository", "repositories");
  return facts(
    state === "running" && !total && "listing",
    isOpen && total && `${count(done)} of ${type === "index_repos" ? repositories(total) : counted(total, "file")}`,
    result?.indexed && repositories(result.indexed),
    result?.files && `${counted(result.files, "file")}, ${count(result.parsed ?? 0)} parsed`,
    !isOpen && ago(finished_at),
  );
}
