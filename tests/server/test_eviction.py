"""Views leave by the memory that the process really takes."""

import mmap
from collections import OrderedDict

import pytest

from symhive.base import heap
from symhive.base.deadline import Question, asking
from symhive.base.limits import MB
from symhive.runtime.eviction import Evictor
from symhive.runtime.views import Views, _Slot
from tests.support.views import view_of


def filled(megabytes):
    memory = mmap.mmap(-1, megabytes * MB, flags=mmap.MAP_PRIVATE)
    for at in range(0, len(memory), mmap.PAGESIZE):
        memory[at] = 1
    return memory


@pytest.fixture
def views():
    made = Views.__new__(Views)  # with no store, since nothing is loaded
    made._slots, made.on_drop = OrderedDict(), lambda repo_id: None
    return made


@pytest.fixture
def evictor(views, monkeypatch):
    monkeypatch.setenv("SYMHIVE_VIEW_MEMORY_MB", "100")
    view_of({"a.py": ""})  # loads the grammar
    heap.collect_all()
    return Evictor(views)


def load(views, name, megabytes):
    view = view_of({"a.py": ""})
    view.held = filled(megabytes)
    views._slots[name] = _Slot(0, view)


def test_only_what_does_not_fit_is_dropped(views, evictor):
    load(views, "first", 40)
    load(views, "second", 40)
    garbage = [filled(60)]
    garbage.append(garbage)
    del garbage
    evictor.look()
    assert views.loaded() == {"first", "second"}

    with asking(Question(60, usual_cpu_seconds=1)), filled(40):  # the scratch space of a heavy question
        evictor.look()
    assert views.loaded() == {"first", "second"}

    load(views, "third", 40)
    evictor.look()
    assert views.loaded() == {"second", "third"}
    assert evictor.used < evictor.limit
