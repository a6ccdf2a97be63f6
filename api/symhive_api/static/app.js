// Who is signed in. The key lives in this tab alone, and all that it was shown goes when it does.

import { Api } from "./lib/api.js";
import { html, render, useMemo, useState } from "./lib/html.js";
import { ignoreDoubleClicks, keepFocus } from "./lib/input.js";
import { hasRole, pause, Session, useTask } from "./lib/session.js";
import { Loading } from "./lib/widgets.js";
import { BoardByPass } from "./screens/decisions/guest.js";
import { SignIn, useSignInLink } from "./screens/sign-in.js";
import { Header, Workspace } from "./shell.js";

const RETRY_MS = 1000;
const NOTICE_MS = 10_000;

function App() {
  const [secret, setSecret] = useState(sessionStorage.secret);
  const [notice, notify] = useState("");
  useTask((signal) => pause(NOTICE_MS).then(() => signal.aborted || notify("")), [notice]);

  function signIn(typed) {
    notify("");
    setSecret((sessionStorage.secret = typed));
  }
  function signOut(reason = "") {
    sessionStorage.clear();
    setSecret(undefined);
    notify(reason);
  }
  useSignInLink(signIn, notify);
  const signedOut = html`
    <${Header} />
    <${BoardByPass} notify=${notify}><main><${SignIn} signIn=${signIn} notify=${notify} /></main><//>`;
  return html`
    ${secret ? html`<${SignedIn} key=${secret} secret=${secret} notify=${notify} signOut=${signOut} />` : signedOut}
    <div id="notice" role="alert">${notice}</div>`;
}

function SignedIn({ secret, notify, signOut }) {
  const api = useMemo(() => new Api(secret, signOut), []);
  const [{ key, error }, setOutcome] = useState({});
  useTask(async (signal) => {
    while (!signal.aborted) {
      try {
        return setOutcome({ key: await api.until(signal).get("v1/keys/me") });
      } catch (error) {
        setOutcome({ error });
        await pause(RETRY_MS);
      }
    }
  }, []);
  const session = useMemo(() => ({ api, key, notify, may: (role) => hasRole(key, role) }), [key]);
  if (key) return html`<${Session.Provider} value=${session}><${Workspace} signOut=${signOut} /><//>`;
  return html`
    <${Header} signOut=${signOut} />
    <main><${Loading}>${error ? `${error.message} Trying again…` : "Connecting…"}<//></main>`;
}

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
keepFocus();
ignoreDoubleClicks();
render(html`<${App} />`, document.body);
