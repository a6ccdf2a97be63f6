"""The code for a task, filling a budget: the path that it asks for, the best matches, and what is one hop from them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated

from msgspec import Meta

from symhive.base.deadline import in_time
from symhive.base.errors import NotFoundError, UnavailableError
from symhive.base.limits import MAX_TOKENS
from symhive.features.flow.ends import MAX_QUESTION_LENGTH, mentions_in
from symhive.features.flow.flows import Flow, flow_asked_for
from symhive.features.lookup import relative_path
from symhive.features.relevance import Reason, Relevant, by_relevance, readable_unit
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking
from symhive.features.search.ranker import rank
from symhive.indexes.importance import Importance
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.graph import Graph
from symhive.runtime.answer import Answer, Detail
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.core.excerpts import SMALL_TYPE_BYTES, Excerpt, Packer
from symhive.tools.core.source import encoding_notes
from symhive.tools.flow_rows import FlowRows
from symhive.tools.registry import tool
from symhive.tools.tokens import estimate_tokens

Tokens = Annotated[int, Meta(ge=1, le=MAX_TOKENS)]

DEFAULT_TOKENS = 4000
TOKENS_PER_HIT = 50  # less than most pieces take, so that enough symbols are ranked
LEFT_OUT = "{} weaker matches left out; raise {}."
NO_DIAGRAM = "There is no diagram, since focus names no path. Name two symbols, or a request such as POST /users."
# Shares of the budget.
PATH_SHARE = 0.8  # for the symbols on a path
BEST_SHARE = 0.3  # for the best match, which takes it all if it is just what was asked for
STRONG_SHARE = 0.45  # for the strong matches, before any short piece is given
GROWTH_SHARE = 0.15  # for making the best of the short pieces longer
FILLER_SHARE = 0.1  # for each symbol that merely fills the room
STRONG = 0.4  # the weight from which a match is strong
SHORT_PIECE, TYPE_HEAD, LEAST_SHARE = 60, 80, 200  # tokens


class TaskCode(Answer, kw_only=True):
    flow: FlowRows | None = None
    symbols: list[Excerpt]
    left_out: int  # matches
    budget_name: str  # the argument that set the budget

    def render(self, detail: Detail) -> Iterator[str]:
        if self.flow:
            yield from self.flow.lines(detail)
        for path, excerpts in groupby(self.symbols, lambda each: each.path):
            yield f"## {path}"
            yield from (each.text() for each in excerpts)
        if self.left_out:
            yield LEFT_OUT.format(self.left_out, self.budget_name)


@tool("core")
def get_context(
    view: View,
    focus: str = "",
    budget_tokens: Tokens | None = None,
    kind: str = "",
    include_deps: bool = False,
    mermaid: bool = False,
    max_tokens: Tokens = DEFAULT_TOKENS,
) -> TaskCode:
    """The source for a task or a bug, or the call path between two places. Fills max_tokens (4000).

    A focus that names two symbols, or a request and a destination, leads with the path between them. One that
    names a request or an entry point leads with the flow down to storage. `mermaid` adds that as a diagram. The
    best matches follow, and then short pieces of what is one hop from them. Without a focus, it gives the code
    that the rest relies on most.
    """
    budget, budget_name = max_tokens, "budget_tokens" if budget_tokens else "max_tokens"
    scope, focus = Filters.of(view, kind), focus.strip()
    is_file = relative_path(view, focus) in view.files
    named = [] if is_file or len(focus) > MAX_QUESTION_LENGTH else mentions_in(view, focus, plain_words=1)
    flow = flow_asked_for(view, focus) if focus and not is_file else None
    hits, total, said = _ranked(view, focus, scope, budget // TOKENS_PER_HIT + 10)
    if focus and not (hits or is_file or flow or any(each.symbols for each in named)):
        raise NotFoundError(" ".join([f"No code matches {focus[:200]!r}.", *said, "Try other words, or search_text."]))
    rows = FlowRows.of(flow, mermaid) if flow else None
    notes = [*[NO_DIAGRAM] * (mermaid and not flow), *said]
    framing = [*(rows.lines(Detail.SOURCE) if rows else ()), LEFT_OUT.format(total, budget_name) * (total > 1), *notes]
    packer, matches = Packer(budget - estimate_tokens("\n".join(framing))), [hit.symbol for hit in hits]

    def is_wanted(symbol: Symbol, reason: Reason) -> bool:
        return scope.has_kind(symbol.kind) or (include_deps and reason == "dependency")

    if is_file:
        relevant = [Relevant(each, "match", 1) for each in matches]
    else:
        on_path = _pack_path(packer, flow) if flow else []
        relevant = by_relevance(view.derived(Graph), named, on_path, matches, include_deps)
    is_one_name = len(named) == 1 and named[0].text == focus.strip("`")
    _pack(packer, [each for each in relevant if is_wanted(each.symbol, each.reason)], is_one_name)
    for symbol, reason in in_time(_fillers(view, relevant)) if not packer.is_full else ():
        if is_wanted(symbol, reason):
            packer.add(symbol, reason, max(FILLER_SHARE * budget, LEAST_SHARE))
        if packer.is_full:
            break
    taken = list(packer.in_order())
    quoted = (file.content.source[piece.span.start : piece.span.stop] for file, piece in taken)
    return TaskCode(
        flow=rows,
        symbols=[piece.excerpt for _, piece in taken],
        left_out=total - sum(map(packer.has, matches)),
        budget_name=budget_name,
        notes=[*notes, *encoding_notes(*quoted)],
    )


def _ranked(view: View, focus: str, scope: Filters, wanted: int) -> Ranking:
    if file := view.files.get(relative_path(view, focus)):
        return Ranking([Hit(each, {}) for each in file.symbols()], file.content.symbols)
    return rank(view, focus, scope, wanted, is_task=True) if focus else Ranking([], 0)


def _pack_path(packer: Packer, flow: Flow) -> list[Symbol]:
    """Each symbol on the way gets an equal part, around its hop, and what short ones leave goes to the others."""
    lines = {step.source: step.line for step in reversed(flow.steps)}
    ends = (each for step in flow.steps for each in (step.source, step.target))
    defined = (each for each in ends if isinstance(each, Symbol))
    symbols = list(dict.fromkeys(readable_unit(each) if each.kind == "route" else each for each in defined))
    kept_free = (1 - PATH_SHARE) * packer.room
    share = 0.0
    for _ in range(3):
        cut = [each for each in symbols if not packer.is_whole(each)]
        share += max(packer.room - kept_free, 0) / max(len(cut), 1)
        for symbol in cut:
            packer.add(symbol, "path", share, lines.get(symbol, 0))
    return symbols


def _pack(packer: Packer, relevant: Sequence[Relevant], is_one_name: bool) -> None:
    """The strong matches at length, then a short piece of everything, and then all at length while there is room."""
    start = packer.room
    least = min(LEAST_SHARE, start / 6)
    for position, (symbol, reason, weight) in enumerate(relevant):
        if position and (weight < STRONG or packer.room < (1 - STRONG_SHARE) * start):
            break
        takes_all = is_one_name and not position
        share = start if takes_all else max(BEST_SHARE * start / (position + 1), least if position else LEAST_SHARE)
        packer.add(symbol, reason, share if takes_all else _at_most(symbol, share), members=takes_all)
    medium = max(FILLER_SHARE * start, LEAST_SHARE)
    for tokens, kept_free in ((SHORT_PIECE, GROWTH_SHARE * start), (medium, 0), (packer.budget, 0)):
        for symbol, reason, _ in in_time(relevant):
            if packer.is_full or packer.room < kept_free:
                break
            packer.add(symbol, reason, tokens if tokens == packer.budget else _at_most(symbol, tokens))


def _at_most(symbol: Symbol, tokens: float) -> float:
    """A long type's head is mostly its documentation, and what it does is in its methods."""
    has_methods = symbol.definition.is_type and any(each.kind in CALLABLE_KINDS for each in symbol.children)
    return (
        min(tokens, LEAST_SHARE if symbol.definition.end - symbol.definition.start <= SMALL_TYPE_BYTES else TYPE_HEAD)
        if has_methods
        else tokens
    )


def _fillers(view: View, relevant: Sequence[Relevant]) -> Iterator[tuple[Symbol, Reason]]:
    """What stands beside the relevant symbols, and then central code. Each is looked up only if there is room."""
    for file in dict.fromkeys(each.symbol.file for each in relevant):
        yield from ((each, "nearby") for each in file.symbols())
    importance = Importance(view)
    if importance.notes and not relevant:
        raise UnavailableError("The repository is still being ranked. Pass a focus, or ask again later.")
    # Two symbols of every file come before the third of any.
    for part in () if importance.notes else (slice(2), slice(2, None)):
        for file in importance.files:
            yield from ((each, "central") for each in importance.symbols_of(file)[part])
