// Three small diagrams. Each is bounded, and says what it leaves out.

import { count, counted, facts } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { Confidence, FileLink, nameOf, pathOf, Via } from "../../lib/places.js";
import { RepoChoice } from "../../lib/repo-choice.js";
import { go, link } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Card, Empty, Field, Form, Rows, Table, Tabs } from "../../lib/widgets.js";
import { Graph } from "./graph.js";

const NEIGHBOURS = 8; // on each side of a symbol
const FLOWS = 24;

const KINDS = { symbol: Around, path: Path, services: Services };
const TITLES = { symbol: "Around a symbol", path: "Along a path", services: "Between services" };

export function Diagram({ params }) {
  const { repo } = params;
  if (!repo) return html`<${RepoChoice} screen="diagram" params=${params} />`;
  const of = Object.hasOwn(KINDS, params.of) ? params.of : "services";
  const symbol = params.symbol ?? params.from;
  const linkTo = (of) => link("diagram", { repo, of, [of === "path" ? "from" : "symbol"]: symbol });
  const back = html`<span class="actions"><a href=${link("code", { repo, symbol })}>Back to the code</a></span>`;
  return html`
    <${Card} title="Diagrams of ${repo}" aside=${back}>
      <${Tabs} label="Kind of diagram" tabs=${TITLES} current=${of} linkTo=${linkTo} />
      <${KINDS[of]} ...${params} />
    <//>`;
}

const Question = ({ repo, of, children }) => html`
  <${Form} class="fields" does=${(api, fields) => go("diagram", { repo, of, ...fields })}>
    ${children}<button class="primary">Draw</button>
  <//>`;

const symbolNode = (id, href) => ({ id, title: nameOf(id), note: pathOf(id), href });
const fileNode = (repo, path, line) => ({
  id: path,
  title: path.split("/").at(-1),
  note: path,
  href: link("code", { repo, path, line }),
});

function Around({ repo, symbol: symbol_id }) {
  const found = useAnswer(
    async (api) => {
      if (!symbol_id) return;
      const about = { repo, symbol_id };
      const [context, calls] = await Promise.all([
        api.tool("get_symbol_context", { ...about, sections: ["callees"] }),
        api.tool("get_callers", { ...about, max_results: 10_000 }),
      ]);
      return { ...calls, symbol: context.symbol, callees: context.callees, totalCallees: context.totals.callees };
    },
    [repo, symbol_id],
  );

  function drawing({ symbol, callers, callees, totalCallees, unsure, leftovers }) {
    const doubtful = unsure - (leftovers.counts?.mention ?? 0);
    const codeLink = (tab) => link("code", { repo, symbol: symbol.id, tab });
    const neighbour = (id) => symbolNode(id, link("diagram", { repo, of: "symbol", symbol: id }));
    const [nodes, edges] = [[{ ...symbolNode(symbol.id, codeLink()), kind: "main" }], []];
    function join(node, isCaller, label, isUnsure) {
      if (node.id !== symbol.id) nodes.push(node);
      edges.push({ from: isCaller ? node.id : symbol.id, to: isCaller ? symbol.id : node.id, label, isUnsure });
    }
    const groups = [...Map.groupBy(callers, (site) => site.from_symbol ?? site.path).values()];
    for (const sites of groups.slice(0, NEIGHBOURS)) {
      const [{ from_symbol, path, line, via }] = sites;
      join(
        from_symbol ? neighbour(from_symbol) : fileNode(repo, path, line),
        true,
        via,
        sites.every((site) => site.confidence !== "high"),
      );
    }
    for (const row of callees.slice(0, NEIGHBOURS)) join(neighbour(row.id), false, row.via, row.confidence !== "high");
    const rest = (total, tab) => ({
      id: tab,
      title: `${count(total - NEIGHBOURS)} more`,
      href: codeLink(tab),
      kind: "rest",
    });
    if (groups.length > NEIGHBOURS) join(rest(groups.length, "callers"), true);
    if (totalCallees > NEIGHBOURS) join(rest(totalCallees, "uses"), false);
    return html`
      <${Graph} label="Callers and callees of ${symbol.name}" nodes=${nodes} edges=${edges} />
      ${doubtful > 0 && html`<p class="note">Not drawn: ${counted(doubtful, "line")} that may call it.</p>`}`;
  }
  return html`
    <${Question} repo=${repo} of="symbol">
      <label class="wide">Symbol <${Field} name="symbol" shows=${symbol_id} required /></label>
    <//>
    ${symbol_id && html`<${Answer} of=${found}>${drawing}<//>`}`;
}

function Path({ repo, from, to }) {
  const focus = `${from} to ${to || "the database"}`;
  const found = useAnswer(
    async (api) => from && (await api.tool("get_context", { repo, focus, max_tokens: 4000 })).flow,
    [repo, focus],
  );

  function drawing(flow) {
    if (!flow)
      return html`<${Empty}>Its ends were not recognised. Give a symbol's name, or a request such as POST /orders.<//>`;
    if (!flow.hops.length) return html`<${Empty}>No path was found from ${flow.start} to ${flow.end}.<//>`;
    const node = (id) => symbolNode(id, link("code", { repo, symbol: id }));
    const ends = flow.hops.map((hop) => [
      hop.from_symbol ? node(hop.from_symbol) : fileNode(repo, hop.path, hop.line),
      hop.to_symbol ? node(hop.to_symbol) : { id: "storage", title: "storage", kind: "rest" },
    ]);
    const labelOf = ({ via, how }) => via ?? (["call", "storage"].includes(how) ? "" : how);
    const edges = flow.hops.map((hop, index) => ({
      from: ends[index][0].id,
      to: ends[index][1].id,
      label: labelOf(hop),
      isUnsure: hop.confidence !== "high",
    }));
    const step = (hop) => html`
      <li>
        <div class="marks">
          <${FileLink} repo=${repo} path=${hop.path} line=${hop.line} />
          <${Via} via=${hop.via} /><${Confidence} of=${hop.confidence} />
        </div>
        <code class="excerpt">${hop.text}</code>
      </li>`;
    return html`
      <${Graph} label="The path from ${flow.start} to ${flow.end}" nodes=${ends.flat()} edges=${edges} direction="TB" />
      <${Rows} rows=${flow.hops} item=${step} />`;
  }
  return html`
    <${Question} repo=${repo} of="path">
      <label class="wide">
        From <${Field} name="from" shows=${from} placeholder="A symbol, or POST /orders" required />
      </label>
      <label class="wide">To <${Field} name="to" shows=${to} placeholder="A symbol, or empty for storage" /></label>
    <//>
    ${from && html`<${Answer} of=${found} loading="Looking for a path…">${drawing}<//>`}`;
}

function Services({ repo }) {
  const found = useAnswer((api) => api.tool("get_architecture_map", { repo, max_results: 1 }), [repo]);
  const titleOf = (service) => (service === "." ? repo : service);
  const columns = {
    From: (flow) => html`<b>${titleOf(flow.source)}</b>`,
    To: (flow) => titleOf(flow.target),
    Via: (flow) => flow.via,
    "Calls#": (flow) => count(flow.calls),
    "Such as": (flow) => html`<div><code>${flow.names.join(", ")}</code></div>`,
  };
  function drawing({ services, flows }) {
    if (!flows.length)
      return html`<${Empty}>No request, RPC, task or event was found between services of this repository.<//>`;
    const drawn = flows.toSorted((a, b) => b.calls - a.calls).slice(0, FLOWS);
    const node = (id) => ({
      id,
      title: titleOf(id),
      note: services.find((each) => each.service === id)?.language,
      href: link("code", { repo, path: id !== "." && `${id}/` }),
    });
    const edges = drawn.map(({ source, target, via, calls }) => ({
      from: source,
      to: target,
      label: `${via}×${count(calls)}`,
    }));
    return html`
      <${Graph} label="The services of ${repo}" nodes=${drawn.flatMap((flow) => [node(flow.source), node(flow.target)])}
        edges=${edges} />
      ${flows.length > FLOWS && html`<p class="note">Only the ${FLOWS} busiest connections are drawn.</p>`}
      <${Table} rows=${flows} idOf=${(flow) => facts(flow.source, flow.target, flow.via)} columns=${columns} />`;
  }
  return html`<${Answer} of=${found}>${drawing}<//>`;
}
