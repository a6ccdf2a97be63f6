// The list of decision boards, or the one that the URL names.

import { ago, counted, timeLeft } from "../../lib/format.js";
import { html } from "../../lib/html.js";
import { link } from "../../lib/router.js";
import { useAnswer } from "../../lib/session.js";
import { Answer, Card, Table } from "../../lib/widgets.js";
import { Board, State } from "./board.js";

const COLUMNS = {
  About: ({ id, title }) => html`<a href=${link("decisions", { board: id })}>${title}</a>`,
  State: (board) => html`<${State} board=${board} />`,
  Repository: ({ repo }) => repo,
  Asks: ({ count }) => counted(count, "question"),
  From: ({ asker, created_at }) => `${asker}, ${ago(created_at)}`,
  "Expires in#": ({ expires_at }) => timeLeft(expires_at),
};

export const Decisions = ({ params }) => (params.board ? html`<${Board} key=${params.board} id=${params.board} />` : html`<${Boards} />`);

function Boards() {
  const answer = useAnswer((api) => api.get("v1/boards"), [], { refreshes: true });
  const empty = "No agent has asked anything. Questions from decision_board appear here, and agents wait while this page is open.";
  return html`
    <${Card} title="Decision boards">
      <${Answer} of=${answer}>
        ${({ boards }) => html`<${Table} rows=${boards} idOf=${(row) => row.id} columns=${COLUMNS} empty=${empty} />`}
      <//>
    <//>`;
}
