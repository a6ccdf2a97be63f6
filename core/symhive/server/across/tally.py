"""What became of each repository, and the one answer that is made of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec import structs

from symhive.base.errors import AmbiguousError, NotFoundError, SymhiveError, UnavailableError
from symhive.runtime.answer import Listing
from symhive.tools.sites import Leftovers, Uses

NAMES_SHOWN = 10


class Tally:
    """It knows repositories by name. Each is waited for until it is settled, so none is left out unnoticed."""

    def __init__(self, names: Sequence[str], arguments: Mapping[str, Any]) -> None:
        self.answers: dict[str, Listing] = {}
        self.ambiguous: dict[str, str] = {}
        self.notes: list[str] = []
        self._arguments = arguments
        self._count = len(names)
        self._waiting = set(names)
        self._order: dict[str, int] = {}
        self._counted: dict[str, int] = {}  # the totals of those that have no row on the page
        self._uncounted: set[str] = set()
        self._passed_over: set[str] = set()
        self._doubts: dict[str, str] = {}

    @property
    def total(self) -> int:
        return sum(each.total for each in self.answers.values()) + sum(self._counted.values())

    @property
    def progress(self) -> tuple[int, int]:
        return self._count - len(self._waiting), self._count

    def expect(self, name: str) -> None:
        """Its answer will come after those of the repositories that were expected before."""
        self._order[name] = max(self._order.values(), default=0) + 1
        self._waiting.add(name)

    def reopen(self, names: Iterable[str]) -> None:
        """They are to be searched again, in another way."""
        self._waiting.update(names)

    def settle(self, names: Iterable[str]) -> None:
        self._waiting.difference_update(names)

    def add(self, name: str, answer: Listing) -> Listing:
        self.answers[name] = answer.with_rows([structs.replace(row, repo=name) for row in answer.rows])
        return self.answers[name]

    def count(self, totals: Mapping[str, int]) -> None:
        self._counted.update(totals)
        self.settle(totals)

    def leave_uncounted(self, names: Iterable[str]) -> None:
        """Only for those that cannot have a row on the page."""
        self._uncounted.update(names)
        self.settle(self._uncounted)

    def pass_over(self, names: Iterable[str]) -> None:
        self._passed_over.update(names)
        self.settle(self._passed_over)

    def doubt(self, name: str, *doubts: str | None) -> None:
        if said := " ".join(filter(None, doubts)):
            self._doubts[name] = said

    def merged(self) -> Listing:
        if not self.answers:
            raise self._failure()
        answers = dict(sorted(self.answers.items(), key=lambda item: (not item[1].rows, self._order[item[0]])))
        rows = [row for answer in answers.values() for row in answer.rows]
        rows.sort(key=lambda row: -getattr(row, "score", 0))
        first, offset = next(iter(answers.values())), self._arguments["offset"]
        counts = {key: sum(getattr(answer, key) for answer in answers.values()) for key in counts_of(first)}
        if isinstance(first, Uses):
            left = {name: each.leftovers for name, each in answers.items() if isinstance(each, Uses)}
            first = structs.replace(first, leftovers=Leftovers.across(left))
        said = [(name, note) for name, each in answers.items() if each.rows for note in each.notes]
        notes = [*([] if rows else first.notes), *_grouped([*said, *self.ambiguous.items()], "Notes")]
        return structs.replace(
            first.with_rows(rows[offset : offset + self._arguments["max_results"]]),
            **counts | {"total": self.total},
            notes=[*notes, *self.notes, *self._gaps(), *self._staleness()],
            stale=bool(self._doubts) or any(each.stale for each in answers.values()),
            unsearched=sorted(self._waiting | self._passed_over),
            uncounted=sorted(self._uncounted),
        )

    def _gaps(self) -> list[str]:
        gaps = {
            "Not searched in time, so ask again": self._waiting,
            "Not searched, since their words fit less well; narrow repo to search them": self._passed_over,
            "The total is a lower bound. Later pages may have rows from": self._uncounted,
        }
        return [f"{words}: {some(names)}." for words, names in gaps.items() if names]

    def _staleness(self) -> list[str]:
        return _grouped(sorted(self._doubts.items()), "Doubts about freshness")

    def _failure(self) -> SymhiveError:
        if self.ambiguous:
            name = min(self.ambiguous)
            others = f" So too in {some(self.ambiguous.keys() - {name})}." if len(self.ambiguous) > 1 else ""
            return AmbiguousError(f"In {name}, {self.ambiguous[name]}{others}")
        if self._waiting:
            return UnavailableError(self._gaps()[0])
        missing = f"None of {self._count} repositories has {self._arguments.get('symbol_id')!r}. Try search_symbols."
        return NotFoundError("\n".join([missing, *self._staleness()]))


def counts_of(answer: Listing) -> dict[str, int]:
    return {name: value for name, value in structs.asdict(answer).items() if type(value) is int}


def some(names: Collection[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:NAMES_SHOWN]) + more


def _grouped(notes: Iterable[tuple[str, str]], kind: str) -> list[str]:
    """Each note once, after the names of the repositories that gave it."""
    givers: dict[str, list[str]] = defaultdict(list)
    for name, note in notes:
        givers[note].append(name)
    lines = [f"{some(names)}: {note}" for note, names in givers.items()][:NAMES_SHOWN]
    others = {name for names in list(givers.values())[NAMES_SHOWN:] for name in names}
    return [*lines, f"{kind} are left out for {some(others)}."] if others else lines
