// What surrounds every screen, and the choice of the screen.

import { html, useLayoutEffect, useMemo, useRef } from "./lib/html.js";
import { focus } from "./lib/input.js";
import { Live, useOverview } from "./lib/live.js";
import { go, link, replace, useRoute } from "./lib/router.js";
import { useSession, useTask } from "./lib/session.js";
import { Badge } from "./lib/widgets.js";
import { SCREENS } from "./screens/index.js";

function switchTheme() {
  const theme = localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.dataset.theme = localStorage.theme = theme === "dark" ? "light" : "dark";
}

export const Header = ({ signOut, children }) => html`
  <header>
    <h1><img src="static/icon.svg" alt="" width="26" height="26" />symhive</h1>
    ${children}
    <button class="quiet" aria-label="Switch theme" onClick=${switchTheme}>Theme</button>
    ${signOut && html`<button class="quiet" onClick=${() => signOut()}>Sign out</button>`}
  </header>`;

export function Workspace({ signOut }) {
  const { may } = useSession();
  const route = useRoute();
  const mayOpen = (name) => SCREENS.has(name) && may(SCREENS.get(name).needs ?? "read");
  const { name, params } = mayOpen(route.name) ? route : { name: "overview", params: {} };
  const { title, Screen, under = name } = SCREENS.get(name);
  const live = useOverview((name === "overview" && params.filter) || "");
  const main = useRef(null);

  useLayoutEffect(() => {
    if (route.name && route.name !== name) replace(name);
    document.title = [params.path, params.repo, title, "symhive"].filter(Boolean).join(" · ");
    return () => (document.title = "symhive");
  }, [route]);
  useLayoutEffect(() => focus(main.current.querySelector("[autofocus]") ?? main.current), [name]);
  useTask((signal) => addEventListener("keydown", (event) => searchOnSlash(event, params.repo), { signal }), [route]);

  // The same node each time, so that a live event redraws only the screens that show it.
  const screen = useMemo(() => html`<${Screen} key=${name} params=${params} />`, [route]);
  const entries = [...SCREENS].filter(([each, { under }]) => !under && mayOpen(each));
  const entry = ([each, { title }]) =>
    html`<a href=${link(each)} aria-current=${each === under ? "page" : null}>${title}</a>`;
  return html`
    <${Header} signOut=${signOut}>
      <nav aria-label="Pages">${entries.map(entry)}</nav>
      <span role="status"><${Badge} state=${live.state} /></span>
    <//>
    <main ref=${main} class="${name}-screen" aria-label=${title}>
      <${Live.Provider} value=${live}>${screen}<//>
    </main>`;
}

function searchOnSlash(event, repo) {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  const box = document.querySelector("[aria-keyshortcuts='/']");
  if (box) box.select();
  else go("search", { repo });
}
