import { Api } from "../lib/api.js";
import { html, useLayoutEffect, useRef } from "../lib/html.js";
import { replace, useRoute } from "../lib/router.js";
import { useTask } from "../lib/session.js";

// A secure context is HTTPS, or this machine.
const maySend = () =>
  isSecureContext || confirm("This page is plain HTTP, so others could read the key. Send it anyway?");

/** Signs in with the link that `symhive up` prints, whose code is exchanged for a key. */
export function useSignInLink(signIn, notify) {
  const { name, params } = useRoute();
  const code = name === "sign-in" && params.code;
  useTask(async () => {
    if (!code) return;
    replace("overview"); // so that the code stays out of the history
    if (!maySend()) return;
    try {
      signIn((await new Api("", () => {}).request("POST", "v1/join", { code })).key);
    } catch (error) {
      notify(
        error.code === "unauthorized"
          ? "That link was used, or has expired. `symhive keys link` prints a new one."
          : error.message,
      );
    }
  }, [code]);
}

export function SignIn({ signIn, notify }) {
  const box = useRef(null);
  useLayoutEffect(() => box.current.focus(), []);

  function send(event) {
    event.preventDefault();
    const secret = box.current.value.trim();
    if (!/^[ -~]+$/.test(secret)) return notify("That is no key: a key has only ASCII letters, digits and signs.");
    if (maySend()) signIn(secret);
  }
  return html`
    <form id="sign-in" class="card" onSubmit=${send}>
      <h2>Sign in</h2>
      <label>Key <input ref=${box} type="password" autocomplete="current-password" required /></label>
      <p class="muted">
        The admin key is <code>SYMHIVE_ADMIN_KEY</code>, or else <code>admin.key</code> in the server's data
        folder. This tab keeps a key until you close it.
      </p>
      <p class="muted">On the server, <code>symhive keys link</code> prints a link that signs in without one.</p>
      <button class="primary">Sign in</button>
    </form>`;
}
