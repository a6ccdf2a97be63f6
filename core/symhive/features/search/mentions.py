"""The files and symbols that a text points at: by a frame, a path, a line, a dotted name or a rare name."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from symhive.base.deadline import checked
from symhive.features.places import files_by_end
from symhive.features.search.report import Report
from symhive.features.search.traces import function_at, symbol_of
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_FRAMES, MAX_PATHS, MAX_NAMES = 200, 100, 30
OPENED_TYPES, MAX_MEMBERS = 5, 15  # of the types that are named, and of the methods of each
MAX_FILES_MEANT = 3  # a path or a name that fits more points at none of them
# `shop/cart.py`, and with it a line: `:12`, `#L12`, `(12,5)`, `, line 12`.
_PLACE = re.compile(r"(?<![\w./\\~@:-])([\w./\\~@:-]+\.[A-Za-z]\w*)(?:(?::|#L|\((?=\d+[,)])|[\"`]?,? line )(\d{1,9}))?")
_SEPARATOR = re.compile(r"\.|::|->|#|\\")
_QUALIFIED = re.compile(rf"\b\w++(?:(?:{_SEPARATOR.pattern})\w++)+")


class Mentions:
    def __init__(self, view: View, report: Report) -> None:
        self._view = view
        distinct = {(each.path, each.line, *each.names): each for each in report.frames}
        found = (symbol_of(view, each) for each in checked(islice(distinct.values(), MAX_FRAMES)))
        self.frames = _numbered(filter(None, found))  # how far out each is, among the frames of this repository
        self.files: dict[str, float] = {}  # less than 1 where the path fits several
        self.lines: dict[Symbol, float] = {}
        for path, line in islice(dict.fromkeys(_PLACE.findall(report.outside_traces)), MAX_PATHS):
            self._add_place(files_by_end(view, path), int(line or 0))
        chains = [_SEPARATOR.split(each) for each in dict.fromkeys(_QUALIFIED.findall(report.outside_traces))]
        self.qualified = dict.fromkeys(pair for chain in chains for pair in pairwise(chain))
        # `shop.cart.total` names the module `shop/cart`.
        self.modules = {"/".join(chain[:end]) for chain in chains for end in range(2, min(len(chain), 10) + 1)}

    def _add_place(self, files: list[File], line: int) -> None:
        for file in files if len(files) <= MAX_FILES_MEANT else ():
            self.files[file.path] = max(self.files.get(file.path, 0), 1 / len(files))
            if line and (function := function_at(file, line)):
                self.lines[function] = 1 / len(files)

    def symbols(self, names: Iterable[str]) -> Iterator[Symbol]:
        """All that it points at, with the definitions of those `names` that few files define, and their methods."""
        view = self._view
        yield from self.frames
        yield from self.lines
        meant = [(name, view.defining[name]) for name in names if len(name) > 2]
        meant[:0] = [(name, self._holding(owner, name)) for owner, name in self.qualified]
        rare = islice((each for each in meant if 0 < len(each[1]) <= MAX_FILES_MEANT), MAX_NAMES)
        places = [(name, view.files[path]) for name, paths in rare for path in sorted(paths)]
        list(fetched({file for _, file in places}))
        named = [each for name, file in places for each in file.named(name)]
        types = [each for each in named if each.kind in TYPE_KINDS]
        yield from types
        yield from _functions(named)
        for each in types[:OPENED_TYPES]:
            yield from _functions(each.children)[:MAX_MEMBERS]

    def _holding(self, owner: str, name: str) -> list[str]:
        return list(set(self._view.defining[owner]).intersection(self._view.defining[name]))


def _functions(symbols: list[Symbol]) -> list[Symbol]:
    return [each for each in symbols if each.kind in CALLABLE_KINDS]


def _numbered(symbols: Iterable[Symbol]) -> dict[Symbol, int]:
    return {symbol: at for at, symbol in enumerate(dict.fromkeys(symbols))}
