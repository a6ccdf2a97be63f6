"""A call on what a library hands back is likelier to be a use than a word in a template."""

from symhive.features.changes.diff import Diff
from symhive.features.changes.risk import findings_of
from symhive.features.rename.rename import plan_rename
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Page
from symhive.tools.core.callers import find_references, get_callers
from symhive.tools.sites import Leftovers
from tests.support.views import view_of

MODELS = """from storage import models
class Check:
    def label(self): ...
class Flip:
    owner = models.Link(Check)
"""
ALERTS = "from models import Flip\ndef alert(flip: Flip):\n"
CALL, TEMPLATE = "    flip.owner.label()\n", "{{ check.label }}\n"


def project(calls, templates):
    return {"models.py": MODELS, "z.py": ALERTS + CALL * calls, "a.html": TEMPLATE * templates}


def review_of_a_new_parameter(files):
    before, after = view_of(files), view_of(files | {"models.py": MODELS.replace("(self)", "(self, short)")})
    diff = Diff("old", "new", {"models.py": before.files["models.py"]}, {"models.py": after.files["models.py"]})
    findings, _ = findings_of(after.derived(Graph), diff, diff.changes)
    return next(each for each in findings if each.change.symbol.name == "label")


def test_a_review_shows_such_calls_before_templates():
    shown = Leftovers.of(review_of_a_new_parameter(project(2, 40)).leftovers, {}, first=20).lines
    assert [(each.path, each.line) for each in shown[:3]] == [("z.py", 3), ("z.py", 4), ("a.html", 1)]


def test_such_calls_raise_the_risk():
    assert review_of_a_new_parameter(project(7, 0)).risk == "high"


def test_a_rename_lists_them_first():
    renaming = plan_rename(view_of(project(1, 2)), "models.py::Check.label", "title")
    assert [each.path for each in renaming.uncertain] == ["z.py", "a.html", "a.html"]


def test_whichever_kind_is_few_is_shown():
    for calls, templates, path in ((1, 40, "z.py"), (40, 1, "a.html")):
        answer = get_callers(view_of(project(calls, templates)), Page(100, 0, 0), "models.py::Check.label")
        assert [each.path for each in answer.leftovers.lines] == [path]


def test_an_import_in_code_that_is_too_dense_to_parse_is_no_mere_mention():
    files = {"a.py": "def run(): ...\n", "b.py": f"from a import run as go\nx = [{'1,' * 40_000}]\ngo()\n"}
    assert get_callers(view_of(files), Page(100, 0, 0), "a.py::run").leftovers.counts == {"other_file": 1}


def test_a_call_that_is_followed_to_a_function_still_counts_for_the_field_that_it_names():
    files = {"m.lua": "local M = {}\nfunction M.start() end\nM.run = M.start\nreturn M\n"}
    view = view_of(files | {"use.lua": 'local m = require("m")\nm.run()\n'})
    answer = find_references(view, Page(100, 0, 0), "m.lua::M.run")
    assert [(each.path, each.line) for each in answer.leftovers.lines] == [("use.lua", 2)]
