"""The code for a task, filling a budget. No byte is given twice."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Literal

from msgspec import Meta, structs

from symhive.base.deadline import in_time
from symhive.base.errors import NotFoundError, UnavailableError
from symhive.base.text import decode
from symhive.features.lookup import relative_path
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking
from symhive.features.search.ranker import rank
from symhive.indexes.importance import Importance
from symhive.indexes.standing import kind_cost
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Answer, Detail
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View
from symhive.tools.budget import most_that_fit
from symhive.tools.core.source import SourceRow, encoding_notes
from symhive.tools.registry import MAX_TOKENS, tool
from symhive.tools.sites import short_name
from symhive.tools.tokens import estimate_tokens, fractional_tokens, is_within
from symhive.tools.used_rows import used_by

Tokens = Annotated[int, Meta(ge=1, le=MAX_TOKENS)]
Reason = Literal["match", "dependency", "nearby", "central"]

DEFAULT_TOKENS = 4000
TOKENS_PER_HIT = 80  # less than most symbols take, so that enough of them are ranked
FULL = 0.995  # of the budget
ROUNDING = 0.001  # of the budget, kept free because the parts of an answer are measured apart
LEFT_OUT = "{} weaker matches left out; raise budget_tokens."
LEAST_MISSES, MAX_MISSES = 20, 2000  # how many symbols in a row may fail to fit before it gives up
FOLLOWED, DEPENDENCIES = 3, 6  # how many matches have their dependencies added, and how many each
# The most of the budget that one symbol takes. The best match may take it all.
SHARE: dict[Reason, float] = {"match": 0.35, "dependency": 0.1, "nearby": 0.2, "central": 0.1}
LEAST_TOKENS, LEAST_SHARE = 6, 150


class Excerpt(SourceRow, kw_only=True):
    reason: Reason
    lines_left_out: int = 0  # at its end

    def text(self) -> str:
        last = self.end_line - self.lines_left_out
        reason = "" if self.reason == "match" else f" ({self.reason})"
        cut = f"\n… {self.lines_left_out} more lines" if self.lines_left_out else ""
        return f"{self.start_line}-{last} {short_name(self.id)}{reason}\n{self.before}{self.source}{cut}"


class TaskCode(Answer, kw_only=True):
    symbols: list[Excerpt]
    left_out: int  # matches

    def render(self, detail: Detail) -> Iterator[str]:
        for path, excerpts in groupby(self.symbols, lambda each: each.path):
            yield f"## {path}"
            yield from (each.text() for each in excerpts)
        if self.left_out:
            yield LEFT_OUT.format(self.left_out)


class _Packer:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._room = budget * (1 - ROUNDING)
        self._misses = 0
        self._taken: dict[File, list[tuple[range, Excerpt]]] = defaultdict(list)

    @property
    def is_full(self) -> bool:
        """Whether to stop looking for symbols that fit. The more room is left, the more misses that takes."""
        is_hopeless = self._misses > min(LEAST_MISSES + self._room, MAX_MISSES)
        return is_hopeless or self._room < max((1 - FULL) * self._budget, LEAST_TOKENS)

    def has(self, symbol: Symbol) -> bool:
        return any(symbol.definition.start in span for span, _ in self._taken.get(symbol.file, ()))

    def in_order(self) -> list[tuple[File, range, Excerpt]]:
        """The most relevant file first, and each from its top down."""
        ordered = ((file, sorted(held, key=lambda each: each[0].start)) for file, held in self._taken.items())
        return [(file, *each) for file, held in ordered for each in held]

    def add(self, symbol: Symbol, reason: Reason) -> None:
        """Takes as many of the symbol's first lines as fit, and stops before any line that is already taken."""
        if self.has(symbol):
            return
        found, others = symbol.definition, [span for span, _ in self._taken.get(symbol.file, ())]
        heading = 0 if others else fractional_tokens(f"## {symbol.path}\n")
        share = max(int(SHARE[reason] * self._budget), LEAST_SHARE) if self._taken else self._room
        room = int(min(self._room - heading, share))
        end = min([found.end, *(span.start for span in others if span.start > found.start)])
        lines = symbol.source[: end - found.start].split(b"\n")[: room if end == found.end else -1]
        whole = Excerpt(**structs.asdict(SourceRow.read(symbol)), reason=reason)

        def first(count: int) -> Excerpt:
            left_out = found.end_line - found.start_line + 1 - count
            return structs.replace(whole, source=decode(b"\n".join(lines[:count])), lines_left_out=max(left_out, 0))

        fits = is_within(first(len(lines)).text(), room - 1)
        count = len(lines) if fits else most_that_fit(len(lines), lambda n: first(n).text(), room - 1)
        if count <= found.line - found.start_line:  # not even its name would show
            self._misses += 1
            return
        self._misses = 0
        span = range(found.start, found.start + len(b"\n".join(lines[:count])))
        self._taken[symbol.file].append((span, first(count)))
        self._room -= heading + fractional_tokens(f"{first(count).text()}\n")


@tool("core")
def get_context(
    view: View,
    focus: str = "",
    budget_tokens: Tokens | None = None,
    kind: str = "",
    include_deps: bool = False,
    max_tokens: Tokens = MAX_TOKENS,
) -> TaskCode:
    """The source most relevant to a task, filling budget_tokens (4000).

    When the matches leave room, what they use and what stands beside them is added, and marked so. Without
    a focus, it gives the code that the rest relies on most.
    """
    budget = min(budget_tokens or (DEFAULT_TOKENS if max_tokens == MAX_TOKENS else max_tokens), max_tokens)
    scope = Filters.of(view, kind)
    hits, total, notes = _ranked(view, focus, scope, budget // TOKENS_PER_HIT + 10) if focus.strip() else Ranking([], 0)
    matches = [hit.symbol for hit in hits]
    packer = _Packer(budget - sum(map(estimate_tokens, [LEFT_OUT.format(total) * (total > 1), *notes])))
    for symbol, reason in in_time(_by_relevance(view, matches, include_deps)):
        if scope.has_kind(symbol.kind) or (include_deps and reason == "dependency"):
            packer.add(symbol, reason)
        if packer.is_full:
            break
    taken = packer.in_order()
    return TaskCode(
        symbols=[excerpt for _, _, excerpt in taken],
        left_out=total - sum(map(packer.has, matches)),
        notes=[*notes, *encoding_notes(*(file.content.source[span.start : span.stop] for file, span, _ in taken))],
    )


def _ranked(view: View, focus: str, scope: Filters, wanted: int) -> Ranking:
    if (path := relative_path(view, focus)) in view.files:
        symbols = view.files[path].symbols()
        return Ranking([Hit(each, {}) for each in symbols], len(symbols))
    ranking = rank(view, focus, scope, wanted, is_task=True)
    if not ranking.hits:
        advice = " ".join([*ranking.notes, "Try other words, or search_text."])
        raise NotFoundError(f"No code matches {focus[:200]!r}. {advice}")
    return ranking


def _by_relevance(view: View, matches: list[Symbol], include_deps: bool) -> Iterator[tuple[Symbol, Reason]]:
    """The matches, what they use, their neighbours, and then central code. Each is looked up only if there is room."""

    def dependencies(symbol: Symbol) -> Iterator[tuple[Symbol, Reason]]:
        used = sorted(used_by(view.derived(Graph), symbol), key=kind_cost)
        return ((each, "dependency") for each in used[:DEPENDENCIES])

    for position, symbol in enumerate(matches):
        yield symbol, "match"
        if include_deps and position < FOLLOWED:
            yield from dependencies(symbol)
    for symbol in matches:
        yield from dependencies(symbol)
    for file in dict.fromkeys(symbol.file for symbol in matches):
        yield from ((each, "nearby") for each in file.symbols())
    importance = Importance(view)
    if importance.notes and not matches:
        raise UnavailableError("The repository is still being ranked. Pass a focus, or ask again later.")
    # Two symbols of every file come before the third of any.
    for part in () if importance.notes else (slice(2), slice(2, None)):
        for file in importance.files:
            yield from ((each, "central") for each in importance.symbols_of(file)[part])
