"""Changes that break code which never names what changed."""

import pytest

from symhive.features.changes.diff import Diff
from symhive.features.changes.risk import findings_of
from symhive.resolve.graph import Graph
from tests.support.git import commit
from tests.support.views import content_of, split_files, view_of

ROUTES = """\
from fastapi import APIRouter
router = APIRouter()
@router.get("/users/me")
def me(): ...
@router.get("/users/{user_id}")
def user(user_id): ...
@router.post("/orders")
def order(): ...
"""
APPLICATION = """\
from fastapi import FastAPI
from routes import router
app = FastAPI()
app.include_router(router, prefix="/v1")
"""
WEB = {
    "routes.py": ROUTES,
    "main.py": APPLICATION,
    "web/api.ts": 'fetch("/v1/users/me");\nfetch(`/v1/users/${id}`);\nfetch("/v1/orders", { method: "POST" });\n',
}
TASKS = split_files("""
    #- tasks.py
    from celery import shared_task
    @shared_task(name="mail.receipt")
    def receipt(order): ...
    #- views.py
    from celery import current_app
    from tasks import receipt
    def pay(): receipt.delay(1)
    def repay(): current_app.send_task("mail.receipt", args=[1])
    def prepay(): receipt.apply_async((1, 2))
""")
RPC = split_files("""
    #- shop.proto
    syntax = "proto3";
    service Carts {
      rpc GetCart(Key) returns (Cart);
      rpc EmptyCart(Key) returns (Cart);
    }
    #- client.py
    import shop_pb2_grpc
    def show(channel): shop_pb2_grpc.CartsStub(channel).GetCart(1)
    def clear(channel): shop_pb2_grpc.CartsStub(channel).EmptyCart(1)
""")


def broken(files, path, old, new):
    assert old in files[path]
    before = view_of(files)
    after = before.overlaid({path: content_of(path, files[path].replace(old, new))})
    diff = Diff("old", "new", {path: before.files[path]}, {path: after.files[path]})
    findings, _ = findings_of(after.derived(Graph), diff, diff.changes)
    return sorted(f"{each.line}{'?' * (each.confidence != 'high')}" for found in findings for each in found.broken)


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "lines"),
    [
        (WEB, "routes.py", "/orders", "/purchases", ["3"]),
        (WEB, "routes.py", "router.post", "router.put", ["3"]),
        (WEB, "routes.py", "/users/me", "/me", ["1?"]),  # another handler takes it now
        (WEB, "routes.py", "user_id", "number", []),
        (WEB, "routes.py", "def order", "def buy", []),
        (WEB, "main.py", "/v1", "/v2", ["1", "2", "3"]),
        (TASKS, "tasks.py", "mail.receipt", "mail.bill", ["4"]),
        (TASKS, "tasks.py", "(order)", "(order, address)", ["3?"]),
        (RPC, "shop.proto", "EmptyCart", "ClearCart", ["3"]),
        (RPC | {"copy.proto": RPC["shop.proto"]}, "shop.proto", "EmptyCart", "ClearCart", ["3?"]),
    ],
)
def test_clients_that_are_left_behind(files, path, old, new, lines):
    assert broken(files, path, old, new) == lines


DATACLASS = """\
from dataclasses import dataclass, field
@dataclass
class Point:
    x: int
@dataclass
class Dot(Point):
    size: int = 1
Point(1)
Point(x=1, y=2)
Point(**saved)
Dot(x=1)
"""
MODEL = "from pydantic import BaseModel, Field\nclass Point(BaseModel):\n    x: int\nPoint(x=1)\n"
RUST = "struct P { x: u8, }\nimpl P { fn new(x: u8) -> Self { Self { x } } }\nfn f(p: P) { P { ..p };\nP { x: 1 }; }\n"
CSHARP = (
    "class P { public int X { get; set; } }\nclass A { void F() { new P { X = 1 };\nnew P() { X = 1, Y = 2 }; } }\n"
)


@pytest.mark.parametrize(
    ("path", "text", "old", "added", "lines"),
    [
        ("a.py", DATACLASS, "x: int", "; y: int", ["11", "8"]),
        ("a.py", DATACLASS, "x: int", "; y: list = field(default_factory=list)", []),
        ("a.py", DATACLASS, "x: int", "; y: ClassVar[int]", []),
        ("a.py", MODEL, "x: int", "; y: int = Field(gt=0)", ["4"]),
        ("a.py", MODEL, "x: int", "; y: int = Field(1, gt=0)", []),
        ("a.py", MODEL.replace("BaseModel", "BaseSettings"), "x: int", "; y: int", []),
        (
            "a.go",
            "package a\ntype P struct{ x int }\nvar a = P{1}\nvar b, c = P{x: 1}, P{}\n",
            "x int",
            "; y int",
            ["3"],
        ),
        ("src/lib.rs", RUST, "x: u8,", " y: u8", ["2", "4"]),
        ("A.java", "record P(int x) {}\nclass A { P p = new P(1); }\n", "int x", ", int y", ["2"]),
        ("A.kt", "data class P(val x: Int)\nval p = P(1)\n", "x: Int", ", val y: Int", ["2"]),
        ("A.kt", "data class P(val x: Int)\nval p = P(1)\n", "x: Int", ", val y: Int = 0", []),
        ("A.scala", "case class P(x: Int)\nobject O { val p = P(1) }\n", "x: Int", ", y: Int", ["2"]),
        ("A.cs", "record P(int X);\nclass A { P p = new P(1); }\n", "int X", ", int Y", ["2"]),
        ("A.cs", CSHARP, "set; }", " public required int Y { get; init; }", ["2"]),
        ("A.swift", "struct P { let x: Int }\nlet p = P(x: 1)\n", "x: Int", "; let y: Int", ["2"]),
        ("A.swift", "struct P { let x: Int }\nlet p = P(x: 1)\n", "x: Int", "; var y: Int?", []),
    ],
)
def test_a_new_required_field_breaks_constructions(path, text, old, added, lines):
    assert broken({path: text}, path, old, old + added) == lines


def test_clients_in_other_repositories_that_the_key_covers(service):
    client = 'import httpx\ndef buy():\n    httpx.post("http://{}:8000/v1/orders")\n'
    root = service.new_folder({}, name="tills")
    commit(root, {"routes.py": ROUTES, "main.py": APPLICATION}, "Open")
    tills = service.index(root)
    service.index({"buy.py": client.format("tills")}, name="kiosk")
    service.index({"buy.py": client.format("warehouse")}, name="stranger")

    callers = service.call("get_callers", repo="*", symbol_id="routes.py::order")["callers"]
    assert [(each["repo"], each["line"], each["via"]) for each in callers] == [("kiosk", 3, "http")]

    tills.write({"routes.py": ROUTES.replace("/orders", "/purchases")})
    first = tills.call("get_review_context")["changed"][0]
    assert (first["risk"], [(each["repo"], each["path"]) for each in first["breaks"]]) == (
        "high",
        [("kiosk", "buy.py")],
    )
    assert "BREAKS: kiosk buy.py buy 3" in tills.text("get_review_context")
    narrow = service.with_new_key(repos=["tills"]).call("get_review_context", repo="tills")
    assert "kiosk" not in str(narrow)
