"""Whether a function still takes a call."""

import re

from symhive.features.changes.clashes import clashing
from symhive.model.facts import Fact
from symhive.model.parsed.reading import arguments_of
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.arguments import fits_in_number, is_required, is_variadic, label_at
from symhive.resolve.edit_rules import edit_rules
from symhive.resolve.files import is_readable, language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Confidence, Reference
from symhive.resolve.values import Named
from symhive.snapshot.symbol import File, Symbol


def fits(function: Symbol, file: File, call: Fact) -> bool:
    """By the number of arguments and their labels. One that may stand for any number of them always fits."""
    spans, syntax = arguments_of(syntax_of(file), call), syntax_of(function.file)
    arguments, spread = [syntax_of(file).text(span) for span in spans], edit_rules(file.content.language).spread
    if spread and any(map(spread.match, arguments)):
        return True
    parameters = scopes_of(function.file).filled_by_arguments(function.definition)
    if arguments and arguments[-1].endswith("...") and sum(map(is_required, parameters)) >= len(arguments):
        return False  # such a list fills only the variadic parameter
    names = {word for each in parameters for word in re.findall(r"\w+", syntax.text(each.name or each.span))}
    labels = {label_at(file, span) for span in spans} - {""}
    return fits_in_number(parameters, file, call) and (labels <= names or any(map(is_variadic, parameters)))


def misfit(old: Graph, graph: Graph, before: Symbol, after: Symbol, use: Reference) -> Confidence | None:
    """How surely a call of `after` fits only the old parameters.

    One that seems to fit neither follows some rule that is not known here, so it is not reported.
    """
    file, call = use.file, syntax_of(use.file).calls.get(use.start)
    if not call or not fits(before, file, call):
        return None
    if fits(after, file, call) and not _has_new_clash(old, graph, before, after, file, call):
        return None
    if use.targets:
        confidence = use.confidence
    elif after in (named := _functions_named(graph, file, call)).symbols:  # the resolver leaves a misfit unbound
        confidence = "high" if named.sure else "low"
    else:
        return None
    return "medium" if confidence == "high" and _may_pass_anyway(file, call) else confidence


def _has_new_clash(old: Graph, graph: Graph, before: Symbol, after: Symbol, file: File, call: Fact) -> bool:
    """Only for a function without overloads. `refusal` weighs those."""
    if not edit_rules(file.content.language).scalars or len(_functions_named(graph, file, call).symbols) > 1:
        return False
    if sum(each.qualified_name == after.qualified_name for each in after.file.symbols()) > 1:
        return False
    return bool(clashing(graph, after, file, call)) and not clashing(graph, before, file, call, defined_in=old)


def refusal(graph: Graph, file: File, call: Fact) -> Confidence | None:
    """How surely none of the overloads that a call names takes its arguments, by their number and their types."""
    if not language_in(file).calling.overloads or "reference" in call.settings:
        return None
    named = _functions_named(graph, file, call)
    if not named.symbols or any(_may_take(graph, each, named, file, call) for each in named.symbols):
        return None
    return "high" if named.sure else "medium"


def is_left_to_rivals(graph: Graph, file: File, call: Fact, meant: Symbol | None) -> bool:
    """Whether the overload that it meant no longer takes it, and none of the others is known to."""
    if not language_in(file).calling.overloads or "reference" in call.settings:
        return False
    named, meanings = _functions_named(graph, file, call), graph.meanings
    rivals = [each for each in named.symbols if meanings.may_take(each, named, file, call)]
    is_taken = any(meant in meanings.same_as(each) or meanings.surely_takes(each, named, file, call) for each in rivals)
    return bool(rivals) and not is_taken


def _may_take(graph: Graph, function: Symbol, named: Named, file: File, call: Fact) -> bool:
    return graph.meanings.may_take(function, named, file, call) and not clashing(graph, function, file, call)


def _functions_named(graph: Graph, file: File, call: Fact) -> Named:
    named = graph.meanings.candidates(file, call)
    if isinstance(named, Named) and all(
        each.kind in CALLABLE_KINDS and not is_readable(each) for each in named.symbols
    ):
        return named
    return Named(())


def _may_pass_anyway(file: File, call: Fact) -> bool:
    """The caller's language may not count arguments, or `g` in `f(g())` may give several values."""
    arguments = [syntax_of(file).text(each) for each in arguments_of(syntax_of(file), call)]
    may_be_several = language_in(file).typing.multiple_values and len(arguments) == 1 and arguments[0].endswith(")")
    return may_be_several or edit_rules(file.content.language).takes_any_arguments
