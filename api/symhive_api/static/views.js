// From the server's data to nodes. `may(role)` says which buttons the key has a use for.

import { button, h, table } from "./dom.js";

const COLOURS = { python: 1, typescript: 4, tsx: 4, javascript: 0, go: 2, rust: 5, java: 3 };
const ENDED = ["done", "failed", "cancelled"];

const count = (number) => number.toLocaleString("en");
const badge = (state) => h(`span.badge.${state}`, state);
const muted = (...text) => h("div.muted", text);
const date = (seconds) => new Date(seconds * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

function size(bytes) {
  return bytes < 2 ** 30 ? `${Math.round(bytes / 2 ** 20)} MB` : `${(bytes / 2 ** 30).toFixed(1)} GB`;
}

function ago(then) {
  const seconds = Date.now() / 1000 - then;
  const [unit, length] = [["d", 86400], ["h", 3600], ["min", 60]].find(([, each]) => seconds >= each) ?? [];
  return unit ? `${Math.floor(seconds / length)} ${unit} ago` : "just now";
}

export function totals({ totals, workers }) {
  const tile = (title, value, note) => h("div.card", h("dt", title), h("dd", value, h("small", note)));
  const busy = workers.filter((worker) => worker.state === "busy").length;
  return [
    tile("Repositories", count(totals.repos), totals.indexing && `${count(totals.indexing)} indexing`),
    tile("Files", count(totals.files)),
    tile("Symbols", count(totals.symbols)),
    tile("Workers", count(workers.length), `${busy} busy`),
    tile("Redis memory", size(totals.memory), totals.memory_limit && `of ${size(totals.memory_limit)}`),
  ];
}

export function workers({ workers }) {
  return ["parse", "index", "interactive", "network"].map((queue) => {
    const states = workers.filter((worker) => worker.queue === queue).map((worker) => worker.state);
    const cells = states.map((state) => h(`span.cell.${state}`));
    const busy = states.filter((state) => state === "busy").length;
    const summary = cells.length ? muted(`${busy} of ${cells.length} busy`) : h("div.error", "no worker");
    return h("div.pool", h("span", queue), h("span.cells", cells), summary);
  });
}

export function processes({ workers }) {
  const columns = {
    Queue: (worker) => worker.queue,
    Host: (worker) => worker.host,
    "Process#": (worker) => String(worker.pid),
    "State#": (worker) => badge(worker.state),
  };
  return table(workers, (worker) => `${worker.host} ${worker.pid}`, columns, "No worker is alive.");
}

export function jobs({ jobs }, may) {
  return jobs.length ? jobs.map((each) => job(each, may)) : h("li.empty", "No jobs yet.");
}

function job({ job_id: id, state, done, total, result, ...job }, may) {
  const title = job.repo || job.title || job.type;
  const unit = job.type === "index_repos" ? "repositories" : "files";
  const failures = Object.keys(result?.failed ?? {}).length;
  const isOpen = !ENDED.includes(state);
  const facts = [
    state === "running" && !total && "listing",
    isOpen && total && `${count(done)} of ${count(total)} ${unit}`,
    result?.indexed && `${count(result.indexed)} repositories`,
    result?.files && `${count(result.files)} files, ${count(result.parsed ?? 0)} parsed`,
    !isOpen && ago(job.finished_at),
  ];
  return h(
    "li",
    { "data-id": id },
    h("div.heading", h("b", title), badge(state)),
    state === "running" && h("progress", { "aria-label": title, ...(total && { value: done, max: total }) }),
    h(
      "div.heading",
      muted(facts.filter(Boolean).join(" · ")),
      h(
        "span.actions",
        failures && button(`${failures} failed`, "showFailures", `in ${title}`, { id }),
        isOpen && may("write") && button("Cancel", "cancel", title, { id }),
        !isOpen && (failures || state !== "done") && may("operator") && button("Retry", "retry", title, { id }),
      ),
    ),
    isOpen && job.message && muted(job.message),
    job.error && h("div.error", job.error.message),
  );
}

export function repos({ repos: { rows, total } }, may) {
  const about = (repo) => [repo.commit.slice(0, 7), repo.watched && "watched", repo.indexed_at && ago(repo.indexed_at)];
  const columns = {
    Name: (repo) => [
      h("b", repo.name),
      repo.state !== "ready" && badge(repo.state),
      repo.error ? h("div.error", repo.error) : muted(about(repo).filter(Boolean).join(" · ")),
    ],
    Languages: (repo) => languageMix(repo.languages),
    "Files#": (repo) => count(repo.files),
    "Symbols#": (repo) => count(repo.symbols),
    "Skipped#": ({ name, skipped }) => button(count(skipped), "showSkipped", `skipped in ${name}`, { repo: name }),
    ...(may("admin") && { "Actions#": ({ name }) => button("Remove", "remove", name, { repo: name }) }),
  };
  return [
    table(rows, (repo) => repo.name, columns, "No repository to show."),
    total > rows.length && h("p.empty", `${count(total - rows.length)} more. Filter by name to see them.`),
  ];
}

function languageMix(languages) {
  const bytes = languages.reduce((sum, [, each]) => sum + each, 0) || 1;
  let start = 0;
  const parts = languages.map(([name, each]) => {
    const [x, width] = [start, (each / bytes) * 100];
    start += width;
    const bar = h(`rect.colour-${COLOURS[name] ?? 6 + (name.length % 2)}`, { x, width, height: 1 });
    return { bar, label: `${name} ${Math.round(width)}%`, width };
  });
  const labels = parts.filter((part) => part.width >= 0.5).map((part) => part.label);
  const frame = { viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true };
  return h(
    "div",
    { title: labels.join(", ") },
    h("svg.mix", frame, parts.map((part) => part.bar)),
    muted(labels.slice(0, 2).join(" · ")),
  );
}

export function notes(entries, subject, total = entries.length) {
  const columns = { [subject]: ([name]) => h("code", name), Reason: ([, reason]) => reason };
  return [
    table(entries, ([name]) => name, columns, "Every file was indexed."),
    total > entries.length && h("p.empty", `${count(total - entries.length)} more. The health tool lists all.`),
  ];
}

export function symbols({ symbols, total, notes }, repo) {
  const columns = {
    Symbol: (row) => [
      button(row.name, "showSource", `in ${row.path}`, { repo: row.repo ?? repo, symbol: row.id }),
      h("div.muted", h("code", row.signature)),
    ],
    Kind: (row) => row.kind,
    Repository: (row) => row.repo ?? repo,
    File: (row) => h("code", `${row.path}:${row.line}`),
  };
  const more = total > symbols.length && `The best ${symbols.length} of ${count(total)}.`;
  return [
    table(symbols, (row) => `${row.repo} ${row.id}`, columns, "No symbol matches."),
    [more, ...notes].filter(Boolean).map((note) => h("p.empty", note)),
  ];
}

export function watches({ watches }, may) {
  const columns = {
    Repository: (watch) => h("b", watch.repo),
    Folder: (watch) => h("code", watch.path),
    Host: (watch) => watch.host,
    State: (watch) => (watch.state === "watching" ? badge("watching") : watch.state),
    ...(may("write") && { "Actions#": ({ repo }) => button("Stop", "unwatch", `watching ${repo}`, { repo }) }),
  };
  return table(watches, (watch) => watch.repo, columns, "No folder is watched.");
}

export function keys({ keys }) {
  const hasExpired = (key) => key.expires_at && key.expires_at * 1000 < Date.now();
  const columns = {
    Name: (key) => [h("b", key.name), muted(key.id)],
    Role: (key) => key.role,
    Repositories: (key) => h("code", key.repos.join(", ")),
    Created: (key) => date(key.created_at),
    Expires: (key) => (key.expires_at ? date(key.expires_at) : "never"),
    State: (key) => badge(key.revoked ? "revoked" : hasExpired(key) ? "expired" : "active"),
    "Actions#": ({ id, name, revoked }) => !revoked && button("Revoke", "revoke", name, { id, name }),
  };
  return table(keys, (key) => key.id, columns, "There is only the admin key so far.");
}
