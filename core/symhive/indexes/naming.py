"""Which files hold a name."""

from symhive.base.text import decompress
from symhive.indexes.text import Needs, Sieve
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View

# Building the text index costs about as much as fifteen scans, so a view's first few names do without it.
MAX_SCANS = 4


class Naming:
    """`view.derived(Naming)`"""

    def __init__(self, view: View) -> None:
        self._view = view
        self._scans = 0
        self._found: dict[str, list[File]] = {}

    def advance(self, changes: list[Change]) -> None:
        self._found.clear()

    def files(self, name: str) -> list[File]:
        """In the order of their paths. Some may hold only a longer word."""
        if name not in self._found:
            self._found[name] = sorted(self._holding(name), key=lambda file: file.path)
        return self._found[name]

    def _holding(self, name: str) -> list[File]:
        if self._scans >= MAX_SCANS or self._view.has(Sieve):
            # In JSON, as in a notebook, the letter of a `\n` or `\t` before a name joins it.
            spellings = tuple(Needs((f" {before}{name} ",)) for before in ("", "n", "t"))
            return list({block.file for block in self._view.derived(Sieve).blocks(Needs(choices=(spellings,)))})
        self._scans += 1
        written = name.encode()
        return [file for file in self._view.files.values() if written in decompress(file.content.compressed)]
