"""Ties a memory to a symbol, and finds the symbol again after it was renamed or moved.

An anchor holds the symbol's id. When that id names nothing any more, the last version of the file that had it is
compared with the files where it may be now. A search that fails is not repeated until one of those files changes.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Literal, Self

from msgspec import Struct, structs

from symhive.features.changes.symbol_diff import diff_files
from symhive.features.changes.symbol_text import words_of
from symhive.snapshot.ids import split_id
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

State = Literal["same", "changed", "gone"]


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.blake2b(b"\0".join(parts), digest_size=6).hexdigest()


def _fingerprint(symbol: Symbol) -> str:
    """A digest of the symbol's code, without its name and its layout."""
    return digest(words_of(symbol))


class Anchor(Struct, frozen=True):
    id: str  # the symbol's id when it was last seen
    first_id: str
    fingerprint: str  # of the code when the memory was made
    holder: str  # the name of the outermost symbol around it, with which it would move to another file
    namesakes: list[str]  # files that already defined that name, so it did not move there
    sought_in: str = ""  # a digest of the files in which it was last looked for and not found

    @classmethod
    def of(cls, view: View, symbol: Symbol) -> Self:
        holder = symbol
        while holder.parent and "namespace" not in holder.parent.definition.tags:
            holder = holder.parent
        return cls(symbol.id, symbol.id, _fingerprint(symbol), holder.name, sorted(view.defining[holder.name]))

    @property
    def file_path(self) -> str:
        return split_id(self.id)[0]

    def symbol_in(self, file: File | None) -> Symbol | None:
        local_id = split_id(self.id)[1]
        if file is None or local_id not in file.content.local_ids:
            return None
        return Symbol(file, file.content.local_ids.index(local_id))

    def symbol(self, view: View) -> Symbol | None:
        return self.symbol_in(view.files.get(self.file_path))

    def state(self, view: View) -> State:
        symbol = self.symbol(view)
        return "gone" if not symbol else "same" if _fingerprint(symbol) == self.fingerprint else "changed"

    def is_lost(self, view: View) -> bool:
        """Whether its id names nothing, and a file where it may be has changed since the last search."""
        return not self.symbol(view) and self.sought_in != self._surroundings(view)

    def followed(self, view: View, versions: Sequence[File]) -> Self:
        """The anchor after looking for its symbol. `versions` are earlier versions of its file, oldest first."""
        if symbol := self._sought(view, versions) or self._of_another_kind(view):
            return structs.replace(self.of(view, symbol), first_id=self.first_id, fingerprint=self.fingerprint)
        return structs.replace(self, sought_in=self._surroundings(view))

    def _sought(self, view: View, versions: Sequence[File]) -> Symbol | None:
        """Tries one step first, and then save by save: a rename with a rewrite looks like another symbol."""
        known = [(at, symbol) for at, file in enumerate(versions) if (symbol := self.symbol_in(file))]
        if not known:
            return None
        (at, symbol), homes = known[-1], self._homes(view)
        if found := _successor(symbol, homes):
            return found
        for file in versions[at + 1 :]:
            symbol = _successor(symbol, [file]) or symbol  # a file saved halfway through an edit may lack it
        return _successor(symbol, homes)

    def _of_another_kind(self, view: View) -> Symbol | None:
        """An upgrade may read the same code as another kind, as a function where it saw a variable."""
        file, name = view.files.get(self.file_path), split_id(self.id)[1].rpartition("#")[0]
        namesakes = (each for each in file.symbols() if each.qualified_name == name) if file else ()
        return next((each for each in namesakes if _fingerprint(each) == self.fingerprint), None)

    def _homes(self, view: View) -> list[File]:
        """The files where it may be: its own, and those that have begun to define its holder's name."""
        paths = {self.file_path, *set(view.defining[self.holder]).difference(self.namesakes)}
        return [view.files[path] for path in sorted(paths) if path in view.files]

    def _surroundings(self, view: View) -> str:
        return digest(f"{file.path} {file.content.blob_id}".encode() for file in self._homes(view))


def _successor(symbol: Symbol, files: Sequence[File]) -> Symbol | None:
    for change in diff_files([symbol.file], files):
        if change.before == symbol:
            return change.after
    return next((each for file in files for each in file.named(symbol.name) if each.id == symbol.id), None)
