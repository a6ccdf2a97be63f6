"""Finds the file and the symbol at a place that was written down elsewhere, such as a frame of a stack trace."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from copy import copy

from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import Change, View

# A root, a drive, a scheme, a home folder, a step up or a host name: what no path inside a repository starts with.
_FOREIGN_START = re.compile(r"/|[A-Za-z][\w+.-]*:|~|\.\./|[\w-]+(?:\.[\w-]+)+/")
# Where package managers and toolchains keep other people's code.
_INSTALLED = re.compile(
    r"/(?:(?:site|dist)-packages|node_modules|vendor|gems|pkg/mod|registry/src|usr/(?:local/)?lib)/"
)


class FileNames:
    """The paths of a view by their last part. Get it with `view.derived(FileNames)`."""

    def __init__(self, view: View) -> None:
        self._paths: dict[str, list[str]] = defaultdict(list)
        for path in view.files:
            self._paths[_composed(path.rpartition("/")[2])].append(path)

    def after(self, view: View, changes: list[Change]) -> "FileNames":
        return copy(self) if all(before and after for before, after in changes) else FileNames(view)

    def paths(self, name: str) -> list[str]:
        return sorted(self._paths.get(name, ()))

    def with_stems(self, stems: frozenset[str]) -> list[str]:
        return [path for name, paths in self._paths.items() if name.rpartition(".")[0] in stems for path in paths]


def files_by_end(view: View, written: str) -> list[File]:
    """The files whose paths share the longest end with a path from any machine. There are several only in a tie.

    `/srv/app/shop/cart.py`, `C:\\build\\shop\\cart.py` and `cart.py` all mean `src/shop/cart.py`. The file's name
    alone is not enough where the folders disagree: `/usr/lib/json/cart.py` is some other file.
    """
    path = posixpath.normpath(_composed(written.strip()).replace("\\", "/"))
    if path in view.files:
        return [view.files[path]]
    parts = path.split("/")
    shared = {each: _shared_end(parts, _composed(each).split("/")) for each in view.derived(FileNames).paths(parts[-1])}
    most = max(shared.values(), default=0)
    best = [each for each, count in shared.items() if count == most]
    # `tests/fixtures/shop/cart.py` ends as `shop/cart.py` does, but only the second is matched from its start.
    whole = [each for each in best if each.count("/") + 1 == most]
    if most == 1 and len(parts) > 1:
        best = whole = whole if _could_be_a_checkout(view, path) else []
    return [view.files[each] for each in whole or best]


def symbol_at_line(file: File, line: int) -> Symbol | None:
    """The symbol that is named on the line, or else the innermost one around it."""
    holding = [each for each in file.symbols() if each.definition.start_line <= line <= each.definition.end_line]
    named = (each for each in holding if each.definition.line == line)
    return next(named, None) or max(holding, key=lambda each: each.definition.start, default=None)


def is_installed(path: str) -> bool:
    return _INSTALLED.search("/" + path.replace("\\", "/")) is not None


def _shared_end(parts: list[str], others: list[str]) -> int:
    return len(posixpath.commonprefix([parts[::-1], others[::-1]]))


def _could_be_a_checkout(view: View, path: str) -> bool:
    """Whether the path's folder may be the repository's root on another machine."""
    if not _FOREIGN_START.match(path):
        return False
    folder = posixpath.basename(posixpath.dirname(path))
    return not is_installed(path) or folder.partition("@")[0] == posixpath.basename(view.repo.partition("@")[0])


def _composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)
