import { ago, count, counted, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { useSession } from "../../lib/session.js";
import { Action, Badge, Card, Details, Rows, Table } from "../../lib/widgets.js";

const ENDED = ["done", "failed", "cancelled"];
const FAILURE_COLUMNS = { Repository: ([name]) => html`<code>${name}</code>`, Reason: ([, reason]) => reason };

export function Jobs({ jobs }) {
  const item = (job) => html`<${Job} key=${job.job_id} job=${job} all=${jobs} />`;
  return html`<${Card} title="Jobs"><${Rows} rows=${jobs} item=${item} empty="No jobs to show." /><//>`;
}

function Job({ job, all }) {
  const { may } = useSession();
  const { state, done, total, result } = job;
  const title = job.repo || job.title || job.type;
  const failures = Object.entries(result?.failed ?? {}).sort();
  const isOpen = !ENDED.includes(state);
  const hasFailed = !isOpen && (failures.length > 0 || state !== "done");
  const outcome = !failures.length ? state : result.indexed ? "partly failed" : "failed";
  const action = (label, does) => html`<${Action} label=${label} of=${title} does=${does} />`;
  const post = (verb) => (api) => api.request("POST", `v1/jobs/${job.job_id}/${verb}`);
  // A repository's run goes on for as long as any job waits for it.
  const sharesRun = (other) =>
    other === job || (job.repo_id && other.repo_id === job.repo_id && !ENDED.includes(other.state));
  const cancel = (api) =>
    Promise.all(all.filter(sharesRun).map((each) => api.request("DELETE", `v1/jobs/${each.job_id}`)));
  return html`
    <li>
      <div class="heading"><b>${title}</b><${Badge} state=${outcome} /></div>
      ${
        state === "running" &&
        html`<progress key=${total > 0} aria-label=${title} ...${total && { value: done, max: total }} />`
      }
      <div class="heading">
        <div class="muted">${summary(job, isOpen)}</div>
        <div class="actions">
          ${
            failures.length > 0 &&
            html`
            <${Details} label="${count(failures.length)} failed" of="in ${title}" title="Failed repositories">
              <${Table} rows=${failures} idOf=${([name]) => name} columns=${FAILURE_COLUMNS} />
            <//>`
          }
          ${isOpen && may("write") && action("Cancel", cancel)}
          ${hasFailed && may("operator") && action("Retry", post("retry"))}
          ${hasFailed && may("write") && action("Dismiss", post("dismiss"))}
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
