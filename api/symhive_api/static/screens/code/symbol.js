// What is known of one symbol, a tab for each question.

import { html } from "../../lib/html.js";
import { nameOf } from "../../lib/places.js";
import { link } from "../../lib/router.js";
import { Answer, Tabs } from "../../lib/widgets.js";
import { PanelTitle } from "./outline.js";
import { History, Memories } from "./past.js";
import { Callers, Links, References, Tests, Uses } from "./uses.js";

const TABS = {
  callers: Callers,
  references: References,
  uses: Uses,
  links: Links,
  tests: Tests,
  history: History,
  memories: Memories,
};
const TITLES = Object.fromEntries(Object.entries(TABS).map(([name, Tab]) => [name, Tab.name]));
const CALLED = ["function", "method", "macro", "route"];

export function SymbolPanel({ found, params, path }) {
  const { repo } = params;
  function details({ symbol }) {
    const tab = Object.hasOwn(TABS, params.tab) ? params.tab : CALLED.includes(symbol.kind) ? "callers" : "references";
    return html`
      <div class="marks muted">
        ${symbol.kind}
        <a href=${link("code", { repo, symbol: symbol.id, tab: params.tab })}>${symbol.path}:${symbol.line}</a>
        <a href=${link("diagram", { repo, of: "symbol", symbol: symbol.id })}>Diagram</a>
      </div>
      <code class="excerpt" title=${symbol.signature}>${symbol.signature}</code>
      <${Tabs} label="About the symbol" tabs=${TITLES} current=${tab}
        linkTo=${(tab) => link("code", { ...params, tab, offset: 0, unsure: 0 })} />
      <${TABS[tab]} key=${symbol.id} params=${params} about=${{ repo, symbol_id: symbol.id }} />`;
  }
  const id = found.data?.symbol.id;
  return html`
    <${PanelTitle} closeTo=${{ repo, path, line: params.line ?? found.data?.symbol.line }}>
      ${id ? nameOf(id) : "Symbol"}
    <//>
    <${Answer} of=${found}>${details}<//>`;
}
