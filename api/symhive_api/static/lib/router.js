// All that a view shows follows from its URL, `#screen?name=value`. So it can be cited, reloaded and gone back to.

import { useLayoutEffect, useState } from "./html.js";

/** The URL of a view. Empty parameters are left out. */
export function link(screen, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value));
  // These are safe after a `#`, and a path is easier to read with them.
  return `#${screen}${query.size ? "?" : ""}${String(query).replace(/%2F|%3A|%40/g, decodeURIComponent)}`;
}

export const go = (screen, params) => location.assign(link(screen, params));

/** As `go`, but Back skips the view that is left. */
export const replace = (screen, params) => location.replace(link(screen, params));

export function currentRoute() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/s);
  return { name, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute() {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const update = () => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** A parameter as a whole number, or 0 if it is none. */
export const numberIn = (param) => Math.max(0, parseInt(param) || 0);
