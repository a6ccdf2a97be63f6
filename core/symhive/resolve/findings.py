"""What has been resolved in each file, kept from one view to the next while edits change no interface.

Agents save all the time, and each save makes a new view with a new resolver. Starting from nothing would make every
question about a much used name as slow as the first. So the final results are kept here, by file, and are handed to
the next view if no path came or went, no manifest changed and every edited file kept its interface (`interface.py`).
Otherwise the next view starts empty. The intermediate answers behind proofs go along with them (`remembering.py`).
A guess may also rest on the bodies of other files, and is dropped if one of those was rewritten (`clues.py`).

The invariant is that a finding equals what a new resolver would find. Two things make that hold after an edit. A
finding is stored under the `File` in which it was found, and an edit makes a new `File`, so the edited file's own
findings are never met again. And a finding points into other files only through a `Symbol`, which is a file and the
number of a definition. An edit that keeps the interface keeps those numbers, so only the file has to be swapped.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import structs

from symhive.base.allowance import Allowance, Cache
from symhive.base.deadline import checked, checkpoint, in_time, time_is_up
from symhive.resolve.clues import Resting, opened, touched_by, with_clues
from symhive.resolve.edits import edits_in
from symhive.resolve.interface import keeps_interfaces
from symhive.resolve.limits import FINDINGS_BYTES
from symhive.resolve.project import Project
from symhive.resolve.reference import Dependency, Leftover, Receiver, Reference
from symhive.resolve.remembering import Memory
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import Change, View

T = TypeVar("T")
Q = TypeVar("Q", bound=Hashable)
Found = TypeVar("Found", bound=Reference | Leftover | Receiver | Dependency)

# Measured averages, with the keys, names and tuples that go with each.
_BYTES_PER_ENTRY = 250
_BYTES_PER_CLUE = 60
_BYTES_PER_ITEM: dict[type, int] = {Leftover: 110, Receiver: 130, Reference: 260, Dependency: 700}

_GUESS = object()  # marks the key of a guess

allowance = Allowance(FINDINGS_BYTES)


class Search(NamedTuple, Generic[Found]):
    """What `find` gives for each of the files. `question` must tell apart all that it depends on but the file."""

    files: Sequence[File]
    question: Hashable
    find: Callable[[File], Iterable[Found]]


class Findings:
    def __init__(self, view: View) -> None:
        self._files = view.files
        self._cache = Cache(allowance)
        self.memory = Memory()  # for the view's resolver
        self._manifests = view.derived(Project).manifests  # grows as this view's questions read more of them
        self._earlier_manifests: frozenset[str] = frozenset()
        self._replaced: frozenset[File] = frozenset()  # the older versions at which findings may still point

    def after(self, view: View, changes: list[Change]) -> "Findings":
        following = Findings(view)
        # The older view may still be answering questions. The entries are copied before the manifests, so that every
        # manifest that a copied entry depends on is included.
        size, entries = self._cache.share.take_over(), self._cache.entries.copy()
        memory = self.memory.handed_to(view.files)
        manifests = self._earlier_manifests | self._manifests.copy()
        replaced = [before for before, _ in changes if before]
        is_worth_it = entries or memory.inherited
        if is_worth_it and manifests.isdisjoint(file.path for file in replaced) and keeps_interfaces(changes):
            following.memory = memory
            following._cache.entries = _untouched(entries, changes, view)
            following._earlier_manifests, following._replaced = manifests, self._replaced.union(replaced)
            following._cache.share.charge(max(size, len(entries) * _BYTES_PER_ENTRY))
        return following

    def of(self, searches: Sequence[Search[Found]], skipped: set[str] | None = None) -> list[list[Found]]:
        """The findings of each search. With `skipped`, files for which no time is left are noted there and left out.

        Decoding a file costs more than most searches of it, and few files stay decoded. So each file is taken once,
        and all the searches that need it are run then.
        """
        known = self._cache.entries
        found: dict[tuple[File, Hashable], Sequence[Found]] = {}
        missing: dict[File, dict[Hashable, Callable[[File], Iterable[Found]]]] = {}
        for files, question, find in checked(searches):
            for file in files:
                if (kept := known.get(key := (file, question))) is None:
                    missing.setdefault(file, {})[question] = find
                elif kept := opened(kept):
                    found[key] = kept
        waiting = sorted(missing, key=attrgetter("path"))
        for position, file in enumerate(fetched(waiting)):
            if skipped is not None and time_is_up():
                skipped.update(each.path for each in waiting[position:])
                break
            for question, find in missing[file].items():
                if in_file := self._find(file, question, find):
                    found[file, question] = in_file
        return [
            self._current([each for file in files for each in found.get((file, question), ())])
            for files, question, _ in searches
        ]

    def figures(self, asked: Mapping[File, Sequence[Q]], topic: str, find: Callable[[File, Q], T]) -> Iterator[T]:
        """What `find` gives for each file and each of its questions, in no order, until the time is up.

        This is for a few figures that are worked out from many findings. They may name a definition by its path and
        number, but must not hold a `Symbol` or a `File`.
        """
        missing: dict[File, list[Q]] = {}
        for file, questions in checked(asked.items()):
            for question in questions:
                kept: Any = self._cache.entries.get((file, topic, question))
                if kept is None:
                    missing.setdefault(file, []).append(question)
                else:
                    yield opened(kept)
        waiting = ((file, question) for file in fetched(missing) for question in missing[file])
        for file, question in in_time(waiting):
            found = with_clues(find, file, question)
            self._cache.keep((file, topic, question), found, 2 * _BYTES_PER_ENTRY + _size_of_clues(found))
            yield opened(found)

    def guess(self, file: File, start: int, make: Callable[[], Iterable[Symbol]]) -> tuple[Symbol, ...]:
        """The targets that are guessed for one call. A guess costs far more than a proof, so each is kept by itself."""
        kept = self._cache.entries.get(key := (file, _GUESS, start))
        if kept is None:
            kept = with_clues(lambda: tuple(make()))
            self._cache.keep(key, kept, _BYTES_PER_ENTRY + _size_of_clues(kept))
        return tuple(self._symbol(each) if each.file in self._replaced else each for each in opened(kept))

    def in_file(self, file: File, question: Hashable, find: Callable[[File], Iterable[Found]]) -> list[Found]:
        found = self._cache.entries.get((file, question))
        return self._current(list(self._find(file, question, find) if found is None else opened(found)))

    def _find(self, file: File, question: Hashable, find: Callable[[File], Iterable[Found]]) -> Sequence[Found]:
        checkpoint()
        kept = with_clues(lambda: tuple(find(file)))
        found: Sequence[Found] = opened(kept)
        size = _BYTES_PER_ENTRY + (len(found) * _BYTES_PER_ITEM[type(found[0])] if found else 0)
        self._cache.keep((file, question), kept, size + _size_of_clues(kept))
        return found

    def _current(self, found: list[Found]) -> list[Found]:
        """Points the findings at this view's version of each edited file."""
        replaced = self._replaced
        for position, each in enumerate(found if replaced else ()):
            for symbol in each.targets:
                if symbol.file in replaced:
                    found[position] = self._repointed(each)
                    break
        return found

    def _repointed(self, found: Found) -> Found:
        fields = {"symbols", "targets", "undecided"}.intersection(found.__struct_fields__)
        return structs.replace(found, **{name: tuple(map(self._symbol, getattr(found, name))) for name in fields})

    def _symbol(self, older: Symbol) -> Symbol:
        return Symbol(self._files[older.file.path], older.index)


def _untouched(entries: dict[Any, Any], changes: list[Change], view: View) -> dict[Any, Any]:
    """Without what rests on a rewritten function. The guesses in an edited file's other functions move with them."""
    edits = {each.before: each for each in edits_in(changes).values()}
    touched = touched_by(edits.values(), view)
    for key in [key for key, kept in entries.items() if type(kept) is Resting and not touched.isdisjoint(kept.clues)]:
        del entries[key]
    for key in [key for key in entries if key[1] is _GUESS and key[0] in edits]:
        kept, edit, start = entries.pop(key), edits[key[0]], key[2]
        if not edit.rewrites(start):
            entries[edit.after, _GUESS, edit.moved(start)] = kept
    return entries


def _size_of_clues(kept: object) -> int:
    return _BYTES_PER_ENTRY + len(kept.clues) * _BYTES_PER_CLUE if type(kept) is Resting else 0
