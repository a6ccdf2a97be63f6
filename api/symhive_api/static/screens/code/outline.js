import { html, useState } from "../../lib/html.js";
import { nameOf } from "../../lib/places.js";
import { link } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Empty } from "../../lib/widgets.js";

const SHOWN = 400;

export const PanelTitle = ({ closeTo, children }) => html`
  <div class="heading">
    <h2>${children}</h2>
    <span class="actions"><a href=${link("code", closeTo)}>Close</a></span>
  </div>`;

export function Outline({ repo, path }) {
  const outline = useAnswer(
    (api) => api.tool("get_file_outline", { repo, file_path: path, max_results: 10_000 }),
    [path],
  );
  const [filter, setFilter] = useState("");

  const item = ({ id, name, kind }) => html`
    <li class=${nameOf(id) === name ? null : "member"}>
      <a href=${link("code", { repo, symbol: id })} title=${nameOf(id)}>${name} <span class="muted">${kind}</span></a>
    </li>`;
  function list({ symbols }) {
    const found = symbols.filter(({ id }) => nameOf(id).toLowerCase().includes(filter.trim().toLowerCase()));
    return html`
      <ul class="tree">${found.slice(0, SHOWN).map(item)}</ul>
      ${!found.length && html`<${Empty}>No symbol to show.<//>`}
      ${found.length > SHOWN && html`<${Empty}>${found.length - SHOWN} more. Filter by name to see them.<//>`}`;
  }
  return html`
    <div class="heading">
      <h2>Outline</h2>
      <input type="search" placeholder="Filter by name" aria-label="Filter the outline"
        onInput=${({ target }) => setFilter(target.value)} />
    </div>
    <${Answer} of=${outline}>${list}<//>`;
}
