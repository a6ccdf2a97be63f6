"""What is carried over a save equals what a fresh view has, and a question reads no more than it needs."""

import pytest

from symhive.features.links.boundaries import Links
from symhive.features.links.declared import DeclaredRoutes
from symhive.features.links.http.inference import Inference
from symhive.features.links.http.requests import ProductRequests
from symhive.features.links.index import Routes
from tests.support.http_links import USERS_SERVER, files_of, links_in
from tests.support.views import content_of, view_of

APPLICATION = files_of(
    """
    #- urls.py
    from django.urls import path
    import views
    def unrelated():
        print(1)
    urlpatterns = [path("a/", views.first, name="a"), path("b/", views.second, name="b")]
    #- views.py
    import requests
    from django.shortcuts import redirect
    def first(request) -> Response:
        print(1)
        return redirect("b")
    def target() -> str:
        return "/a/"
    def load(path) -> None:
        requests.get("http://localhost" + path)
    def second(request) -> Response:
        load("/b/")
        return redirect(target())
    #- other.py
    from views import load
    def plain():
        load("/a/")
    #- tests/test_views.py
    def test_first(client):
        client.get("/a/")
    """
)
EDITS = {
    "a line before all requests": ("views.py", "print(1)", "print(1)\n    print(2)"),
    "a request": ("views.py", 'redirect("b")', 'redirect("a")'),
    "a new request": ("views.py", "print(1)", 'load("/a/")'),
    "a result that another function sends": ("views.py", '"/a/"', '"/b/"'),
    "a wrapper": ("views.py", "requests.get", "print"),
    "blank lines": ("views.py", "def target", "\n\ndef target"),
    "a function before the routes": ("urls.py", "print(1)", "print(1)\n    print(2)"),
}
INFERRED = files_of(
    USERS_SERVER,
    """
    #- web/clients.ts
    export class Readers { send(path) { return fetch("/api" + path); } }
    export class Writers { send(path) { return fetch("/api" + path, { method: "POST" }); } }
    #- web/kinds.ts
    import { Readers, Writers } from "./clients";
    export type Chosen = Readers;
    export class Base extends Readers {}
    #- web/between.ts
    import { Base, Chosen } from "./kinds";
    export type Client = Chosen;
    export class Heir extends Base {}
    #- web/page.ts
    import { Client, Heir } from "./between";
    export function typed(client: Client) { client.send("/users"); }
    new Heir().send("/users");
    """,
)


def saved(files, path, old, new):
    """The view before, the one that follows it, and a fresh one."""
    view, text = view_of(files), files[path].replace(old, new)
    assert text != files[path]
    links_in(view)
    return view, view.overlaid({path: content_of(path, text)}), view_of({**files, path: text})


@pytest.mark.parametrize("name", EDITS)
def test_links_after_an_edit_equal_fresh_ones(name):
    view, carried, fresh = saved(APPLICATION, *EDITS[name])
    assert links_in(carried) == links_in(fresh)
    assert len(links_in(view)) == 5


@pytest.mark.parametrize("old", ["= Readers", "extends Readers"])
def test_a_type_that_is_inferred_through_a_third_file_does_not_go_stale(old):
    view, carried, fresh = saved(INFERRED, "web/kinds.ts", old, old.replace("Readers", "Writers"))
    assert links_in(carried) == links_in(fresh) != links_in(view)


def test_a_save_casts_no_doubt_on_types_that_were_not_inferred_through_it(monkeypatch):
    files = INFERRED | {"web/other.ts": "export function other(cache: Map<string, string>) { cache.delete('a'); }"}
    _, carried, _ = saved(files, "web/other.ts", "cache: Map", "cache: WeakMap")
    asked, held = set(), Inference.held
    monkeypatch.setattr(Inference, "held", lambda self, file, span: asked.add(file.path) or held(self, file, span))
    carried.derived(ProductRequests)
    assert asked == {"web/other.ts"}


def test_a_new_result_of_a_namesake_leaves_a_request_as_it_was_read():
    files = APPLICATION | {"namesake.py": "def load():\n    return Old()\n"}
    view, carried, _ = saved(files, "namesake.py", "Old", "New")
    before, after = (dict(each.derived(ProductRequests).by_path()) for each in (view, carried))
    assert after["other.py"] is before["other.py"]


def test_a_mount_that_changes_inside_a_function_moves_the_routes():
    files = files_of(
        """
        #- users.py
        from flask import Blueprint
        users = Blueprint("users", __name__)
        @users.get("/me")
        def me(): ...
        #- app.py
        from flask import Flask
        from users import users
        def start() -> None:
            Flask(__name__).register_blueprint(users, url_prefix="/old")
        """
    )
    _, carried, _ = saved(files, "app.py", "/old", "/new")
    assert [each.name for each in carried.derived(Routes).all] == ["GET /new/me"]


def test_a_question_about_an_ordinary_function_reads_no_routes(monkeypatch):
    view = view_of(APPLICATION)
    monkeypatch.delattr(DeclaredRoutes, "__init__")
    assert view.derived(Links).into(*view.named("plain")) == []


def test_a_question_about_the_product_reads_no_requests_of_tests():
    view = view_of(APPLICATION)
    links = view.derived(Links).into(*view.named("first"), needs_tests=False)
    assert {each.file.path for each in links} == {"other.py", "views.py"}
    assert {path for path, _ in view.derived(ProductRequests).by_path()} == {"other.py", "views.py"}


def test_objects_that_are_spread_into_each_other_end_the_search_for_a_key():
    page = """
        #- web/page.js
        const one = { ...other };
        const other = { ...one };
        function load() { fetch("/api/users", one); }
    """
    assert {name for _, _, name, _ in links_in(view_of(files_of(USERS_SERVER, page)))} == {"index"}
