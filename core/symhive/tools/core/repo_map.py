"""A map of the whole repository, with what it is for first, and then what the code relies on most."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from symhive.base.wording import counted
from symhive.features.purpose import in_order_of, purpose_of
from symhive.features.search.filters import Filters
from symhive.indexes.importance import Importance
from symhive.runtime.answer import Detail, Listing, Page
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View
from symhive.tools.core.outline import OutlineRow
from symhive.tools.purpose_rows import PurposeRows
from symhive.tools.registry import tool
from symhive.tools.sites import short_name

LEADING_SYMBOLS, FOLDERS_SHOWN, LANGUAGES_SHOWN = 6, 12, 5
FETCHED_FILES = 25  # at a time, since a map seldom has room for all that it is asked for
PURPOSE_SHARE = 0.45  # of the budget, at most
LEAST_TOKENS = 3  # for a name


class Totals(Struct):
    repo: str
    files: int
    languages: dict[str, int]
    folders: dict[str, int]  # the largest, by their files of code

    @classmethod
    def of(cls, view: View, files: list[File]) -> "Totals":
        languages = Counter(file.content.language for file in files)
        folders = _folders(Counter(file.path.rpartition("/")[0] for file in files))
        return cls(view.repo, len(files), _largest(languages, LANGUAGES_SHOWN), _largest(folders, FOLDERS_SHOWN))

    def lines(self) -> Iterator[str]:
        yield f"{self.repo}: {counted(self.files, 'file')} ({_counted(self.languages)})"
        if self.folders:
            yield f"folders: {_counted(self.folders)}"


def _folders(direct: Counter[str]) -> Counter[str]:
    """Files by folder, at the first depth where no folder holds half of them. `direct` leaves out subfolders."""
    places = [(folder.split("/"), count) for folder, count in direct.items() if folder]
    counts: Counter[str] = Counter()
    for depth in range(1, max((len(place) for place, _ in places), default=0) + 1):
        counts = Counter()
        for place, count in places:
            counts["/".join(place[:depth]) + "/"] += count
        if 2 * max(counts.values()) < direct.total():
            break
    return counts


def _largest(counts: Counter[str], most: int) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most])


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


class MapRow(Struct):
    path: str
    symbols: list[OutlineRow]
    total: int
    summary: str = ""

    @classmethod
    def of(cls, file: File, symbols: list[Symbol], summary: str = "") -> "MapRow":
        return cls(file.path, [OutlineRow.nested(each) for each in symbols], file.content.symbols, summary)

    def names(self) -> str:
        more = f" +{self.total - len(self.symbols)}" * (self.total > len(self.symbols))
        return ", ".join(short_name(row.id) for row in self.symbols) + more


class RepoMap(Listing, kw_only=True):
    ROWS = "files"
    totals: Totals
    files: list[MapRow]
    purpose: PurposeRows | None = None  # on the first page

    def render(self, detail: Detail) -> Iterator[str]:
        yield from self.totals.lines()
        yield from self.purpose.lines() if self.purpose else ()
        yield "Files and symbols, the most important first:"
        for row in self.files:
            if detail is Detail.SOURCE:
                yield row.path + f" ({len(row.symbols)} of {row.total})" * (row.total > len(row.symbols))
                for each in row.symbols:
                    yield f" {short_name(each.id).removesuffix(each.name)}{each.label(detail)}"
            else:
                yield f"{row.path}: {row.names()}"


def overview_of(view: View, importance: Importance, file_pattern: str) -> tuple[Totals, list[File]]:
    """The totals, and the files that define anything, the most relied on first."""
    files = importance.files
    if file_pattern:
        files = list(filter(Filters.of(view, file_pattern=file_pattern).has_file, files))
    return Totals.of(view, files), [file for file in files if file.content.symbols]


def leading_rows(importance: Importance, files: Sequence[File]) -> Iterator[MapRow]:
    for start in range(0, len(files), FETCHED_FILES):
        for file in fetched(files[start : start + FETCHED_FILES]):
            yield MapRow.of(file, importance.symbols_of(file, LEADING_SYMBOLS))


def within_reach(rows: Iterator[MapRow], page: Page) -> list[MapRow]:
    """Stops where even bare names could no longer fit."""
    taken, room = [], page.max_tokens
    for row in rows:
        taken.append(row)
        room -= LEAST_TOKENS * (len(row.symbols) + 1)
        if room < 0:
            break
    return taken


@tool("core", max_results=500, max_tokens=1500)
def get_repo_map(view: View, page: Page, file_pattern: str = "") -> RepoMap:
    """Start here: entry points, routes, models, and the code that the rest relies on most."""
    importance = Importance(view)
    totals, files = overview_of(view, importance, file_pattern)
    found = purpose_of(view, Filters.of(view, file_pattern=file_pattern).has_file)
    rows = within_reach(leading_rows(importance, page.cut(in_order_of(found, files))), page)
    purpose = None if page.offset else PurposeRows.of(found, int(PURPOSE_SHARE * page.max_tokens))
    return RepoMap(totals=totals, purpose=purpose, files=rows, total=len(files), notes=importance.notes)
