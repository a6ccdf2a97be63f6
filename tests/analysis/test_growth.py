"""Work grows no faster than the code. It is counted in function calls, which no load on the machine changes."""

import cProfile
import pstats

import pytest

from symhive.base.deadline import Question, asking
from symhive.features.rename.family import family_of
from symhive.features.rename.subject import Subject
from symhive.resolve.graph import Graph
from symhive.tools.edit.edit_plan import plan_for
from symhive.tools.registry import all_tools
from tests.support.shapes import SHAPES
from tests.support.views import content_of, view_of

SMALL, FACTOR, ALLOWED = 20, 10, 13
SAMPLE = """
    #- shop.py
    def charge(amount):
        return amount
    def checkout():
        total = 1
        return charge(total)
    def _forgotten(): ...
    #- report.py
    from shop import checkout
    def daily():
        print(1)
        return checkout()
"""


def ask(view, name, **arguments):
    tool = all_tools()[name]
    return tool.run(tool.parse(arguments), View=view)


def calls_made(work, *arguments):
    profile = cProfile.Profile()
    profile.runcall(work, *arguments)
    return pstats.Stats(profile).total_calls


def target_in(view):
    return view.named("target")[0]


def prepare_rename(view):
    graph = view.derived(Graph)
    Subject(graph, family_of(graph, target_in(view)))


QUESTIONS = {
    "find_dead_code": lambda view: ask(view, "find_dead_code"),
    "get_hotspots": lambda view: ask(view, "get_hotspots"),
    "get_impact": lambda view: ask(view, "get_impact", symbol_id=target_in(view).id),
    "edit_plan": lambda view: plan_for(view, target_in(view).id),
    "rename": prepare_rename,
}


@pytest.mark.parametrize(
    ("shape", "question"),
    [
        ("python-methods", "find_dead_code"),
        ("python-classes", "find_dead_code"),
        ("python-classes", "get_impact"),
        ("python-overrides", "get_impact"),
        ("python-overrides", "edit_plan"),
        ("python-overrides", "rename"),
        ("python-function", "get_hotspots"),
        ("java-overloads", "get_impact"),
        ("go-types", "get_impact"),
        ("rust-impls", "get_impact"),
    ],
)
def test_a_file_ten_times_as_large_takes_about_ten_times_the_work(shape, question):
    work = QUESTIONS[question]
    work(view_of(SHAPES[shape](2)))  # loads whatever is loaded once
    small, large = (calls_made(work, view_of(SHAPES[shape](size))) for size in (SMALL, SMALL * FACTOR))
    assert large < ALLOWED * small


@pytest.mark.parametrize("tool", ["find_dead_code", "get_hotspots", "get_complexity_metrics", "detect_patterns"])
def test_a_save_does_not_make_an_analysis_read_the_other_files_again(tool):
    def module(number, value):
        steps = (f"def step_{number}_{each}(x):\n    if x:\n        shared({value})\n" for each in range(20))
        used = ", ".join(f"step_{number}_{each}" for each in range(20))
        return f"from common import shared\n{''.join(steps)}STEPS = [{used}]\n"

    files = {f"part_{number}.py": module(number, 1) for number in range(20)} | {"common.py": "def shared(x): ...\n"}
    view = view_of(files)
    first = calls_made(ask, view, tool)
    files["part_0.py"] = module(0, "shared(2)")
    saved = view.overlaid({"part_0.py": content_of("part_0.py", files["part_0.py"])})
    assert calls_made(ask, saved, tool) < first / 2
    assert ask(saved, tool) == ask(view_of(files), tool)


@pytest.mark.parametrize("tool", ["get_callers", "get_architecture_map"])
def test_a_save_does_not_decode_again_the_files_that_had_no_links(tool):
    idle = "class Part{0}:\n    def __init__(self):\n        self.registered = {0}  # gql, celery\n"
    files = {f"part_{number}.py": idle.format(number) for number in range(20)}
    view = view_of(files | {"page.html": "{% load shop %}{{ a }}", "main.py": "def start():\n    print(1)\n"})
    arguments = {"symbol_id": "part_0.py::Part0.__init__#method"} if tool == "get_callers" else {}
    first = ask(view, tool, **arguments)
    for file in view.files.values():  # as when a large repository needs the room
        file.content.forget()
    saved = view.overlaid({"main.py": content_of("main.py", "def start():\n    print(2)\n")})
    assert ask(saved, tool, **arguments) == first
    assert sum(bool(saved.files[path].content.decoded_bytes) for path in files) <= 1


def test_hotspots_say_when_there_is_too_much_code_to_guess(monkeypatch):
    files = {
        "cart.py": "class Cart:\n    def add_line(self): ...\ndef empty(): ...\n",
        "use.py": "from cart import empty\ndef fill(cart):\n    cart.add_line()\n    cart.add_line()\n    empty()\n",
    }
    whole = ask(view_of(files), "get_hotspots")
    assert ([each.name for each in whole.symbols], whole.notes) == (["add_line", "empty"], [])
    monkeypatch.setattr("symhive.features.analysis.hotspots.MAX_GUESSED_CALLS", 2)
    proven = ask(view_of(files), "get_hotspots")
    assert [each.name for each in proven.symbols] == ["empty"]
    assert "not counted" in proven.notes[0]
    assert ask(view_of(files), "get_hotspots", file_pattern="use.py").notes == []


def test_dead_code_lists_nothing_until_every_file_has_been_read():
    view = view_of(SAMPLE)
    ask(view, "find_dead_code")
    assert [each.name for each in ask(view, "find_dead_code").symbols] == ["_forgotten", "daily"]
    view = view.overlaid({"late.py": content_of("late.py", "from shop import _forgotten\n")})
    with asking(Question(0)):
        hurried = ask(view, "find_dead_code")
    assert (hurried.symbols, hurried.complete) == ([], False)
    whole = ask(view, "find_dead_code")
    assert ([each.name for each in whole.symbols], whole.complete) == (["daily"], True)


@pytest.mark.parametrize("tool", ["get_hotspots", "get_complexity_metrics", "extract_conventions", "get_import_graph"])
def test_an_analysis_that_ran_out_of_time_says_so_and_is_not_kept(tool):
    view = view_of(SAMPLE)
    with asking(Question(0)) as question:
        hurried = ask(view, tool)
    assert question.was_cut_short
    assert hurried != ask(view, tool) == ask(view_of(SAMPLE), tool)


def test_an_impact_that_ran_out_of_time_is_not_complete():
    view = view_of(SAMPLE)
    with asking(Question(0)):
        hurried = ask(view, "get_impact", symbol_id="charge")
    assert (hurried.total, hurried.complete, hurried.deeper) == (0, False, False)
    whole = ask(view, "get_impact", symbol_id="charge")
    assert (whole.total, whole.complete) == (2, True)
