"""Places in the code, as rows and as text: the uses that were found, and what is left over."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import groupby
from typing import Literal, Self, TypeVar

from msgspec import Struct, structs

from symhive.base.wording import counted
from symhive.features.analysis.access import Access
from symhive.resolve.reference import DOUBTS, Confidence, Doubt, Leftover, Reference, Via
from symhive.runtime.answer import Detail, Listing
from symhive.snapshot.ids import split_id
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.view import View

T = TypeVar("T")
Kind = Literal["call", "import", "use", "inherit", "implementation"]

FEW_LINES = 5  # up to this many unsure lines are shown, and more are only counted
FEW_FILES = 3  # how many files the text names
MAX_FILES = 50  # how many the JSON names
MARKS = {"high": "", "medium": "?", "low": "??"}
_MEANINGS: dict[Confidence, str] = {"medium": "likely", "low": "only the name matches"}
_PRINTED_MARK = re.compile(r"(?<=\d)\?\??(?=[ ,;]|$)")
_COUNTED: dict[Doubt, str] = {
    "value": "as values",
    "base": "through bases",
    "unresolved": "unresolved",
    "request": "requests of unclear URL",
    "outside": "on libraries",
    "other_file": "in other file types",
    "string": "quoted",
    "unrouted": "requests that match no route",
    "mention": "mentions",
}
_LABELS: dict[Doubt | None, str] = {
    "value": "value",
    "request": "request",
    "unrouted": "no route",
    "outside": "library",
    "string": "quoted",
}


class Site(Struct, omit_defaults=True):
    path: str
    line: int
    from_symbol: str | None  # `None` in a file's top-level code
    confidence: Confidence
    kind: Kind | None = None
    repo: str | None = None
    doubt: Doubt | None = None  # of a `low` row
    via: Via | None = None
    access: Access | None = None  # of a variable or a field

    @classmethod
    def of(cls, place: Reference | Leftover, kind: Kind | None = None) -> Self:
        source = place.source.id if place.source else None
        if isinstance(place, Leftover):
            return cls(place.file.path, place.line, source, "low", kind, doubt=place.doubt)
        return cls(place.file.path, place.line, source, place.confidence, kind, via=place.via)


def short_name(symbol_id: str | None) -> str:
    """An id without its path and kind. With the path it is again an argument for any tool."""
    return split_id(symbol_id)[1].rpartition("#")[0] if symbol_id else "(top level)"


def site_lines(sites: Sequence[Site], detail: Detail) -> Iterator[str]:
    """One line for each file, and then what the marks mean."""
    yield from _by_file(sites, detail, MARKS)
    yield from legend(site.confidence for site in sites)


def legend(shown: Iterable[Confidence]) -> Iterator[str]:
    """What the marks of these confidences mean."""
    used = set(shown)
    yield from (f"{MARKS[each]} {meaning}" for each, meaning in _MEANINGS.items() if each in used)


def explaining_marks(render: Callable[[T, Detail], Iterator[str]]) -> Callable[[T, Detail], Iterator[str]]:
    """For an answer of several parts: one legend at its end, for just the marks that were printed."""

    @wraps(render)
    def explained(answer: T, detail: Detail) -> Iterator[str]:
        legends = set(legend(_MEANINGS))
        lines = [line for line in render(answer, detail) if line not in legends]
        yield from lines
        # Source comes as one item of many lines, and may hold anything.
        printed = {mark for line in lines if "\n" not in line for mark in _PRINTED_MARK.findall(line)}
        yield from legend(each for each in _MEANINGS if MARKS[each] in printed)

    return explained


def _by_file(sites: Sequence[Site], detail: Detail, marks: Mapping[str, str]) -> Iterator[str]:
    def run_of(site: Site) -> tuple[Kind | Access | None, Doubt | None, Via | None, str | None]:
        return site.access or site.kind, site.doubt, site.via, site.from_symbol if detail > Detail.NAME else None

    for (repo, path), in_file in groupby(sites, lambda site: (site.repo, site.path)):
        parts = []
        for (kind, doubt, via, source), run in groupby(in_file, run_of):
            label = short_name(source) if source else ""
            lines = ",".join(f"{site.line}{marks.get(site.confidence, '')}" for site in run)
            how = _LABELS.get(doubt) if doubt or kind == "call" else kind
            if via:
                how = f"implementation via {via}" if kind == "implementation" else f"via {via}"
            parts.append(" ".join(filter(None, (label, lines, how))))
        yield f"{f'{repo} ' if repo else ''}{path}: {'; '.join(parts)}"


class Leftovers(Struct, omit_defaults=True):
    """The lines that hold a name and are not listed as its uses, and the files that could not be searched."""

    counts: dict[Doubt, int] = {}
    lines: list[Site] = []  # the likeliest, where they are few
    files: list[str] = []  # of other types, among the lines that are only counted
    total_files: int = 0
    unread: dict[str, str] = {}
    total_unread: int = 0

    @classmethod
    def of(cls, leftovers: Sequence[Leftover], unread: Mapping[str, str], first: int = 0) -> Self:
        """Takes one leftover for each line. It shows them where they are few, or else the `first` few."""
        counts = Counter(each.doubt for each in leftovers)
        ranked = sorted((each for each in leftovers if each.doubt not in ("base", "unrouted", "mention")), key=_rank)
        shown = ranked[:first] or _few(ranked)
        lines = sorted(shown, key=_reading_order)
        others = [each for each in {*ranked}.difference(shown) if each.doubt == "other_file"]
        files = sorted({each.file.path for each in others}, key=lambda path: (is_test_path(path), path))
        return cls(
            counts={doubt: counts[doubt] for doubt in DOUBTS if counts[doubt]},
            lines=[Site.of(each) for each in lines],
            files=files[:MAX_FILES],
            total_files=len(files),
            unread=dict(sorted(unread.items())[:MAX_FILES]),
            total_unread=len(unread),
        )

    @classmethod
    def across(cls, by_repo: Mapping[str, Self]) -> Self:
        """Several repositories' leftovers as one."""
        parts = by_repo.items()
        return cls(
            counts=sum((Counter(each.counts) for _, each in parts), Counter()),
            lines=[structs.replace(line, repo=repo) for repo, each in parts for line in each.lines][: 2 * FEW_LINES],
            files=[f"{repo} {path}" for repo, each in parts for path in each.files][:MAX_FILES],
            total_files=sum(each.total_files for _, each in parts),
            unread={f"{repo} {path}": why for repo, each in parts for path, why in each.unread.items()},
            total_unread=sum(each.total_unread for _, each in parts),
        )

    def beyond(self, other: "Leftovers", view: View) -> "Leftovers":
        """These leftovers span two repositories. Takes away the `other` one's, which leaves those of `view`."""
        files = [path for path in self.files if path in view.files]
        return structs.replace(
            Leftovers.of([], view.unread),
            counts=Counter(self.counts) - Counter(other.counts),
            lines=[each for each in self.lines if each.path in view.files],
            files=files,
            total_files=len(files),
        )

    def __bool__(self) -> bool:
        return bool(self.counts or self.total_unread)

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def render(self, detail: Detail, advice: str = "include_unsure") -> Iterator[str]:
        """`advice` is what lists the lines that are only counted."""
        lines = self.lines if detail > Detail.NAME else [each for each in self.lines if each.doubt == "other_file"]
        yield from (f"maybe {line}" for line in _by_file(lines, Detail.NAME, {}))
        left = Counter(self.counts)
        left.subtract(each.doubt for each in lines if each.doubt)
        parts = {doubt: f"{count} {_COUNTED[doubt]}" for doubt, count in left.items() if count}
        if "mention" in parts:
            parts["mention"] = counted(left["mention"], "mention")
        if self.files and "other_file" in parts:
            parts["other_file"] += f" ({_some(self.files, self.total_files)})"
        if parts.keys() - {"mention"}:
            yield f"maybe {', '.join(parts.values())}; see {advice}"
        elif parts:
            yield parts["mention"]
        if self.total_unread:
            reasons = (f"{path} ({why})" for path, why in self.unread.items())
            yield f"Not read, and may hold uses: {_some(reasons, self.total_unread)}"


class Uses(Listing, kw_only=True):
    """A list of uses, with an account of the rest."""

    unsure: int  # lines that may be uses, and are not among the rows
    leftovers: Leftovers


def _rank(place: Leftover) -> tuple[bool, int]:
    return is_test_path(place.file.path), DOUBTS.index(place.doubt)


def _reading_order(place: Leftover) -> tuple[bool, bool, str, int]:
    return is_test_path(place.file.path), place.doubt == "other_file", place.file.path, place.start


def _few(ranked: list[Leftover]) -> list[Leftover]:
    """The likeliest lines. Equally likely ones are all shown or all counted, lest a part pass for the whole."""
    shown: list[Leftover] = []
    for (_, rank), group in groupby(ranked, _rank):
        more = [*shown, *group]
        if len(more) <= FEW_LINES:
            shown = more
        elif DOUBTS[rank] != "outside":  # so many are a library's common name, and say nothing against the rest
            break
    return shown


def _some(items: Iterable[str], total: int) -> str:
    return ", ".join([*items][:FEW_FILES]) + (f" and {total - FEW_FILES} more" if total > FEW_FILES else "")
