// Every screen, by its name in the URL. Each is a component that gets the URL's `params`.
// `needs` is the least role that may open it, and `under` is the menu entry to mark for one that has none of its own.

import { Keys } from "./keys.js";
import { Overview } from "./overview/overview.js";
import { Search } from "./search.js";
import { Watches } from "./watches.js";

export const SCREENS = new Map([
  ["overview", { title: "Overview", Screen: Overview }],
  ["search", { title: "Search", Screen: Search }],
  ["watches", { title: "Watches", Screen: Watches }],
  ["keys", { title: "Keys", Screen: Keys, needs: "operator" }],
]);
