import { html, useLayoutEffect, useRef } from "../lib/html.js";

export function SignIn({ signIn, notify }) {
  const box = useRef(null);
  useLayoutEffect(() => box.current.focus(), []);

  function send(event) {
    event.preventDefault();
    const secret = box.current.value.trim();
    if (!/^[ -~]+$/.test(secret)) return notify("That is no key: a key has only ASCII letters, digits and signs.");
    // A secure context is HTTPS, or this machine.
    if (isSecureContext || confirm("This page is plain HTTP, so others could read the key. Send it anyway?")) signIn(secret);
  }
  return html`
    <form id="sign-in" class="card" onSubmit=${send}>
      <h2>Sign in</h2>
      <label>Key <input ref=${box} type="password" autocomplete="current-password" required /></label>
      <p class="muted">
        The admin key is <code>SYMHIVE_ADMIN_KEY</code>, or else <code>admin.key</code> in the server's data folder. This
        tab keeps a key until you close it.
      </p>
      <button class="primary">Sign in</button>
    </form>`;
}
