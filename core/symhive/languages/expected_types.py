"""The type that a place expects, for languages in which `.make()` leaves its type out."""

import re

from symhive.model.parsed.reading import chain_start, code_before, labelled
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.limits import CONSTRUCT_BYTES, NEARBY_BYTES
from symhive.resolve.questions import Questions
from symhive.resolve.values import UNKNOWN, Foreign, Named, Value, Want
from symhive.snapshot.symbol import File

_ASSIGNED = re.compile(rb"(\w+)\s*(?::(?:[^=:\n\[]|\[\s*[^=\n]*\s*\])+)?=\s*\Z")
_RETURNED = re.compile(rb"(?:\breturn|\{|=>)\s*\Z")
_CONSTANT = re.compile(rb"\bconst\s+\Z")
_COMPARED = re.compile(rb"(?:[=!]=|\?\?)\s*\Z")  # what follows has the type of what stands before
_AFTER_KEY = re.compile(rb":\s*\Z")
_BRACKET = re.compile(rb"[][(){}]")


def expected_type(ask: Questions, file: File, at: int) -> Value | None:
    syntax = syntax_of(file)
    source, start = syntax.code, max(code_before(syntax, at) - NEARBY_BYTES, 0)
    if constant := _CONSTANT.search(source, start, at):
        return expected_type(ask, file, constant.start())
    if compared := _COMPARED.search(source, start, at):
        end = code_before(syntax, compared.start())
        return ask.held(file, (max(chain_start(syntax, end), 0), end))
    for choice in reversed(syntax.within("either", (start, at))):
        if any(
            each and each[0] - 1 <= at <= each[0] for each in (choice.value, choice.body)
        ):  # with or without the dot
            return expected_type(ask, file, choice.span[0])
    if assigned := _ASSIGNED.search(source, start, at):
        return ask.settle(ask.denoted(file, assigned.span(1), Want.VALUE))
    is_in_lambda = (inner := scopes_of(file).at(at).fact) is not None and inner.form == "lambda"
    if _RETURNED.search(source, start, at) and not is_in_lambda and (around := file.symbol_at(at)):
        named = Named((around,))
        is_function = around.kind in ("function", "method")
        result = ask.invoke(named, file, None) if is_function else ask.settle(named)
        is_awaited = isinstance(result, Foreign) and result.name in language_in(file).library.awaitables
        return ask.fill("V", result, file) if is_awaited else result
    if (opener := _opener_around(file, at)) is not None and source.startswith(b"[", opener):
        literal = expected_type(ask, file, opener)
        return literal and ask.fill("V" if _AFTER_KEY.search(source, start, at) else "E", literal, file)
    argument = ask.argument_around(file, at)
    is_whole = argument and labelled(syntax, argument)[1][0] == at
    expected = ask.expected(file, argument) if argument and is_whole else UNKNOWN
    return None if expected is UNKNOWN else expected


def _opener_around(file: File, at: int) -> int | None:
    syntax, depth = syntax_of(file), 0
    for bracket in reversed([*_BRACKET.finditer(syntax.code, max(at - CONSTRUCT_BYTES, 0), at)]):
        if not syntax.prose.covering(bracket.start()):
            depth += 1 if bracket[0] in b")]}" else -1
            if depth < 0:
                return bracket.start()
    return None
