"""The objects that can no longer be made as they are, where a type's fields are its constructor."""

import re
from collections.abc import Iterator, Sequence

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import code_after, items, labelled
from symhive.model.parsed.syntax import Syntax, call_end
from symhive.resolve.arguments import is_required, is_variadic
from symhive.resolve.edit_rules import Slot, edit_rules
from symhive.resolve.files import language_in, parameters_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Instance
from symhive.snapshot.symbol import Symbol

_SPREAD = re.compile(r"\*|\.\.|.*\.\.\.$")
_MAX_INITIALISER_BYTES = 20_000


def slots_of(graph: Graph, built: Symbol) -> Sequence[Slot] | None:
    """What making an object of a type takes. `None`: that is not known, or a written constructor decides it."""
    if (slots := edit_rules(built.file.content.language).slots(graph.meanings, built)) is not None:
        return slots
    syntax, parameters = syntax_of(built.file), parameters_of(built)  # as a record has them
    written = [each for each in graph.meanings.all_constructors(Instance(built)) if each != built]
    if written or not parameters or any(map(is_variadic, parameters)):
        return None
    return [Slot(syntax.text(each.name or each.span), is_required(each)) for each in parameters]


def misbuilt(graph: Graph, built: Symbol, before: Sequence[Slot], after: Sequence[Slot]) -> Iterator[Reference]:
    """As with a function, only what fitted the old fields and does not fit the new ones is reported."""
    for use in _constructions(graph, built):
        syntax = syntax_of(use.file)
        if call := syntax.calls.get(use.start):
            arguments = _arguments(syntax, call)
            if _fits(before, syntax, arguments) and not _fits(after, syntax, arguments):
                yield use


def _constructions(graph: Graph, built: Symbol) -> Iterator[Reference]:
    yield from (each for each in graph.calls_to(built) if each.targets)
    for name in language_in(built.file).keywords.self_types:
        for call in syntax_of(built.file).calls_named(name):
            if (use := graph.meanings.reference_of_call(built.file, call)) and built in use.targets:
                yield use


def _arguments(syntax: Syntax, call: Fact) -> list[Span]:
    """Those in its brackets, and those in braces after it: `new Point(1) { Y = 2 }`."""
    found = items(syntax, (call.arguments[0] + 1, call.arguments[1] - 1)) if call.arguments else []
    start, depth = code_after(syntax, call_end(call)), 0
    if syntax.code.startswith(b"{", start) and syntax.source[: call.span[0]].rstrip().endswith(b"new"):
        for brace in re.finditer(rb"[{}]", syntax.code[start : start + _MAX_INITIALISER_BYTES]):
            if not syntax.prose.covering(start + brace.start()):
                depth += 1 if brace[0] == b"{" else -1
            if not depth:
                return found + items(syntax, (start + 1, start + brace.start()))
    return found


def _fits(slots: Sequence[Slot], syntax: Syntax, arguments: list[Span]) -> bool:
    texts = [syntax.text(each) for each in arguments]
    if any(map(_SPREAD.match, texts)):
        return True
    labels = [labelled(syntax, each)[0] for each in arguments]
    ordered, unlabelled = [each for each in slots if each.is_positional], labels.count("")
    if not ordered:  # `Point { x }` is short for `Point { x: x }`
        labels, unlabelled = [label or text for label, text in zip(labels, texts, strict=True)], 0
    given = {*labels, *(each.name for each in ordered[:unlabelled])}
    missing = (each for each in slots if each.name not in given)
    is_short = any(each.is_required or (unlabelled and each.is_required_in_order) for each in missing)
    return unlabelled <= len(ordered) and not is_short
