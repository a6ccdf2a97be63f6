from symhive.features.changes.before import view_before
from symhive.features.changes.diff import Diff, files_of
from tests.support.views import content_of, view_of

COMMITTED = {"a.py": "def a(): ...\n", "b.py": "def b(): ...\n"}


def saved(view, files):
    return view.overlaid({path: text and content_of(path, text) for path, text in files.items()})


def before(view, files):
    old = files_of({path: text and content_of(path, text) for path, text in files.items()})
    return view_before(view, Diff("", "", old, {path: view.files.get(path) for path in files}))


def texts(view):
    return {path: file.content.source.decode() for path, file in view.files.items()}


def test_the_view_before_a_change_outlives_further_saves():
    view = saved(view_of(COMMITTED), {"a.py": "def renamed(): ...\n"})
    first = before(view, {"a.py": COMMITTED["a.py"]})
    assert texts(first) == COMMITTED
    view = saved(view, {"b.py": None, "new.py": "x = 1\n"})
    assert before(view, {**COMMITTED, "new.py": None}) is first


def test_it_is_made_anew_for_another_base():
    view = saved(view_of(COMMITTED), {"a.py": "def renamed(): ...\n"})
    only_a = {"a.py": COMMITTED["a.py"]}
    before(view, only_a)
    # Each of these is committed, so that it is no part of the change.
    for later in ({"b.py": "def other(): ...\n"}, {"new.py": "x = 1\n"}, {"new.py": None}):
        view = saved(view, later)
        assert texts(before(view, only_a)) == texts(view) | only_a
