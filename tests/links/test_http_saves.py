"""Requests that outlive a save are those that a fresh view would have."""

import pytest

from symhive.features.links.declared import DeclaredRoutes
from symhive.features.links.http.requests import Requests
from tests.support.http_links import USERS_SERVER, files_of, links_in
from tests.support.views import content_of, view_of

FILES = files_of(
    USERS_SERVER,
    """
    #- web/paths.ts
    export const USERS = "/users";
    #- web/more.ts
    export const OTHER = "/users/me";
    #- web/index.ts
    export { USERS } from "./paths";
    #- web/http.ts
    export function load(path) {
      return fetch("/api" + path);
    }
    export function later(path) {
      return path;
    }
    #- web/page.ts
    import { load, later } from "./http";
    import { USERS } from "./index";
    import { MISSING } from "./missing";
    load(USERS);
    later("/users/1");
    load(MISSING);
    #- web/aside.ts
    fetch("/api/users/2");
    """,
)
SAVES = {
    "a constant": ("web/paths.ts", '"/users"', '"/users/me"'),
    "a re-export": ("web/index.ts", '{ USERS } from "./paths"', '{ OTHER as USERS } from "./more"'),
    "a wrapper's method": ("web/http.ts", '"/api" + path', '"/api" + path, { method: "POST" }'),
    "a wrapper that stops sending": ("web/http.ts", "fetch(", "log("),
    "a function that starts sending": ("web/http.ts", "return path;", "load(path);"),
    "a request": ("web/page.ts", "load(USERS);", '\nload("/users/7");'),
    "a route": ("server/app.py", '"/api/users/<id>"', '"/api/people/<id>"'),
    "a new file": ("web/missing.ts", "", 'export const MISSING = "/users/me";'),
    "a removed file": ("web/paths.ts", "", None),
}


def saved(view, path, old, new):
    text = new and FILES.get(path, "").replace(old, new)
    files = {each: its for each, its in {**FILES, path: text}.items() if its}
    return view.overlaid({path: text and content_of(path, text)}), view_of(files)


@pytest.mark.parametrize("name", SAVES)
def test_links_after_a_save_equal_fresh_ones(name):
    view = view_of(FILES)
    before = links_in(view)
    carried, fresh = saved(view, *SAVES[name])
    assert links_in(carried) == links_in(fresh) != before
    assert links_in(view) == before


def test_a_save_leaves_the_requests_of_other_files_alone():
    view = view_of(FILES)
    earlier = view.derived(Requests).all[0]
    carried, _ = saved(view, *SAVES["a constant"])
    assert earlier.file.path == "web/aside.ts"
    assert carried.derived(Requests).all[0] is earlier


@pytest.mark.parametrize(("path", "is_kept"), [("web/aside.ts", True), ("server/app.py", False)])
def test_routes_outlive_a_new_definition_in_a_file_that_they_were_not_read_from(path, is_kept):
    view = view_of(FILES)
    routes = view.derived(DeclaredRoutes)
    added = "function load() {}" if is_kept else "def load(): ..."
    carried, _ = saved(view, path, FILES[path], f"{FILES[path]}\n{added}")
    assert (carried.derived(DeclaredRoutes) is routes) == is_kept
