"""Swift's own rule for calls: in `.make()` the type is the one that the place expects."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.graph.values import Foreign, Instance, Named, Value, Want
from symhive.parsing.facts import Fact
from symhive.view.symbol import File

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver

_ASSIGNED = re.compile(rb"(\w+)\s*(?::[^=:\n]+)?=\s*\Z")
_RETURNED = re.compile(rb"(?:\breturn|\{)\s*\Z")
_OPENS_ARGUMENT = re.compile(rb"(?:\w+:\s*)?(?:\[(?:[^\[\]]*,)?\s*)?")
_STANDARD_CASES = ("success", "failure", "some")
_LOOK_BACK = 200


def special_callee(resolver: Resolver, file: File, call: Fact) -> Value | None:
    if "inferred" not in call.settings:
        return None
    name = resolver.syntax_of(file).text(call.span)
    expected = _expected_type(resolver, file, call.span[0] - 1)
    if isinstance(expected, Instance):
        whole = Named((expected.symbol,), indirect=True)
        if found := whole if name == "init" else resolver.members.ours(whole, name, Want.CALL):
            return found
    statics = tuple(
        each
        for each in resolver.view.named(name)
        if "static" in each.definition.tags
        and each.file.content.language == file.content.language
        and resolver.linkage.reaches(file, each)
    )
    is_evident = len(statics) == 1 and name not in _STANDARD_CASES and expected is None
    return Named(statics, sure=False) if is_evident else Foreign(name, sure=False)


def _expected_type(resolver: Resolver, file: File, at: int) -> Value | None:
    source, start = file.content.source, max(at - _LOOK_BACK, 0)
    if assigned := _ASSIGNED.search(source, start, at):
        return resolver.variables.settle(resolver.expressions.denoted(file, assigned.span(1), Want.VALUE))
    if _RETURNED.search(source, start, at) and (around := file.symbol_at(at)):
        named = Named((around,))
        is_function = around.kind in ("function", "method")
        return resolver.calls.invoke(named, file, None) if is_function else resolver.variables.settle(named)
    argument = resolver.callbacks.argument_around(file, at)
    is_whole = argument and _OPENS_ARGUMENT.fullmatch(source, argument[0], at)
    expected = resolver.callbacks.expected(file, argument) if argument and is_whole else None
    if argument and expected and source.find(b"[", argument[0], at) >= 0:
        expected = resolver.libraries.fill("E", expected, file)
    return expected if isinstance(expected, Instance) else None
