"""Surveys: importers are exact however old the survey is, and a ranking that lags still shows the current code."""

import random

import pytest

from symhive.base.settings import Settings
from symhive.indexes import packing, survey
from symhive.indexes.folder import IndexFolder
from symhive.indexes.importance import Importance
from symhive.indexes.imports import import_graph_of
from symhive.indexes.links import resolved_links
from symhive.indexes.packing import Packer
from symhive.indexes.segment import IndexPendingError
from symhive.indexes.survey import Surveys, survey_now
from symhive.indexes.survey_files import StoredSurvey, borrow_survey, reuse_survey, survey_list, write_survey
from symhive.resolve.graph import Graph
from tests.support.service import running_service, wait_until
from tests.support.views import content_of, view_of

# Each path has the texts that it may hold. Any of them may also be missing.
VERSIONS = {
    "python": {
        "shop/__init__.py": ["", "from .cart import Cart\n", "from .cart import *", "from .till import pay as Cart"],
        "shop/cart.py": ["class Cart: ...\n", "from .till import Cart\n", "from shop.till import *\n", "x = 1\n"],
        "shop/till.py": ["class Cart: ...\n", "def pay(): ...\n", "def pay(): return 1\n", "import other as Cart\n"],
        "shop/till/__init__.py": ["def pay(): ...\n"],
        "other.py": ["from shop import Cart as Basket\n", "def f():\n    from shop import till as Basket\n"],
        "app.py": ["from shop import Cart, till\nfrom other import Basket\nimport shop.cart\n"],
        "far.py": ["from app import Basket\n"],
    },
    "typescript": {
        "tsconfig.json": ['{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["' + to + '/*"]}}}' for to in "ab"],
        "a/index.ts": ["export * from './cart'", "export {pay as Cart} from './till'", "export {default} from './cart'",
                       "import {pay} from './till'\nexport {pay as Cart}"],
        "a/cart.ts": ["export class Cart {}", "export default class Cart {}", "export {Cart} from '../b/cart'"],
        "a/till.ts": ["export function pay() {}", "export {Cart as pay} from './cart'"],
        "b/cart.ts": ["export class Cart {}", "class Cart {}"],
        "b/made.js": ["const t = require('../a/till')\nfunction make() { return {go: t.pay} }\nmodule.exports = make()",
                      "const t = require('../a/till')\nfunction make() { return {} }\nmodule.exports = make()",
                      "const {pay} = require('../a/till')\nmodule.exports = {go: pay}"],
        "app.ts": ["import D, {Cart} from './a'\nimport {Cart as C} from '@/cart'\nimport {go} from './b/made'"],
    },
    "java": {
        "a/Cart.java": ["package a; public class Cart extends Base {}", "package b; public class Cart {}"],
        "a/Base.java": ["package a; public class Base extends Top {}", "package a; public class Base {}"],
        "a/Top.java": ["package a; public class Top { public static void pay() {} }", "package b; class Top {}"],
        "App.java": ["import a.Cart;\nimport b.*;\nclass App { void f() { new Top(); new Cart(); } }"],
        "Far.java": ["import static a.Cart.pay;\nclass Far {}"],
    },
    "rust": {
        "Cargo.toml": ['[package]\nname = "shop"\n'],
        "src/lib.rs": ["mod cart; mod till; mod app; pub use cart::*;", "mod till; mod app; pub use till as cart;",
                       "mod cart; mod till; mod app; pub use till::pay as Cart;"],
        "src/cart.rs": ["pub struct Cart;", "pub use crate::till::Cart;"],
        "src/till.rs": ["pub struct Cart;", "pub fn pay() {}"],
        "src/app.rs": ["use crate::Cart;\nuse crate::cart::Cart as C;\nuse super::till;"],
    },
    "go": {
        "go.mod": ["module x.org/shop\n", "module x.org/other\n"],
        "cart/a.go": ["package cart\nfunc Add() {}\n", "package cart\n"],
        "cart/b.go": ["package cart\nfunc Add() {}\n", "package cart\nfunc Drop() {}\n"],
        "cart/c.go": ["package cart\nfunc Add() {}\n", "package cart\n"],
        "main.go": ['package main\nimport "x.org/shop/cart"\nfunc main() { cart.Add() }\n'],
    },
}  # fmt: skip


@pytest.fixture
def large(monkeypatch):
    """No repository counts as small."""
    monkeypatch.setattr(survey, "SMALL_BYTES", -1)


def on_its_survey(view):
    stored = survey_now(view)
    view.derived(Surveys).stored = lambda: stored
    return view


def ranking(view):
    importance = Importance(view)
    return [(file.path, [each.name for each in importance.symbols_of(file)]) for file in importance.files]


@pytest.mark.parametrize("language", VERSIONS)
def test_imports_are_exact_however_old_the_survey_is(large, language):
    chance = random.Random(language)
    contents = {path: [content_of(path, text) for text in texts] for path, texts in VERSIONS[language].items()}

    def drawn(paths):
        return {path: chance.choice(contents[path]) if chance.random() < 0.85 else None for path in paths}

    for _ in range(60):
        view = on_its_survey(view_of({"README": "x"}).overlaid(drawn(contents)))
        for _ in range(3):
            view = view.overlaid(drawn([chance.choice(list(contents))]))
            fresh = view_of({}).overlaid({path: file.content for path, file in view.files.items()})
            links = {path: resolved_links(fresh.derived(Graph), file) for path, file in sorted(fresh.files.items())}
            for path, file in view.files.items():
                assert import_graph_of(view).links_of(file) == links[path]
                importers = [(user, each) for user in links for each in links[user] if path in each.reached - {user}]
                assert [(user.path, each) for user, each in import_graph_of(view).importers_of(file)] == importers


SHOP = {
    "base.py": "def rare(): ...\ndef common(): ...\n",
    "lone.py": "def alone(): ...\n",
    "tests/test_base.py": "def test_it(): ...\n",
    **{f"user{number}.py": "from base import common\ndef run(): common()\n" for number in range(20)},
}


def test_a_save_resolves_only_the_imports_that_it_may_change(large, monkeypatch):
    view, asked, imports_of = on_its_survey(view_of(SHOP)), [], Graph.imports_of
    monkeypatch.setattr(Graph, "imports_of", lambda *given: asked.append(given[1].path) or imports_of(*given))
    edited = {"base.py": "def rare(): print()\ndef common(): ...\n", "new.py": "import base\n"}
    view = view.overlaid({path: content_of(path, text) for path, text in edited.items()})
    assert len(list(import_graph_of(view).importers_of(view.files["base.py"]))) == 21
    assert sorted(asked) == ["base.py", "new.py"]


def test_a_ranking_that_lags_shows_the_current_files_and_symbols(large):
    edited = {"base.py": "def added(): ...\ndef common(): ...\n", "new.py": "def fresh(): ...\n"}
    view = on_its_survey(view_of(SHOP))
    view = view.overlaid({"lone.py": None} | {path: content_of(path, text) for path, text in edited.items()})
    ranked = ranking(view)
    assert ranked[:2] == [("base.py", ["common", "added"]), ("new.py", ["fresh"])]
    assert ranked[-1][0] == "tests/test_base.py"
    assert sorted(dict(ranked)) == sorted(view.files)


def test_a_small_repository_is_ranked_anew_after_each_save():
    view, edited = view_of(SHOP), {"base.py": "from lone import alone\ndef common(): alone()\n"}
    ranking(view)
    view = view.overlaid({"base.py": content_of("base.py", edited["base.py"])})
    assert ranking(view) == ranking(view_of(SHOP | edited))


def test_a_small_repository_keeps_its_survey_over_an_edit_inside_a_function():
    view = view_of({f"m{number}.py": "def one():\n    return 1\n" for number in range(20)})
    survey = view.derived(Surveys).of(view).survey
    view = view.overlaid({"m0.py": content_of("m0.py", "def one():\n    pass\n")})
    assert view.derived(Surveys).of(view, current_if_small=True).survey is survey
    view = view.overlaid({"m0.py": content_of("m0.py", "import m1\ndef one():\n    pass\n")})
    assert view.derived(Surveys).of(view, current_if_small=True).survey is not survey


def test_a_question_waits_for_the_indexer_and_then_does_without(large, monkeypatch):
    def given_up():
        view = view_of(SHOP)
        view.derived(Surveys).stored = lambda: None
        with pytest.raises(IndexPendingError) as pending:
            Importance(view)
        pending.value.stop_waiting()
        return view

    assert ranking(given_up()) == ranking(view_of(SHOP))
    monkeypatch.setattr(survey, "HUGE_BYTES", 0)
    view = given_up()
    assert (len(Importance(view).files), len(Importance(view).notes)) == (len(SHOP), 1)
    assert len(list(import_graph_of(view).importers_of(view.files["base.py"]))) == 20


def test_a_worktree_shares_the_survey_of_its_base_until_nobody_lists_it(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MIN_PACKED_BYTES", 100)
    monkeypatch.setattr(packing, "UNUSED_SECONDS", 0)
    folder = IndexFolder(Settings(home=str(tmp_path)))
    packer, base = Packer(folder), view_of(SHOP)
    branch = base.overlaid({"lone.py": content_of("lone.py", "def other(): ...\n")})
    for repo_id, view in (("base", base), ("branch", branch)):
        for file in view.files.values():
            file.content.id = file.content.blob_id  # as in the store
        list(packer.pack(repo_id, view.files))
    list(write_survey(folder, packer, "base", base))
    assert reuse_survey(folder, "copy", base)
    assert not reuse_survey(folder, "branch", branch)
    assert borrow_survey(folder, "branch", branch) == "base"
    held = [StoredSurvey(folder, each) for each in ("base", "copy", "branch")]
    assert held[0]() is held[1]() is held[2]() is not None
    packer.collect([survey_list("branch")])
    assert (held[0](), held[2]() is None) == (None, False)
    packer.collect([])
    assert not list(folder.packs.iterdir())


def test_the_indexer_surveys_again_after_saves_and_after_damage(tmp_path):
    padding = {f"pad{number}.py": f"# {number}" + " pad" * 30_000 + "\n" for number in range(10)}

    def surveys():
        return list(tmp_path.glob("home/indexes/*/packs/*/survey"))

    with running_service(tmp_path) as service:
        project = service.index(SHOP | padding)

        def first():
            return project.call("get_repo_map")["files"][0]["path"]

        assert (first(), len(surveys())) == ("base.py", 1)
        project.write({f"user{number}.py": "from lone import alone\ndef run(): alone()\n" for number in range(19)})
        project.reindex()
        assert project.call("find_dependents", file_path="lone.py")["total"] == 19
        wait_until(lambda: first() == "lone.py", "a new ranking")
        for path in surveys():
            with path.open("r+b") as file:
                file.write(b"\xff" * 200)
        assert first() == "lone.py"
        assert project.call("find_dependents", file_path="base.py")["total"] == 1
