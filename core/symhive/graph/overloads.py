"""Chooses among overloads, by the number of arguments and by their evident types."""

import re

from msgspec import structs

from symhive.graph.files import language_in, parameters_of, syntax_of
from symhive.graph.memory import Part
from symhive.graph.reading import arguments_of
from symhive.graph.values import NULL, Foreign, Instance, Lambda, Named, Value
from symhive.languages.language import Library
from symhive.parsing.facts import Fact, Span
from symhive.parsing.shard import CALLABLE_KINDS
from symhive.parsing.written_type import FUNCTION, LIST
from symhive.view.symbol import File, Symbol

# How well an argument suits a parameter.
EXACT, CONVERTS, PLAUSIBLE, UNTOLD, IMPOSSIBLE = 100, 60, 10, 5, -10_000
_LABEL = re.compile(rb"(\w+)\s*:(?!:)")


class Overloads(Part):
    def choose(self, named: Named, file: File, call: Fact) -> Named:
        symbols = named.symbols
        if not language_in(file).overloads or symbols[0].kind not in CALLABLE_KINDS:
            return named
        if len(symbols) == 1 and "declaration" not in symbols[0].definition.tags:
            return named
        if "reference" in call.settings:
            return structs.replace(named, sure=False)
        arguments = arguments_of(syntax_of(file), call)
        chosen = [each for each in symbols if self.accepts(each, file, call)] or list(symbols)
        if len(chosen) > 1:
            values = [self.resolver.expressions.argument(file, span) for span in arguments]
            scores = {each: self._score(each, named, values, file, arguments) for each in chosen}
            top = max(scores.values())
            chosen = [each for each in chosen if scores[each] == top]
        chosen = self.resolver.linkage.defined(chosen, file)
        return structs.replace(named, symbols=tuple(chosen), sure=named.sure and len(chosen) == 1)

    def constructor(self, instance: Instance, file: File, call: Fact) -> tuple[Symbol, ...]:
        found = self.resolver.members.constructors(instance)
        return self.choose(Named(found), file, call).symbols if found else ()

    def accepts(self, function: Symbol, file: File, call: Fact) -> bool:
        """Whether the number of arguments fits."""
        parameters = parameters_of(function)
        count = len(arguments_of(syntax_of(file), call)) + int(call.settings.get("piped", 0))
        optional = [
            each for each in parameters if each.value or {"optional", "variadic"} & each.settings.keys()
        ]
        is_open = any("variadic" in each.settings for each in parameters)
        return len(parameters) - len(optional) <= count and (is_open or count <= len(parameters))

    def _score(
        self, function: Symbol, named: Named, values: list[Value], file: File, spans: list[Span]
    ) -> int:
        types, parameters = self.resolver.types, parameters_of(function)
        if not parameters:
            return 0
        given = types.given_to(function, named.subject)
        library, syntax = language_in(file).library, syntax_of(function.file)
        total = -sum("variadic" in each.settings for each in parameters)
        for position, (value, span) in enumerate(zip(values, spans, strict=True)):
            parameter = parameters[min(position, len(parameters) - 1)]
            if label := _LABEL.match(file.content.source, *span):
                labelled = (
                    each
                    for each in parameters
                    if label[1] in re.findall(rb"\w+", syntax.source[slice(*each.span)])
                )
                parameter = next(labelled, None) or parameter
                total += PLAUSIBLE if label[1] in syntax.source[slice(*parameter.span)] else IMPOSSIBLE
            expected = types.written(function.file, parameter.type, given)
            if "variadic" in parameter.settings and isinstance(value, Foreign) and value.name == LIST:
                expected = Foreign(LIST, (expected,))
            total += max(
                self._suits(each, option, library) for each in value.options for option in expected.options
            )
        return total

    def _suits(self, value: Value, expected: Value, library: Library) -> int:
        conversions = library.conversions
        is_closed = isinstance(expected, Foreign) and (expected.name in conversions or expected.name == LIST)
        if not isinstance(expected, Instance | Foreign):
            return PLAUSIBLE if _is_evident(value) else UNTOLD
        if value is NULL:
            return (
                IMPOSSIBLE
                if isinstance(expected, Foreign) and is_closed and expected.name.islower()
                else UNTOLD
            )
        if isinstance(value, Lambda | Named):
            is_class = isinstance(expected, Instance) and expected.symbol.kind in ("class", "enum")
            return (
                IMPOSSIBLE
                if is_closed or is_class
                else UNTOLD + (isinstance(expected, Foreign) and expected.name == FUNCTION)
            )
        if isinstance(value, Instance):
            return self._instance_suits(value, expected, is_closed)
        if not isinstance(value, Foreign) or not _is_evident(value):
            return UNTOLD
        if isinstance(expected, Instance):
            return IMPOSSIBLE
        if value.name == expected.name:
            inner = [
                self._suits(a, b, library) for a, b in zip(value.arguments, expected.arguments, strict=False)
            ]
            return IMPOSSIBLE if value.name == LIST and IMPOSSIBLE in inner else EXACT + sum(inner) // 100
        accepting = conversions.get(value.name)
        if accepting is not None:
            return CONVERTS - accepting.index(expected.name) if expected.name in accepting else IMPOSSIBLE
        return IMPOSSIBLE if is_closed or value.name == LIST else PLAUSIBLE + 1

    def _instance_suits(self, value: Instance, expected: Instance | Foreign, is_closed: bool) -> int:
        ancestry = [value, *self.resolver.hierarchy.ancestry(value)]
        for distance, base in enumerate(ancestry):
            if isinstance(base, Instance) and isinstance(expected, Instance):
                if base.symbol == expected.symbol:
                    return EXACT - distance
            elif isinstance(base, Foreign) and isinstance(expected, Foreign) and base.name == expected.name:
                return EXACT - distance
        may_inherit = (
            isinstance(expected, Foreign)
            and not is_closed
            and any(isinstance(each, Foreign) for each in ancestry)
        )
        return PLAUSIBLE + 1 if may_inherit else IMPOSSIBLE


def _is_evident(value: Value) -> bool:
    """Whether its type is known by name."""
    if isinstance(value, Foreign):
        return value.sure and bool(value.name) and value.subject is None
    return isinstance(value, Instance)
