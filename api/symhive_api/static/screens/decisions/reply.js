// The reply to one question, while it is written and after it was sent.

import { html, useId } from "../../lib/html.js";
import { Badge } from "../../lib/widgets.js";

/** `picked` is the index of a choice, or "confirm", "words" or "skip". */
export const BLANK = { picked: "words", text: "", remember: false };

export function replyOf({ picked, text }, asked) {
  if (picked === "confirm") return { action: "confirmed", text };
  if (picked === "skip" || (picked === "words" && !text.trim())) return { action: "skipped", text };
  return { action: "answered", choice: asked.choices[picked] ?? "", text };
}

export function ReplyFields({ asked, draft, change, mayRemember }) {
  const group = useId();
  const option = (picked, label) => html`
    <label class="option">
      <input type="radio" name=${group} checked=${draft.picked === picked} onChange=${() => change({ picked })} />${label}
    </label>`;
  return html`
    <div class="options" role="radiogroup" aria-label="Reply">
      ${asked.proposal && option("confirm", `Confirm: ${asked.proposal}`)}
      ${asked.choices.map((choice, index) => option(index, choice))}
      ${!asked.proposal && !asked.choices.length && option("confirm", "Confirm")}
      ${option("words", "In my own words")} ${option("skip", "Skip")}
    </div>
    <label class="words">
      ${draft.picked === "words" ? "Answer" : "Note, if any"}
      <textarea rows="3" maxlength="4000" value=${draft.text} onInput=${({ target }) => change({ text: target.value })} />
    </label>
    ${mayRemember &&
    html`
      <label>
        <input type="checkbox" checked=${draft.remember} disabled=${draft.picked === "skip"}
          onChange=${({ target }) => change({ remember: target.checked })} />Keep as a memory for the team
      </label>`}`;
}

export function GivenReply({ asked, reply }) {
  if (!reply) return asked.choices.length > 0 && html`<ul>${asked.choices.map((choice) => html`<li>${choice}</li>`)}</ul>`;
  return html`
    <p><${Badge} state=${reply.action === "skipped" ? "" : "done"}>${reply.action}<//> ${reply.action === "confirmed" ? asked.proposal : reply.choice}</p>
    ${reply.text && html`<p class="written">${reply.text}</p>`}`;
}
