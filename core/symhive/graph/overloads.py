"""Chooses among overloads, by the number of arguments and by their evident types."""

import re
from collections.abc import Iterator

from msgspec import structs

from symhive.graph.files import header_of, is_readable, label_of, language_in, parameters_of, syntax_of
from symhive.graph.memory import Part
from symhive.graph.reading import arguments_of, last_step, receiver_end
from symhive.graph.values import (
    CONVERTS,
    EXACT,
    IMPOSSIBLE,
    NULL,
    PLAUSIBLE,
    UNKNOWN,
    UNTOLD,
    Foreign,
    Instance,
    Lambda,
    Named,
    Value,
    Want,
    one_of,
)
from symhive.languages.language import Library
from symhive.parsing.facts import Fact, Span
from symhive.parsing.names import words_in
from symhive.parsing.shard import CALLABLE_KINDS
from symhive.parsing.written_type import FUNCTION, LIST
from symhive.view.symbol import File, Symbol

_LABEL = re.compile(rb"(\w+)\s*(?::(?!:)|=(?![=>]))")
_IMPLIED_MEMBER = re.compile(rb"(?:\w+:\s*)?\.([A-Za-z_]\w*)")
_FURTHER_BLOCK = re.compile(rb"\s*\w+:\s*\{")


class Overloads(Part):
    def choose(self, named: Named, file: File, call: Fact) -> Named:
        symbols = named.symbols
        if not language_in(file).overloads or symbols[0].kind not in ("function", "method"):
            return named
        if len(symbols) == 1 and "declaration" not in symbols[0].definition.tags:
            return named
        if "reference" in call.settings and not language_in(file).calls_without_brackets:
            return structs.replace(named, sure=False)
        chosen = [each for each in symbols if self.accepts(each, file, call)] or list(symbols)
        if len(chosen) > 1:
            scores = {each: self._score(each, named, file, call) for each in chosen}
            top = max(scores.values())
            chosen = [each for each in chosen if scores[each] == top]
        chosen = self.resolver.linkage.defined(chosen, file)
        if self._is_one(chosen):
            return structs.replace(named, symbols=tuple(chosen))
        # An overload passes its work to another far more often than it calls itself.
        caller = file.symbol_at(call.span[0])
        return one_of(named, (each for each in chosen if each != caller))

    def _is_one(self, chosen: list[Symbol]) -> bool:
        """A partial function, or one of a partial type, may be written once for each platform."""
        if len(chosen) == 1:
            return True
        shapes = {(each.qualified_name, self.resolver.members.signature_of(each)) for each in chosen}
        return len(shapes) == 1 and all(map(_is_partial, chosen))

    def fitting(self, named: Named, file: File, call: Fact) -> Value:
        """As `choose`, but unsure where the language proves that none of them is meant."""
        functions = [each for each in named.symbols if each.kind in CALLABLE_KINDS and not is_readable(each)]
        is_checked = functions and language_in(file).exact_arguments and "reference" not in call.settings
        if is_checked and not any(self.accepts(each, file, call) for each in functions):
            return Foreign(functions[0].name, sure=False)
        return self.choose(named, file, call)

    def constructor(self, instance: Instance, file: File, call: Fact) -> tuple[Symbol, ...]:
        found = self.resolver.members.constructors(instance)
        if language_in(file).overloads and call.arguments:  # or it is one that is not written
            found = tuple(each for each in found if self.accepts(each, file, call))
        return self.choose(Named(found), file, call).symbols if found else ()

    def accepts(self, function: Symbol, file: File, call: Fact) -> bool:
        """Whether the number of arguments fits, and their labels where those are part of the name."""
        parameters = self._parameters(function, file, call)
        if language_in(function.file).labels_arguments:
            return _labels_fit(function, file, call)
        arguments = arguments_of(syntax_of(file), call)
        if language_in(file).exact_arguments and any(
            _label_at(file, span) not in ("", *_names_of(function, parameter))
            for span, parameter in self.paired(function, file, call)
        ):
            return False
        count = len(arguments) + int(call.settings.get("piped", 0))
        is_open = any("variadic" in each.settings for each in parameters)
        return sum(map(_is_required, parameters)) <= count and (is_open or count <= len(parameters))

    def paired(self, function: Symbol, file: File, call: Fact) -> Iterator[tuple[Span, Fact]]:
        """Each argument with its parameter: by label, by position, or the last for a trailing block."""
        parameters = self._parameters(function, file, call)
        for position, span in enumerate(arguments_of(syntax_of(file), call) if parameters else ()):
            parameter = parameters[min(position, len(parameters) - 1)]
            if label := _label_at(file, span):
                parameter = next((each for each in parameters if label in _names_of(function, each)), parameter)
            elif span == call.body:
                parameter = next(filter(_is_required, parameters[position:][::-1]), parameters[-1])
            yield span, parameter

    def _parameters(self, function: Symbol, file: File, call: Fact) -> list[Fact]:
        """Those that the arguments fill. In `Texts.Shorten(text)` the receiver is one of them."""
        if "takes_receiver" in function.definition.tags and function.parent:
            syntax = syntax_of(file)
            end = receiver_end(syntax, call.span[0])
            if end is None or syntax.text((last_step(syntax, end).start, end)) == function.parent.name:
                return parameters_of(function)
        return self.resolver.calls.filled_by_arguments(function)

    def _score(self, function: Symbol, named: Named, file: File, call: Fact) -> tuple[int, int]:
        """How well the arguments suit it, and then how few defaults it needs."""
        types, parameters = self.resolver.types, self._parameters(function, file, call)
        given, library = types.given_to(function, named.subject), language_in(file).library
        pairs = list(self.paired(function, file, call))
        total = -sum("variadic" in each.settings for each in parameters)
        total += 0 if self._takes_type_arguments(function, call) else IMPOSSIBLE
        for span, parameter in pairs:
            if label := _label_at(file, span):
                total += PLAUSIBLE if label in _names_of(function, parameter) else IMPOSSIBLE
            value = self.resolver.expressions.argument(file, span)
            expected = types.written(function.file, parameter.type, given)
            if "variadic" in parameter.settings and isinstance(value, Foreign) and value.name == LIST:
                expected = Foreign(LIST, (expected,))
            if implied := _IMPLIED_MEMBER.match(file.content.source, *span):
                total += self._has_member(expected, implied[1].decode())
                continue
            total += max(self.suits(each, option, library) for each in value.options for option in expected.options)
        return total, min(len(pairs) - len(parameters), 0)

    def _has_member(self, expected: Value, name: str) -> int:
        """How well `.name` suits, whose type is left to the parameter."""
        if self.resolver.members.ours(expected, name, Want.VALUE):
            return EXACT
        return IMPOSSIBLE if isinstance(expected, Instance) else UNTOLD

    def _takes_type_arguments(self, function: Symbol, call: Fact) -> bool:
        """Those that are written need a generic function, and those that are not must be inferred."""
        generics, listed = self.resolver.types.generics(function), header_of(function).arguments
        if call.generics or not generics or not listed or language_in(function.file).infers_from_result:
            return bool(generics) or not call.generics
        return not set(generics).isdisjoint(words_in(syntax_of(function.file).text(listed)))

    def suits(self, value: Value, expected: Value, library: Library) -> int:
        conversions = library.conversions
        is_closed = isinstance(expected, Foreign) and (expected.name in conversions or expected.name == LIST)
        if _is_top(value, library):
            return EXACT if _is_top(expected, library) else PLAUSIBLE if expected is UNKNOWN else IMPOSSIBLE
        if isinstance(value, Foreign) and _is_top(expected, library) and library.top in conversions.get(value.name, ()):
            return CONVERTS - conversions[value.name].index(library.top)  # it comes before unboxing
        if not isinstance(expected, Instance | Foreign) or _is_top(expected, library):
            return PLAUSIBLE if _is_evident(value) else UNTOLD
        if value is NULL:
            return IMPOSSIBLE if _is_primitive(expected, library) else UNTOLD
        if isinstance(value, Lambda | Named):
            is_class = isinstance(expected, Instance) and expected.symbol.kind in ("class", "enum")
            return (
                IMPOSSIBLE
                if is_closed or is_class
                else UNTOLD + (isinstance(expected, Foreign) and expected.name == FUNCTION)
            )
        if isinstance(value, Instance):
            return self._instance_suits(value, expected, is_closed, library)
        if not isinstance(value, Foreign) or not _is_evident(value):
            return UNTOLD
        if isinstance(expected, Instance):
            return IMPOSSIBLE
        if value.name == expected.name:
            inner = [self.suits(a, b, library) for a, b in zip(value.arguments, expected.arguments, strict=False)]
            if value.name == LIST:
                is_primitive = library.top and any(_is_primitive(each, library) for each in value.arguments)
                is_refused = IMPOSSIBLE in inner or (is_primitive and inner != [EXACT])
                return IMPOSSIBLE if is_refused else EXACT + sum(inner) // 10
            return EXACT + sum(inner) // 100
        if expected.name in (above := library.supertypes.get(value.name, ())):
            return CONVERTS - above.index(expected.name)
        accepting = conversions.get(value.name)
        if accepting is not None:
            return CONVERTS - accepting.index(expected.name) if expected.name in accepting else IMPOSSIBLE
        if is_closed or value.name == LIST:
            return IMPOSSIBLE
        are_unrelated = value.name in library.supertypes and expected.name in library.supertypes
        return UNTOLD if are_unrelated else PLAUSIBLE + 1

    def _instance_suits(self, value: Instance, expected: Instance | Foreign, is_closed: bool, library: Library) -> int:
        ancestry = [value, *self.resolver.hierarchy.ancestry(value)]
        for distance, base in enumerate(ancestry):
            if isinstance(base, Instance) and isinstance(expected, Instance):
                if base.symbol == expected.symbol:
                    return EXACT - distance
            elif isinstance(base, Foreign) and isinstance(expected, Foreign):
                lineage = (base.name, *library.supertypes.get(base.name, ()))
                if expected.name in lineage:  # further than any base of ours, which may extend it
                    return EXACT - len(ancestry) - distance - lineage.index(expected.name)
        may_inherit = (
            isinstance(expected, Foreign) and not is_closed and any(isinstance(each, Foreign) for each in ancestry)
        )
        return PLAUSIBLE + 1 if may_inherit else IMPOSSIBLE


def _is_evident(value: Value) -> bool:
    """Whether its type is known by name."""
    if isinstance(value, Foreign):
        return value.sure and bool(value.name) and value.subject is None
    return isinstance(value, Instance)


def _is_top(value: Value, library: Library) -> bool:
    return isinstance(value, Foreign) and value.name == library.top and _is_evident(value)


def _is_primitive(value: Value, library: Library) -> bool:
    return isinstance(value, Foreign) and value.name in library.conversions and value.name.islower()


def _is_partial(symbol: Symbol | None) -> bool:
    return symbol is not None and ("partial" in symbol.definition.tags or _is_partial(symbol.parent))


def _is_required(parameter: Fact) -> bool:
    return not (parameter.value or {"optional", "variadic"} & parameter.settings.keys())


def _label_at(file: File, argument: Span) -> str:
    label = _LABEL.match(file.content.source, *argument) if language_in(file).names_arguments else None
    return label[1].decode() if label else ""


def _names_of(function: Symbol, parameter: Fact) -> tuple[str, ...]:
    return words_in(syntax_of(function.file).text((parameter.span[0], (parameter.name or parameter.span)[1])))


def _labels_fit(function: Symbol, file: File, call: Fact) -> bool:
    """Labels come in the parameters' order. Trailing blocks fill those that are left."""
    written = [_label_at(file, each) for each in arguments_of(syntax_of(file), call) if each != call.body]
    left: list[Fact] = []
    for parameter in parameters_of(function):
        if written[:1] == [label_of(function, parameter).rstrip(":")] and not any(map(_is_required, left)):
            left, written = [], written[1:]
            while "variadic" in parameter.settings and written[:1] == [""]:
                del written[0]
        else:
            left.append(parameter)
    missing = sum(map(_is_required, left))
    if call.body is None:
        return not written and not missing
    has_more = _FURTHER_BLOCK.match(file.content.source, call.body[1])
    return not written and (len(left) > 1 if has_more else bool(left) and missing <= 1)
