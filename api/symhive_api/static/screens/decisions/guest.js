// A board that the user's own client opened. The pass in its URL stands in for signing in, for this board alone.

import { Api } from "../../lib/api.js";
import { html, useMemo } from "../../lib/html.js";
import { useRoute } from "../../lib/router.js";
import { Session } from "../../lib/session.js";
import { Board } from "./board.js";

/** The board that the URL has a pass for, or `children` if it has none. */
export function BoardByPass({ notify, children }) {
  const { name, params } = useRoute();
  const { board, pass } = params;
  // Only a key that may write can make a pass.
  const session = useMemo(() => ({ api: new Api(pass, () => {}), notify, may: () => true }), [pass]);
  if (name !== "decisions" || !board || !pass) return children;
  return html`
    <main class="decisions-screen" aria-label="Decisions">
      <${Session.Provider} value=${session}><${Board} key=${pass} id=${board} /><//>
    </main>`;
}
