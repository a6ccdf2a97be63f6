// Every screen, by its name in the URL. Each is a component that gets the URL's `params`.
// `needs` is the least role that may open it, and `under` is the menu entry to mark for one that has none of its own.

import { Code } from "./code/code.js";
import { Decisions } from "./decisions/decisions.js";
import { Diagram } from "./diagram/diagram.js";
import { Keys } from "./keys/keys.js";
import { Overview } from "./overview/overview.js";
import { Repo } from "./repo.js";
import { Search } from "./search.js";
import { Team } from "./team/team.js";
import { Watches } from "./watches.js";

export const SCREENS = new Map([
  ["overview", { title: "Overview", Screen: Overview }],
  ["repo", { title: "Repository", Screen: Repo, under: "overview" }],
  ["code", { title: "Code", Screen: Code }],
  ["diagram", { title: "Diagram", Screen: Diagram, under: "code" }],
  ["search", { title: "Search", Screen: Search }],
  ["team", { title: "Team", Screen: Team }],
  ["decisions", { title: "Decisions", Screen: Decisions }],
  ["watches", { title: "Watches", Screen: Watches }],
  ["keys", { title: "Keys", Screen: Keys, needs: "operator" }],
]);
