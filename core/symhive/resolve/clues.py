"""Notes which function bodies a guess rests on, so that a save drops just the guesses that it may have changed.

A proof reads only the interfaces of other files (`interface.py`). A guess may read inside their functions: the calls
of some name, or what a function does with a variable. Whoever reads there first notes a *clue*: a word that
the functions which it reads must hold. Clues pass outwards to every answer that is made from this one, even when it
comes from memory.

The invariant is that an edit which keeps all interfaces can change an answer only if it touches one of its clues.
"""

import re
import threading
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, TypeVarTuple

from symhive.base.text import decode
from symhive.resolve.edits import Edit
from symhive.resolve.limits import MAX_NAMESAKES
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

Given = TypeVarTuple("Given")
Clue = tuple[str, str]  # a path and a word

_ANY_FILE = ""
_WORD = re.compile(rb"[\w\x80-\xff]+")


class _Noted(threading.local):
    def __init__(self) -> None:
        self.open: list[set[Clue]] = []  # for each answer that this thread is working out, the innermost last


_noted = _Noted()


class Resting(NamedTuple):
    """An answer as it is kept, if it has any clues."""

    answer: Any
    clues: frozenset[Clue]


def note_reading(file: File, word: str) -> None:
    """The answer rests on those functions of the file that hold the word, or have it as their name."""
    _note([(file.path, _last_word(word))])


def note_callers(name: str) -> None:
    """The answer rests on which files call the name, unless those are more than `MAX_NAMESAKES`."""
    _note([(_ANY_FILE, name)])


def touched_by(edits: Collection[Edit], view: View) -> set[Clue]:
    """The clues of edits that keep all interfaces. `view` is the one after them."""
    found: set[Clue] = set()
    for edit in edits:
        path = edit.after.path
        for file, bodies in (edit.before, edit.old_bodies), (edit.after, edit.new_bodies):
            words = (word for body in bodies for word in _WORD.findall(file.content.source, *body))
            found.update((path, decode(word)) for word in words)
        found.update((path, _last_word(name)) for name in edit.names)
        old, new = (set(each.content.summary().called) for each in (edit.before, edit.after))
        found.update((_ANY_FILE, name) for name in old ^ new if len(view.calling[name]) <= MAX_NAMESAKES + len(edits))
    return found


def _last_word(text: str) -> str:
    return "".join(map(decode, _WORD.findall(text.encode())[-1:]))


def _note(clues: Iterable[Clue]) -> None:
    if _noted.open:
        _noted.open[-1].update(clues)


def with_clues(compute: Callable[[*Given], Any], *arguments: *Given) -> Any:
    """The answer in the form in which to keep it. `opened` gives it back."""
    _noted.open.append(clues := set[Clue]())
    try:
        answer = compute(*arguments)
    finally:
        _noted.open.pop()
    return Resting(answer, frozenset(clues)) if clues else answer


def opened(kept: Any) -> Any:
    if type(kept) is not Resting:
        return kept
    _note(kept.clues)
    return kept.answer
