// A worker, so that a long or awkward file never freezes the page. It is sent `{ path, text }`, and answers with each
// line as a list of `[text, class]`. No markup leaves here.

import dart from "../../vendor/highlight/dart.js";
import dockerfile from "../../vendor/highlight/dockerfile.js";
import elixir from "../../vendor/highlight/elixir.js";
import groovy from "../../vendor/highlight/groovy.js";
import hljs from "../../vendor/highlight/highlight.js";
import protobuf from "../../vendor/highlight/protobuf.js";
import scala from "../../vendor/highlight/scala.js";

const ENDINGS = {
  xml: ["vue", "svelte", "astro", "htm"],
  python: ["pyi"],
  groovy: ["gradle"],
  ruby: ["rake", "gemfile"],
};
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

for (const each of Object.entries({ dart, dockerfile, elixir, groovy, protobuf, scala }))
  hljs.registerLanguage(...each);
for (const [languageName, endings] of Object.entries(ENDINGS)) hljs.registerAliases(endings, { languageName });

/** The library writes only escaped text and nested spans. */
function linesOf(markup) {
  const [lines, open] = [[[]], []];
  for (const [part, opened] of markup.matchAll(/<span class="(?:hljs-)?([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (opened !== undefined) open.push(opened.split(" ")[0]);
    else if (part === "</span>") open.pop();
    else if (part === "\n") lines.push([]);
    else lines.at(-1).push([part.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]), open.at(-1)]);
  }
  return lines;
}

onmessage = ({ data: { path, text } }) => {
  const language = path.split(/[./]/).at(-1);
  postMessage(hljs.getLanguage(language) ? linesOf(hljs.highlight(text, { language }).value) : []);
};
