// A click on a name. It leads to a definition only where that is proven. Anything less is said, with the candidates.

import { count } from "../../lib/format.js";
import { html, useState } from "../../lib/html.js";
import { FileLink, LibraryCalls, SymbolList } from "../../lib/places.js";
import { go, link, numberIn } from "../../lib/router.js";
import { useAnswer, useSession, useTask } from "../../lib/session.js";
import { Answer, Rows } from "../../lib/widgets.js";
import { PanelTitle } from "./outline.js";

const VERDICTS = {
  definition: "It is defined here.",
  certain: "It means:",
  likely: "Unsure. It probably means:",
  local: "It is a local variable or a parameter.",
  module: "It names a module, which leads to:",
  outside: "It seems to be built in, or to come from a library.",
  text: "Unsure. It stands in a comment, a string or a file that is not code.",
  unknown: "Unsure. The index cannot tell what it means here.",
};

const explain = (api, pointed) => api.request("POST", "v1/code/name", pointed);

/** `[follow, isBusy]`, where `follow({ line, word, earlier })` goes to what that word means. A later click wins. */
export function useFollowing(params, path) {
  const { api, notify } = useSession();
  const [clicked, setClicked] = useState();
  useTask(
    async (signal) => {
      if (clicked?.from !== params) return; // the user has gone elsewhere meanwhile
      const here = { repo: params.repo, path, ...clicked.place };
      try {
        const meant = await explain(api.until(signal), here);
        // Back then returns to the line that was clicked.
        history.replaceState(
          null,
          "",
          link("code", { repo: here.repo, path, line: here.line, symbol: params.symbol, tab: params.tab }),
        );
        go("code", destination(meant, here));
      } catch (error) {
        if (!signal.aborted) notify(error.message);
      }
      if (!signal.aborted) setClicked();
    },
    [clicked, params],
  );
  return [(place) => setClicked({ place, from: params }), clicked?.from === params];
}

function destination({ verdict, targets }, here) {
  const isProven = ["definition", "certain"].includes(verdict) && targets.length === 1;
  return isProven ? { repo: here.repo, symbol: targets[0].id } : here;
}

export function NamePanel({ repo, path, line, word, earlier }) {
  const pointed = { repo, path, line: numberIn(line), word, earlier: numberIn(earlier) };
  const meant = useAnswer((api) => explain(api, pointed), [pointed]);
  const symbols = (rows) => html`<${SymbolList} repo=${repo} rows=${rows} />`;
  const explanation = ({ name, verdict, targets, paths, bound_on, links, namesakes, total_namesakes }) => html`
    <p>${VERDICTS[verdict]}</p>
    ${symbols(targets)}
    <${Rows} rows=${paths} item=${(each) => html`<li><${FileLink} repo=${repo} path=${each} /></li>`} />
    ${bound_on > 0 && html`<a href=${link("code", { repo, path, line: bound_on })}>First bound on line ${bound_on}</a>`}
    ${["outside", "unknown"].includes(verdict) && html`<${InLibraries} ...${pointed} />`}
    ${links.length > 0 && html`<h3>This line reaches</h3>${symbols(links)}`}
    ${
      namesakes.length > 0 &&
      html`<h3>Definitions that only share the name (${count(total_namesakes)})</h3>${symbols(namesakes)}`
    }
    <a href=${link("search", { in: "text", query: name, repo, exact_case: 1 })}>Search the text for ${name}</a>`;
  return html`
    <${PanelTitle} closeTo=${{ repo, path, line }}>${meant.data?.name ?? word}<//>
    <${Answer} of=${meant}>${explanation}<//>`;
}

function InLibraries({ repo, path, line, word }) {
  const used = useAnswer((api) => api.tool("get_dependencies", { repo, file_path: path, max_results: 10_000 }));
  const rows = used.data?.outside.filter((row) => row.lines.includes(line) && row.name.split(/\W/).at(-1) === word);
  return html`<${LibraryCalls} title="On this line, a call of that name leads to" repo=${repo} rows=${rows ?? []} />`;
}
