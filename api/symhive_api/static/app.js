// Signing in, the pages, the live stream, and what each button and form does.

import { events, request, tool } from "./api.js";
import { charts, record } from "./charts.js";
import { $, h, render } from "./dom.js";
import * as views from "./views.js";

const ROLES = ["read", "write", "admin", "operator"];
const RETRY_MS = 1000;
const NOTICE_MS = 10_000;
const LONG_LIST = { max_results: 1000, max_tokens: 1_000_000 };

const overview = {};
let role, stream, noticeTimer;

const may = (needed) => ROLES.indexOf(role) >= ROLES.indexOf(needed);

/** Each loads what it shows beyond the live overview. */
const pages = {
  overview() {},
  search() {},
  watches: async () => render($("#watch-list"), views.watches(await tool("list_watches", LONG_LIST), may)),
  keys: async () => render($("#key-list"), views.keys(await request("GET", "v1/keys"))),
};

/** By `data-action`. A button passes its dataset, and a form its fields and the button that sent it. */
const actions = {
  async signIn({ key }) {
    // A secure context is HTTPS, or this machine.
    if (!isSecureContext && !confirm("This page is plain HTTP, so others could read the key. Send it anyway?")) return;
    sessionStorage.secret = key.trim();
    await start();
    $("#sign-in").reset();
  },
  signOut() {
    sessionStorage.clear();
    location.reload();
  },
  switchTheme() {
    const theme = localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    document.documentElement.dataset.theme = localStorage.theme = theme === "dark" ? "light" : "dark";
  },
  async index({ targets }) {
    const lines = targets.split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim()).filter(Boolean);
    const folders = lines.filter((line) => /^[/~]/.test(line));
    const owners = lines.filter((line) => line.endsWith("/*") && !folders.includes(line));
    const urls = lines.filter((line) => !folders.includes(line) && !owners.includes(line));
    const submit = (type, args) => request("POST", "v1/jobs", { type, ...args });
    await Promise.all([
      ...folders.map((path) => submit("index_folder", { path })),
      ...owners.map((owner) => submit("index_repos", { owner })),
      urls.length === 1 && submit("index_repo", { url: urls[0] }),
      urls.length > 1 && submit("index_repos", { urls }),
    ]);
    $("#targets").value = "";
  },
  cancel: ({ id }) => request("DELETE", `v1/jobs/${id}`),
  retry: ({ id }) => request("POST", `v1/jobs/${id}/retry`),
  remove: ({ repo }) => confirm(`Remove the index of ${repo}?`) && tool("remove_repo", { repo }),
  showProcesses: () => showDialog("Worker processes", views.processes(overview)),
  showFailures({ id }) {
    const { failed } = overview.jobs.find((job) => job.job_id === id).result;
    showDialog("Failed repositories", views.notes(Object.entries(failed).sort(), "Repository"));
  },
  async showSkipped({ repo }) {
    const [index] = (await tool("health", { repo, ...LONG_LIST })).sections.indexes.repos;
    const entries = [...index.parse_errors, ...index.skipped].map(({ path, reason }) => [path, reason]);
    const total = index.parse_errors_total + index.skipped_total;
    showDialog(`Skipped files and parse errors in ${repo}`, views.notes(entries, "File", total));
  },
  async search({ query, repo }) {
    render($("#search-results"), views.symbols(await tool("search_symbols", { query, repo, max_results: 50 }), repo));
  },
  async showSource({ repo, symbol: symbol_id }) {
    const { symbol } = await tool("get_symbol", { repo, symbol_id, max_tokens: LONG_LIST.max_tokens });
    showDialog(`${symbol.path}:${symbol.start_line}`, h("pre", symbol.source));
  },
  watch: ({ path }) => tool("watch_folder", { path, wait: false }).then(pages.watches),
  unwatch: ({ repo }) => tool("unwatch_folder", { path: repo }).then(pages.watches),
  async grant({ name, role, repos, days }, sender) {
    const grant = { name, role, repos: repos.trim().split(/\s*,\s*/), expires_in_days: Number(days) || null };
    if (sender.value === "key") {
      showDialog("The new key, shown this once", h("pre", (await request("POST", "v1/keys", grant)).key));
    } else {
      const { code } = await request("POST", "v1/join-codes", grant);
      showDialog("Good once, within a day", h("pre", `symhive connect ${new URL(".", location)} ${code}`));
    }
    await pages.keys();
  },
  revoke: ({ id, name }) => confirm(`Revoke ${name}?`) && request("DELETE", `v1/keys/${id}`).then(pages.keys),
};

function showDialog(title, content) {
  render($("#dialog-title"), title);
  render($("#dialog-body"), content);
  $("dialog").showModal();
}

function notify(message) {
  $("#notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("#notice").textContent = ""), NOTICE_MS);
}

async function attempt(work) {
  try {
    await work();
  } catch (error) {
    notify(error.message);
    if (error.code === "unauthorized") {
      sessionStorage.clear();
      await start();
    }
  }
}

async function showPage() {
  const wanted = location.hash.slice(1);
  const page = !role ? "sign-in" : Object.hasOwn(pages, wanted) ? wanted : "overview";
  for (const each of document.querySelectorAll("[data-page]")) each.hidden = each.id !== page;
  for (const each of document.querySelectorAll("[data-needs]")) each.hidden = !may(each.dataset.needs);
  for (const link of $("nav").children) link.ariaCurrent = link.hash === `#${page}` ? "page" : null;
  if (page === "sign-in" || page === "search") $(`#${page} input`).focus();
  await pages[page]?.();
}

async function follow() {
  stream?.abort();
  const { signal } = (stream = new AbortController());
  const showState = (state) => render($("#connection"), h(`span.badge.${state}`, state));
  while (role && !signal.aborted) {
    try {
      const query = new URLSearchParams({ filter: $("#filter").value });
      for await (const changes of events(`v1/overview/events?${query}`, signal)) {
        record(Object.assign(overview, changes));
        showState("live");
        render($("#charts"), charts());
        for (const name of ["totals", "workers", "jobs", "repos"]) render($(`#${name}`), views[name](overview, may));
        if (!$("#watches").hidden) await pages.watches();
      }
    } catch (error) {
      if (error.code === "unauthorized") throw error;
      if (signal.aborted) return;
    }
    showState("reconnecting");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function start() {
  const key = sessionStorage.secret && (await request("GET", "v1/keys/me"));
  role = key?.role === "admin" && key.repos.includes("*") ? "operator" : key?.role;
  attempt(follow);
  await showPage();
}

function act(name, ...args) {
  notify("");
  attempt(() => actions[name](...args));
}

addEventListener("click", ({ target }) => {
  const data = target.closest("button[data-action]")?.dataset;
  if (data) act(data.action, data);
});
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.action) return;
  event.preventDefault();
  act(form.dataset.action, Object.fromEntries(new FormData(form)), submitter);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  location.hash = "search";
  attempt(showPage);
});
addEventListener("hashchange", () => attempt(showPage));
$("#filter").addEventListener("input", () => attempt(follow));

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
attempt(start);
