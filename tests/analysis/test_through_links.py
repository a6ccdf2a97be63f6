"""The tools that follow calls follow those that cross a boundary too."""

import pytest

from symhive.features.analysis.access import access_of
from symhive.features.analysis.dead_code import unused_in
from symhive.features.analysis.impact import impact_of
from symhive.features.lookup import find_symbol
from symhive.features.rename.rename import plan_rename
from symhive.resolve.graph import Graph
from tests.support.views import split_files, view_of

SHOP = """
    #- orders/pyproject.toml
    #- orders/app.py
    from celery import current_app
    from flask import Flask, url_for
    app = Flask(__name__)
    PLACED = []
    @app.post("/orders")
    def place():
        PLACED[:] = [1]
        current_app.send_task("mail.receipt")
    @app.get("/again")
    def again():
        return url_for("place"), PLACED
    #- mail/pyproject.toml
    #- mail/tasks.py
    from celery import shared_task
    def render(): ...
    @shared_task(name="mail.receipt")
    def receipt(): render()
    #- web/package.json
    {}
    #- web/cart.ts
    export function buy() { return fetch("/orders", { method: "POST" }); }
"""


@pytest.fixture(scope="module")
def shop(service):
    return service.index(split_files(SHOP))


def test_impact_crosses_a_queue_and_a_request(shop):
    rows = shop.call("get_impact", symbol_id="render")["affected"]
    assert {(row["symbol_id"], row["via"], row.get("boundary")) for row in rows} >= {
        ("mail/tasks.py::receipt#function", "mail/tasks.py::render#function", None),
        ("orders/app.py::place#function", "mail/tasks.py::receipt#function", "task"),
        ("web/cart.ts::buy#function", "orders/app.py::place#function", "http"),
    }


def test_code_that_only_makes_a_url_is_affected_but_its_callers_are_not():
    view = view_of(SHOP.replace("    #- mail/pyproject.toml", "    def retry(): again()\n    #- mail/pyproject.toml"))
    affected = impact_of(view.derived(Graph), [find_symbol(view, "place")], 3).affected
    assert {each.symbol.name: each.link for each in affected} == {"again": "links to", "buy": "calls"}


def test_context_dependencies_and_plans_show_links(shop):
    context = shop.call("get_symbol_context", symbol_id="place")
    assert ("web/cart.ts", "http") in [(each["path"], each.get("via")) for each in context["callers"]]
    assert [(each["name"], each["via"]) for each in context["callees"]] == [("receipt", "task")]
    assert [each["name"] for each in shop.call("get_dependencies", symbol_id="buy")["dependencies"]] == ["place"]
    assert [each["path"] for each in shop.call("find_dependents", file_path="mail/tasks.py")["dependents"]] == [
        "orders/app.py"
    ]
    assert "web/cart.ts" in [each["path"] for each in shop.call("edit_plan", target="place")["users"]]


def test_a_rename_lists_only_the_links_that_depend_on_the_name():
    renaming = plan_rename(view_of(SHOP), "place", "submit")
    assert [(each.path, each.line) for each in renaming.uncertain] == [("orders/app.py", 11)]
    assert [len(each.splices) for each in renaming.patches.values()] == [1]


def test_the_map_shows_services_and_what_passes_between_them(shop):
    found = shop.call("get_architecture_map")
    assert {each["service"]: each["serves"] for each in found["services"]} == {
        "mail": {"task": 1},
        "orders": {"http": 2},
        "web": {},
    }
    assert [(each["source"], each["target"], each["via"], each["names"]) for each in found["flows"]] == [
        ("orders", "mail", "task", ["mail.receipt"]),
        ("web", "orders", "http", ["POST /orders"]),
    ]


def test_references_can_be_narrowed_to_writes(shop):
    assert [each["access"] for each in shop.call("find_references", symbol_id="PLACED")["references"]] == [
        "write",
        "read",
    ]
    assert [each["line"] for each in shop.call("find_references", symbol_id="PLACED", kind="write")["references"]] == [
        7
    ]


@pytest.mark.parametrize(
    ("path", "head", "writes", "reads", "tail"),
    [
        (
            "a.py",
            "@dataclass\nclass P:\n  x: int\ndef f(p: P):\n",
            ["p.x = 1", "p.x //= 2", "p.x, b = 1, 2", "del p.x", "P(x=1)", "p.x[b[0]] = 1"],
            ["p.x == 1", "p.x <= 1", "b[p.x] = 1", "p.x.y = 1", "g(p.x, b=1)", "b = {p.x: 1}", "b = p.x", "p.x != 1"],
            "",
        ),
        (
            "a.go",
            "package a\ntype P struct{ x int }\nfunc f(p P) {\n",
            ["p.x++", "p.x, err = g()", "_ = P{x: 1}", "p.x <<= 1"],
            ["if p.x >= 1 {}", "b := p.x"],
            "}",
        ),
        (
            "a.ts",
            "class P { x = 1 }\nfunction f(p: P) {\n",
            ["--p.x;", "p.x ??= 1;", "delete p.x;"],
            ["p.x === 1;", "b ? p.x : 1;", "b - -p.x;"],
            "}",
        ),
    ],
)
def test_writes_are_told_from_reads(path, head, writes, reads, tail):
    view = view_of({path: head + "".join(f"  {line}\n" for line in (*writes, *reads)) + tail})
    uses = view.derived(Graph).account(find_symbol(view, "P.x")).references
    found = [access_of(each) for each in uses if each.usage != "definition"]
    assert found == ["write"] * len(writes) + ["read"] * len(reads)


def test_what_a_framework_calls_by_custom_is_not_dead():
    view = view_of("""
        #- db/versions/0001.py
        down_revision = None
        def upgrade(): ...
        def leftover(): ...
    """)
    assert [each.symbol.name for each in unused_in(view)] == ["leftover"]
