"""No line that may use a symbol goes unreported, whatever the resolver makes of it."""

import os
import random

import pytest

from symhive.runtime.answer import Page
from symhive.tools.core.callers import find_references, get_callers
from tests.editing.samples import SAMPLES
from tests.support.git import commit
from tests.support.views import view_of

PAGE = Page(10_000, 0, 0)

SHOP = """
    #- shop/models.py
    from django.db import models

    class Check(models.Model):
        def label(self):
            return "check"

    class Flip(models.Model):
        owner = models.ForeignKey(Check)

    def quiet(): ...

    def handed_over(): ...

    def documented(): ...

    def templated(): ...
    #- shop/alerts.py
    from shop.models import Flip, handed_over

    def alert(flip: Flip):
        return flip.owner.label()

    def later(queue):
        queue.put(handed_over)

    def unrelated(quiet):
        return quiet + 1
    #- shop/mail.html
    <p>{{ check.templated }}</p>
    #- explore.ipynb
    {"cells": [{"source": "check$templated()"}], "metadata": {"kernelspec": {"language": "R"}}}
    #- README.md
    Call documented for more.
"""


def unsure(files, symbol_id):
    rows = get_callers(view_of(files), PAGE, symbol_id, include_unsure=True).callers
    return {(row.path, row.line): row.doubt for row in rows if row.confidence == "low"}


@pytest.fixture(scope="module")
def shop(service):
    return service.index(SHOP)


def test_none_is_said_only_where_no_line_is_left(shop):
    assert shop.text("get_callers", symbol_id="quiet") == "No callers"
    assert shop.text("get_callers", symbol_id="documented") == "0 calls\n1 mention"
    assert shop.text("get_callers", symbol_id="handed_over") == "0 calls\nmaybe shop/alerts.py: 7 value"


@pytest.mark.parametrize("tool", ["get_callers", "find_references", "get_impact", "get_symbol_context"])
def test_every_tool_shows_the_few_lines_that_are_left(shop, tool):
    assert "shop/alerts.py: " in shop.text(tool, symbol_id="Check.label")
    text = shop.text(tool, symbol_id="templated")
    assert "maybe explore.ipynb: 3" in text and "maybe shop/mail.html: 1" in text


def test_impact_is_complete_only_where_nothing_is_left(shop):
    names = ("quiet", "templated", "documented", "Check.label")
    assert [name for name in names if shop.call("get_impact", symbol_id=name)["complete"]] == ["quiet"]


def test_many_lines_are_counted_by_kind_and_other_files_are_named():
    files = {"a.py": "def save(): ...\n", "b.py": "def f(x):\n" + "    x.save(1)\n" * 6 + "    # save it\n"}
    files |= {f"page{number}.html": "{{ form.save }}\n" for number in range(5)}
    answer = get_callers(view_of(files), PAGE, "save")
    assert list(answer.render(3))[1] == (
        "maybe 6 unresolved, 5 in other file types (page0.html, page1.html, page2.html and 2 more), 1 mention; "
        "see include_unsure"
    )
    assert (answer.callers, answer.unsure, len(unsure(files, "save"))) == ([], 12, 12)


def test_a_librarys_result_an_unknown_alias_and_an_unpacked_member_are_left_over():
    files = {
        "a.ts": "export class Prices { reprice() {} }\nexport function cents() {}\n",
        "b.ts": 'import { make } from "nest";\nimport { Prices } from "./a";\nmake().pick(Prices).reprice();\n',
        "c.ts": 'import { cents } from "#money";\n\ncents();\n',
        "d.ts": "const { reprice } = useStore();\nlater(reprice);\nreprice();\n",
    }
    assert unsure(files, "Prices.reprice").keys() == {("b.ts", 3), ("d.ts", 1), ("d.ts", 3)}
    assert unsure(files, "cents").keys() == {("c.ts", 1), ("c.ts", 3)}


def test_a_guess_at_a_namesake_does_not_hide_the_line():
    classes = "".join(f"class {name}:\n def store_it(s): ...\n" for name in ("Disk", "Cloud"))
    files = {"a.py": classes + "def f(disk):\n disk.store_it()\n"}
    assert unsure(files, "Cloud.store_it") == {("a.py", 6): "unresolved"}


def test_code_without_facts_is_searched_as_text():
    files = {"a.js": "export function boot() {}\n", "bundle.js": "var a=1;" * 2000 + "boot();"}
    assert unsure(files, "boot") == {("bundle.js", 1): "other_file"}


def test_an_anonymous_default_export_is_sought_by_its_files_name():
    files = {"src/money.js": "export default function () {}\n", "b.js": 'import money from "#lib/money";\nmoney();\n'}
    assert ("b.js", 2) in unsure(files, "default")


@pytest.mark.parametrize("path", SAMPLES)
def test_a_line_of_any_shape_that_holds_the_name_is_reported(path):
    chance = random.Random(path)
    pieces = ["x", "y[0]", "(", ")", "[", "]", "?", ":", ".", "->", "::", "f()", "&", " ", ",", "'", "1"]
    other, use = f"other_{path}", {"a.sh": "total", "a.R": "zed$total(1)"}.get(path, "zed.total(1)")
    for _ in range(15):
        noise = ["".join(chance.choices(pieces, k=chance.randrange(5))) for _ in range(2)]
        view = view_of({path: SAMPLES[path], other: f"\n{noise[0]} {use} {noise[1]}\n"})
        target = next(each for each in view.files[path].named("total") if "declaration" not in each.definition.tags)
        rows = find_references(view, PAGE, target.id, include_unsure=True).references
        defines_its_own = bool(view.files[other].named("total"))
        assert defines_its_own or (other, 2) in {(row.path, row.line) for row in rows}, noise


def test_a_file_that_was_not_read_is_named_until_it_is(service):
    project = service.index({"a.py": "def _lonely(): ...\n", "film.mp4": ""})
    for name in ("huge.py", "film.mp4"):
        (project.root / name).write_text("# padding\n" * 1000)
        os.truncate(project.root / name, 33 * 2**20)
    project.reindex()
    for tool, arguments in (("get_callers", {"symbol_id": "_lonely"}), ("find_dead_code", {})):
        text = project.text(tool, **arguments)
        assert "Not read, and may hold uses: huge.py (too large" in text and "film" not in text
    assert not project.call("get_impact", symbol_id="_lonely")["complete"]
    (project.root / "huge.py").unlink()
    project.reindex()
    assert project.text("get_callers", symbol_id="_lonely") == "No callers"


def test_a_review_names_unsure_callers_and_claims_no_missing_test(service):
    routed = 'from flask import Flask\napp = Flask(__name__)\n@app.get("/ping")\ndef ping():\n    return 1\n'
    root = service.new_folder(SHOP)
    commit(root, {"web.py": routed})
    project = service.index(root)
    models = (root / "shop/models.py").read_text()
    edited = models.replace("label(self)", "label(self, long)").replace("def templated(): ...\n", "")
    project.write({"shop/models.py": edited.replace("quiet(): ...", "quiet(): 1"), "web.py": routed.replace("1", "2")})
    project.reindex()
    text = project.text("get_review_context")
    assert "shop/alerts.py" in text and "maybe shop/mail.html: 1" in text
    assert project.call("get_review_context")["untested"] == ["shop/models.py::quiet#function"]
