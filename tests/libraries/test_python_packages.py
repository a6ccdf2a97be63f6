import random
from contextlib import suppress

import pytest

from symhive.base.errors import AmbiguousError, NotFoundError, UnavailableError
from tests.support.packages import Installation, installed_in_venv
from tests.support.service import write_files

SITE = ".venv/lib/python3.12/site-packages"
JWT = installed_in_venv(
    "PyJWT",
    "2.8.0",
    """
    #- jwt/__init__.py
    from .api import decode, encode
    #- jwt/api.py
    from jwt.keys import prepare

    class Coder:
        def decode(self, token):
            return prepare(token)

    def encode(claims): ...

    _shared = Coder()
    decode = _shared.decode
    #- jwt/keys.py
    def prepare(key): ...
    """,
)
ORM = installed_in_venv(
    "tiny-orm",
    "1.0",
    """
    #- orm/__init__.py
    from typing import TypeVar
    T = TypeVar("T")

    class Session:
        def load(self, model: type[T], key: int) -> T | None: ...

    def connect() -> Session: ...
    #- orm/op.py
    globals().update(made_at_run_time())
    #- orm/op.pyi
    def add_column(name: str) -> None: ...
    """,
)
APP = {
    "requirements.txt": "PyJWT[crypto]==2.8.0\nhttpx==0.27.0 ; python_version > '3'\n",
    "app.py": (
        "import jwt, httpx, json\n"
        "def login(token, raw):\n"
        "    raw.decode()\n"
        "    httpx.get(json.dumps(token))\n"
        "    return jwt.decode(token)\n"
    ),
    "compat.py": "from jwt import decode as read_token\n",
    "other.py": "from compat import read_token\ndef check(token):\n    return read_token(token)\n",
    "unrelated.py": "def text(data):\n    return data.decode()\n",
}
SHOP = {
    "shop.py": (
        "import orm\n"
        "class User:\n"
        "    def name(self): ...\n"
        "class Order:\n"
        "    def name(self): ...\n"
        "def greet():\n"
        "    session = orm.connect()\n"
        "    return session.load(User, 1).name()\n"
    )
}


def places(rows):
    return [(row.path, row.line, row.confidence) for row in rows]


@pytest.mark.parametrize("typed", ["jwt.decode", "PyJWT::decode", "jwt::decode", "read_token", f"{SITE}/jwt/api.py:5"])
def test_a_symbol_is_read_from_the_installed_package(tmp_path, typed):
    row = Installation(tmp_path, APP | JWT).call("get_symbol", symbol_id=typed).symbol
    assert (row.id, row.package, row.version) == (f"{SITE}/jwt/api.py::Coder.decode#method", "PyJWT", "2.8.0")
    assert row.source.startswith("def decode(self, token)")


@pytest.mark.parametrize("packages", [JWT, {}], ids=["installed", "missing"])
def test_callers_are_listed_whether_or_not_it_is_installed(tmp_path, packages):
    project = Installation(tmp_path, APP | packages)
    answer = project.call("get_callers", symbol_id="jwt.decode")
    assert project.call("get_callers", symbol_id="PyJWT::decode").callers == answer.callers
    assert places(answer.callers) == [("app.py", 5, "high"), ("other.py", 3, "high")]
    assert [(each.path, each.line) for each in answer.leftovers.lines] == [("app.py", 3)]
    assert "PyJWT 2.8.0" in answer.notes[0]
    assert ("not installed" in answer.notes[0]) == (not packages)


def test_dependencies_list_outside_calls(tmp_path):
    rows = Installation(tmp_path, APP | JWT).call("get_dependencies", symbol_id="login").outside
    assert [(row.name, row.lines, row.package, row.version, row.installed) for row in rows] == [
        ("jwt.decode", [5], "PyJWT", "2.8.0", True),
        ("httpx.get", [4], "httpx", "0.27.0", False),
        ("json.dumps", [4], "", "", False),
    ]


def test_context_and_outline_of_a_library(tmp_path):
    project = Installation(tmp_path, APP | JWT)
    context = project.call("get_symbol_context", symbol_id="jwt.decode")
    assert [each.path for each in context.callers] == ["app.py", "other.py"]
    assert [each.id for each in context.callees] == [f"{SITE}/jwt/keys.py::prepare#function"]
    assert project.call("get_dependencies", symbol_id="jwt.decode").dependencies == context.callees
    assert project.call("get_file_outline", file_path="jwt").passed_on == ["decode", "encode"]
    for typed in ("jwt.keys", "jwt/keys.py", f"{SITE}/jwt/keys.py", f"{project.root}/{SITE}/jwt/keys.py"):
        outline = project.call("get_file_outline", file_path=typed)
        assert ([each.name for each in outline.symbols], outline.version) == (["prepare"], "2.8.0")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("httpx.get", "not installed for sample. requirements.txt names httpx 0.27.0"),
        ("jwt.decod", "No definition of jwt.decod was found in PyJWT 2.8.0.*Near: decode"),
        ("json.dumps", "standard library"),
        ("nothing.here", "No symbol"),
    ],
)
def test_what_cannot_be_read_is_explained(tmp_path, typed, said):
    with pytest.raises(NotFoundError, match=said):
        Installation(tmp_path, APP | JWT).call("get_symbol", symbol_id=typed)


def test_an_environment_that_differs_from_the_lock_file_is_named(tmp_path):
    locked = {"uv.lock": '[[package]]\r\nname = "pyjwt"\r\nversion = "2.10.1"\r\n'}
    notes = Installation(tmp_path, APP | JWT | locked).call("get_symbol", symbol_id="jwt.encode").notes
    assert notes == ["uv.lock names pyjwt 2.10.1, which is not the installed version."]


def test_each_project_of_a_monorepo_uses_its_own_environment(tmp_path):
    files = {}
    for folder, version in (("old", "1.7.1"), ("new", "2.8.0")):
        inside = APP | installed_in_venv("PyJWT", version, {"jwt.py": "def decode(token): ...\n"})
        files |= {f"{folder}/{path}": text for path, text in inside.items()}
    project = Installation(tmp_path, files)
    assert project.call("get_dependencies", file_path="old/app.py").outside[0].version == "1.7.1"
    assert project.call("get_callers", symbol_id="jwt.decode").total == 4
    with pytest.raises(AmbiguousError, match=r"new/.venv.*old/.venv"):
        project.call("get_symbol", symbol_id="jwt.decode")


def test_an_imported_library_comes_before_a_module_of_its_name(tmp_path):
    own = {"auth/__init__.py": "", "auth/jwt.py": "def decode(token): ...\n"}
    project = Installation(tmp_path, APP | JWT | own)
    assert project.call("get_symbol", symbol_id="jwt.decode").symbol.package == "PyJWT"
    assert project.call("get_symbol", symbol_id="auth.jwt.decode").symbol.path == "auth/jwt.py"


def test_a_stub_declares_what_a_module_makes_at_run_time(tmp_path):
    row = Installation(tmp_path, SHOP | ORM).call("get_symbol", symbol_id="orm.op.add_column").symbol
    assert (row.path, row.package) == (f"{SITE}/orm/op.pyi", "tiny-orm")


def test_a_chain_through_a_library_comes_back_once_it_is_installed(tmp_path):
    project = Installation(tmp_path, SHOP)
    before = project.call("get_callers", symbol_id="User.name")
    assert (before.total, before.unsure) == (0, 1)
    write_files(project.root, ORM)
    after = project.call("get_callers", symbol_id="User.name")
    assert (places(after.callers), after.unsure) == ([("shop.py", 8, "high")], 0)
    assert project.call("get_callers", symbol_id="Order.name").total == 0
    assert "shop.py::User.name#method" in [
        row.id for row in project.call("get_dependencies", symbol_id="greet").dependencies
    ]
    assert places(project.call("get_callers", symbol_id="session.load").callers) == [("shop.py", 8, "high")]


def test_an_answer_says_when_the_packages_could_not_be_read(tmp_path):
    def no_worker(request):
        raise UnavailableError("No worker took it.")

    project = Installation(tmp_path, APP | SHOP | JWT | ORM)
    project.host.ask = no_worker
    assert "installed packages" in project.call("get_callers", symbol_id="User.name").leftovers.unread
    assert "No worker took it" in project.call("get_dependencies", symbol_id="login").notes[0]
    assert "No worker took it" in project.call("get_callers", symbol_id="jwt.decode").notes[0]
    with pytest.raises(UnavailableError):
        project.call("get_symbol", symbol_id="jwt.decode")


def test_only_the_files_that_a_question_needs_are_read(tmp_path):
    project = Installation(tmp_path, APP | SHOP | JWT | ORM)
    project.call("get_symbol", symbol_id="jwt.encode")
    assert set(project.host.read) == {f"{SITE}/jwt/__init__.py", f"{SITE}/jwt/api.py"}


def test_a_name_that_two_languages_use_lists_the_callers_of_both(tmp_path):
    script = {"web.js": 'import jwt from "jsonwebtoken";\njwt.decode(token);\n'}
    project = Installation(tmp_path, APP | JWT | script)
    answer = project.call("get_callers", symbol_id="jwt.decode")
    assert ([each.path for each in answer.callers], len(answer.notes)) == (["app.py", "other.py", "web.js"], 2)
    assert project.call("get_symbol", symbol_id="jwt.encode").notes == []


def test_odd_names_get_a_plain_error(tmp_path):
    project = Installation(tmp_path, APP | JWT | {"a.js": 'import a from "@/"; import b from "*"; a.b(); b.a();'})
    parts = ["jwt", "decode", "a", "b", "@", "$", ".", "::", "/", "..", ":1", "#method", "é", "\0", SITE, "api.py"]
    chance = random.Random(1)
    for _ in range(150):
        typed = "".join(chance.choices(parts, k=chance.randint(1, 5)))
        for tool, argument in (
            ("get_symbol", "symbol_id"),
            ("get_callers", "symbol_id"),
            ("get_file_outline", "file_path"),
        ):
            with suppress(NotFoundError, AmbiguousError):
                project.call(tool, **{argument: typed})
    assert all(path.startswith(f"{SITE}/jwt/") for path in project.host.read)


def test_an_object_that_arrives_through_a_parameter_is_likely_the_librarys(tmp_path):
    app = {"app.py": "import orm\ndef first(db):\n    return db.load(int, 1)\nfirst(orm.connect())\n"}
    answer = Installation(tmp_path, app | ORM).call("get_callers", symbol_id="orm.Session.load")
    assert places(answer.callers) == [("app.py", 3, "medium")]
