// One board: what the agent is doing, its questions, and the button that sends all the answers.

import { ago, facts, timeLeft } from "../../lib/format.js";
import { html, useLayoutEffect, useState } from "../../lib/html.js";
import { useAnswer, useSession } from "../../lib/session.js";
import { Answer, Badge, Card, Form } from "../../lib/widgets.js";
import { Evidence } from "./evidence.js";
import { Markdown } from "./markdown.js";
import { BLANK, GivenReply, replyOf, ReplyFields } from "./reply.js";

export const State = ({ board }) =>
  board.answered_by ? html`<${Badge} state="done">answered<//>` : html`<${Badge} state="running">waiting<//>`;

export function Board({ id }) {
  const path = `v1/boards/${encodeURIComponent(id)}`;
  const answer = useAnswer((api) => api.get(path), [], { refreshes: true });
  const board = answer.data;
  if (!board) return html`<${Answer} of=${answer} />`;
  return html`
    <${Card} title="An agent asks" aside=${html`<${State} board=${board} />`}>
      <${Markdown} tree=${board.context} />
      <p class="muted">
        ${facts(board.asker, board.repo, ago(board.created_at))}${" · "}
        ${board.answered_by ? `answered by ${board.answered_by}` : `expires in ${timeLeft(board.expires_at)}`}
      </p>
    <//>
    <${Questions} board=${board} path=${path} onSent=${answer.reload} />`;
}

/** Drafts outlast a reload and a look at the code. Signing out clears them. */
function useDrafts({ id, questions }) {
  const name = `board:${id}`;
  const [drafts, setDrafts] = useState(() => JSON.parse(sessionStorage.getItem(name)) ?? questions.map(() => BLANK));
  useLayoutEffect(() => sessionStorage.setItem(name, JSON.stringify(drafts)), [drafts]);
  return [drafts, setDrafts];
}

function Questions({ board, path, onSent }) {
  const { may } = useSession();
  const [drafts, setDrafts] = useDrafts(board);
  const [receipt, setReceipt] = useState(null);
  const isOpen = !board.answered_by && may("write");
  const replies = drafts.map((draft, index) => replyOf(draft, board.questions[index]));
  const decided = [...replies.keys()].filter((index) => replies[index].action !== "skipped");

  async function send(api) {
    if (!decided.length && !confirm("Skip every question?")) return;
    const remember = decided.filter((index) => drafts[index].remember);
    await api.request("POST", `${path}/answer`, { replies, remember }).then(setReceipt).finally(onSent);
  }
  function question(asked, index) {
    const change = (fields) => setDrafts((all) => all.with(index, { ...all[index], ...fields }));
    return html`
      <${Card} title="Question ${index + 1}">
        <div class="question">
          <div class="column">
            <${Markdown} tree=${asked.question} />
            ${isOpen
              ? html`<${ReplyFields} asked=${asked} draft=${drafts[index]} change=${change} mayRemember=${board.repo} />`
              : html`<${GivenReply} asked=${asked} reply=${board.replies[index]} />`}
          </div>
          ${board.repo && html`<${Evidence} repo=${board.repo} path="${path}/evidence/${index}" />`}
        </div>
      <//>`;
  }
  const progress = `${decided.length} of ${replies.length} answered.${decided.length < replies.length ? " The rest are skipped." : ""}`;
  return html`
    <${Form} class="column" does=${send}>
      ${board.questions.map(question)}
      ${isOpen && html`<div class="sending"><button class="primary">Send answers</button><span class="muted">${progress}</span></div>`}
      ${!board.answered_by && !isOpen && html`<p class="note">Answering needs a key with the write role.</p>`}
      <div class="column" role="status">
        ${receipt && html`<p class="note">Sent to the agent.${receipt.memories.length > 0 && ` Kept as memories: ${receipt.memories.length}.`}</p>`}
        ${receipt?.faults.map((fault) => html`<p class="error">${fault}</p>`)}
      </div>
    <//>`;
}
