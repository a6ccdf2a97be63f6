"""Whether a call's arguments fit a list of parameters in number and in their labels."""

import re

from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import arguments_of, labelled
from symhive.resolve.files import label_of, language_in, parameters_of, syntax_of
from symhive.snapshot.symbol import File, Symbol

_FURTHER_BLOCK = re.compile(rb"\s*\w+\s*:\s*\{")


def fits_in_number(parameters: list[Fact], file: File, call: Fact) -> bool:
    count = len(arguments_of(syntax_of(file), call)) + int(call.settings.get("piped", 0))
    is_open = any(map(is_variadic, parameters))
    return sum(map(is_required, parameters)) <= count and (is_open or count <= len(parameters))


def is_variadic(parameter: Fact) -> bool:
    return "variadic" in parameter.settings


def is_required(parameter: Fact) -> bool:
    return not (parameter.value or {"optional", "variadic"} & parameter.settings.keys())


def label_at(file: File, argument: Span) -> str:
    return labelled(syntax_of(file), argument)[0] if language_in(file).calling.names_arguments else ""


def names_of(function: Symbol, parameter: Fact) -> tuple[str, ...]:
    return words_in(syntax_of(function.file).text((parameter.span[0], (parameter.name or parameter.span)[1])))


def labels_fit(function: Symbol, file: File, call: Fact) -> bool:
    """Whether the labels match the parameters in order. Trailing blocks fill the parameters that are left."""
    written = [label_at(file, each) for each in arguments_of(syntax_of(file), call) if each != call.body]
    left: list[Fact] = []
    for parameter in parameters_of(function):
        if written[:1] == [label_of(function, parameter).rstrip(":")] and not any(map(is_required, left)):
            left, written = [], written[1:]
            while is_variadic(parameter) and written[:1] == [""]:
                del written[0]
        else:
            left.append(parameter)
    missing = sum(map(is_required, left))
    if call.body is None:
        return not written and not missing
    has_more = _FURTHER_BLOCK.match(syntax_of(file).code, call.body[1])
    return not written and (len(left) > 1 if has_more else bool(left) and missing <= 1)
