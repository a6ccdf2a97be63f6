"""One resolver serves many threads, within a limit of memory and of time."""

import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from symhive.base.allowance import Allowance, Cache
from symhive.base.deadline import AbandonedError, Question, asking
from symhive.resolve import findings, remembering
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Detail, Page
from symhive.snapshot import content
from symhive.tools.core.callers import find_references, get_callers
from tests.resolve.test_interfaces import GO, JAVA, PYTHON, TYPESCRIPT
from tests.support.body_edits import afresh, answers
from tests.support.views import split_files, view_of

CIRCULAR = """
    #- circle.py
    from shapes import A
    def one(n):
        return two(n) if n else A()
    def two(n):
        return one(n)
    one(1).hit()
    two(1).hit()
"""
C = """
    #- inner.h
    static int twice(int n) { return 2 * n; }
    #- outer.h
    #include "inner.h"
    #- one.c
    #include "outer.h"
    int one(void) { return twice(1); }
    #- two.c
    static int twice(int n) { return n + n; }
    int two(void) { return twice(1); }
"""
FILES = {path: text for each in (PYTHON, CIRCULAR, TYPESCRIPT, GO, JAVA, C) for path, text in split_files(each).items()}


@pytest.fixture
def eager_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("limit", [None, 30_000], ids=["with room", "while being forgotten"])
@pytest.mark.usefixtures("eager_threads")
def test_questions_asked_at_once_get_the_answers_of_those_asked_in_turn(limit, monkeypatch):
    view = view_of(FILES)
    symbols = list(view.symbols())
    expected = answers(view, symbols, view.files.values())
    for module in (content, findings, remembering) if limit else ():
        monkeypatch.setattr(module, "allowance", Allowance(limit))
    for _ in range(3):
        view = afresh(view)
        for file in view.files.values():
            file.content.forget()

        def ask(seed, view=view):
            return answers(view, Random(seed).sample(symbols, len(symbols)), view.files.values())

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(ask, range(4))) == [expected] * 4


def test_all_views_together_keep_no_more_than_the_allowances(monkeypatch):
    for module in (content, findings, remembering):
        monkeypatch.setattr(module, "allowance", Allowance(200_000))
    calls = "".join(f"def run{number}():\n    hit({number})\n" for number in range(40))
    files = {"a.py": "def hit(n): ...\n"} | {f"use{n}.py": f"from a import hit\n{calls}" for n in range(15)}
    views = [view_of(files) for _ in range(3)]
    for view in views:
        assert len(view.derived(Graph).calls_to(*view.named("hit"))) == 600
    assert not any("source" in vars(file.content) for file in views[0].files.values())
    assert not views[0].derived(Graph).resolver.memory.entries


def test_an_allowance_empties_the_cache_that_was_filled_longest_ago():
    allowance = Allowance(100)
    first, second, third = (Cache(allowance) for _ in range(3))
    for cache in (first, second, first, third):
        cache.keep("key", "value", 30)
    assert [bool(each.entries) for each in (first, second, third)] == [True, False, True]
    assert allowance.used == 90


@pytest.mark.parametrize("tool", [get_callers, find_references])
def test_past_the_deadline_an_answer_names_the_files_left_and_is_not_kept(tool):
    view = view_of({"a.py": "def hit(): ...\n"} | {f"use{n}.py": "from a import hit\nhit()\n" for n in range(4)})
    with asking(Question(0)):
        hurried = tool(view, Page(100, 0, 4000), "a.py::hit")
    assert [*hurried.render(max(Detail))][-1] == (
        "Not read, and may hold uses: a.py (time ran out), use0.py (time ran out), use1.py (time ran out) and 2 more"
    )
    whole = tool(view, Page(100, 0, 4000), "a.py::hit")
    assert whole.total >= 4
    assert not whole.leftovers


def test_the_resolver_stops_for_a_caller_who_left_and_answers_the_next_one():
    view = view_of(FILES)
    symbols = list(view.symbols())
    with asking(Question(60)) as question, pytest.raises(AbandonedError):
        answers(view, symbols[:3], [])
        question.has_ended, question.next_look = True, 0
        answers(view, symbols, [])
    assert answers(view, symbols, []) == answers(afresh(view), symbols, [])
