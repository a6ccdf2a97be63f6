"""Chooses among overloads, by the number of arguments and by their evident types.

Scores rank the overloads, but the best score is only a guess. The choice is sure when each rival is impossible,
or is beaten at every argument for which the two want different types. Otherwise all that are still possible stay.
"""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from msgspec import structs

from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import arguments_of, labelled, last_step, receiver_end
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import FUNCTION, LIST
from symhive.resolve.arguments import fits_in_number, is_required, is_variadic, label_at, labels_fit, names_of
from symhive.resolve.files import header_of, is_readable, language_in, parameters_of, syntax_of
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.standard_library import Library
from symhive.resolve.values import (
    CONVERTS,
    EVIDENT,
    EXACT,
    FUNCTION_FITS,
    IMPOSSIBLE,
    NULL,
    PLAUSIBLE,
    UNKNOWN,
    UNRELATED,
    UNTOLD,
    Foreign,
    Instance,
    Lambda,
    Named,
    Value,
    Want,
    doubted,
    one_of,
)
from symhive.snapshot.symbol import File, Symbol

_MANY_OVERLOADS = 8  # with fewer, scoring them all is as quick as sorting them first
_IMPLIED_MEMBER = re.compile(rb"\.\s*([A-Za-z_]\w*)")


class _Fit(NamedTuple):
    """How one argument suits its parameter."""

    score: int
    wanted: Hashable  # equal for parameters that take the same values
    takes_anything: bool

    @property
    def is_known(self) -> bool:
        return self.score >= EVIDENT or self.score == FUNCTION_FITS

    def settles(self, rival: "_Fit") -> bool:
        """Whether this fit is at least as good as the rival's, whatever the argument turns out to be."""
        if self.wanted == rival.wanted:
            return True
        if self.score == PLAUSIBLE:  # it takes anything, so any closer type that may fit would win
            return rival.score in (PLAUSIBLE, UNRELATED)
        return self.is_known and self.score > rival.score


class _Match(NamedTuple):
    """How the arguments of a call suit one overload."""

    fits: list[_Fit]
    bonus: int
    defaults: int

    @property
    def rank(self) -> tuple[int, int]:
        return self.bonus + sum(each.score for each in self.fits), -self.defaults

    @property
    def is_possible(self) -> bool:
        return self.rank[0] > IMPOSSIBLE // 2

    def beats(self, rival: "_Match") -> bool:
        return self.is_possible and (not rival.is_possible or all(map(_Fit.settles, self.fits, rival.fits)))

    def usually_beats(self, rival: "_Match") -> bool:
        """Whether it wins for all but a few types of argument, as `f<T>(T one)` does against `f(object[] many)`."""
        pairs = zip(self.fits, rival.fits, strict=True)
        return self.is_possible and all(a.settles(b) or (a.takes_anything and b.takes_anything) for a, b in pairs)


class Overloads(Part):
    def choose(self, named: Named, file: File, call: Fact) -> Named:
        """The overloads that a call may mean. The result is `sure` only if all the others are ruled out."""
        symbols = named.symbols
        if not language_in(file).calling.overloads or symbols[0].kind not in ("function", "method"):
            return named
        if len(symbols) == 1 and "declaration" not in symbols[0].definition.tags:
            return named
        if "reference" in call.settings and not language_in(file).calling.calls_without_brackets:
            return structs.replace(named, sure=False)
        contenders = self._contenders(named, file, call) or symbols
        chosen = [each for each in contenders if self.accepts(each, file, call)] or list(symbols)
        is_settled = True
        if len(chosen) > 1:
            chosen, is_settled = self._unbeaten(
                [each for each in chosen if _may_call(file, each)] or chosen, named, file, call
            )
        chosen = self.resolver.linkage.defined(chosen, file)
        if self._is_one(chosen):
            return structs.replace(named, symbols=tuple(chosen)) if is_settled else one_of(named, chosen)
        # An overload passes its work to another far more often than it calls itself.
        caller = file.symbol_at(call.span[0])
        return one_of(named, (each for each in chosen if each != caller))

    def _contenders(self, named: Named, file: File, call: Fact) -> list[Symbol]:
        """The overloads that the first argument does not rule out. Empty: all of them must be weighed.

        A visitor has an overload for each of hundreds of classes, and as many calls. An object can be passed only for
        its own class and its bases, so the overloads for other classes are passed over without being scored.
        """
        if len(named.symbols) < _MANY_OVERLOADS:
            return []
        first = next(iter(arguments_of(syntax_of(file), call)), None)
        if first is None or first == call.body or label_at(file, first):
            return []
        value = self.resolver.expressions.argument(file, first)
        if not isinstance(value, Instance) or not value.sure:
            return []
        by_class = self._by_first_class(named.symbols, named.subject)
        classes = {None, value.symbol, *self.resolver.hierarchy.ancestors(value)}
        found = [named.symbols[at] for at in sorted(at for each in classes for at in by_class.get(each, ()))]
        is_possible = any(_may_call(file, each) and self.may_take(each, named, file, call) for each in found)
        return found if is_possible else []

    @remembered({})
    def _by_first_class(self, functions: tuple[Symbol, ...], subject: Value | None) -> dict[Symbol | None, list[int]]:
        """Their positions, by the class that their first parameter takes. `None`: it is not plainly one of ours."""
        types = self.resolver.types
        found: dict[Symbol | None, list[int]] = {}
        for position, each in enumerate(functions):
            taken: Value = UNKNOWN
            if "takes_receiver" not in each.definition.tags and (
                listed := self.resolver.calls.filled_by_arguments(each)
            ):
                taken = types.written(each.file, listed[0].type, types.given_to(each, subject))
            found.setdefault(taken.symbol if isinstance(taken, Instance) else None, []).append(position)
        return found

    def _unbeaten(self, functions: list[Symbol], named: Named, file: File, call: Fact) -> tuple[list[Symbol], bool]:
        """The best overloads, followed by others that may well be meant, and whether all the rest are ruled out."""
        matches = {each: self._match(each, named, file, call) for each in functions}
        top = max(each.rank for each in matches.values())
        best = [each for each in functions if matches[each].rank == top]
        rest = [each for each in functions if each not in best]
        possible = [each for each in rest if not any(matches[other].beats(matches[each]) for other in best)]
        likely = [each for each in possible if not any(matches[other].usually_beats(matches[each]) for other in best)]
        return best + likely, not possible

    def _is_one(self, chosen: list[Symbol]) -> bool:
        """Whether they are all the same function. A partial type's method may be written once for each platform."""
        if len(chosen) == 1:
            return True
        shapes = {(each.qualified_name, self.resolver.members.signature_of(each)) for each in chosen}
        return len(shapes) == 1 and all(map(_is_partial, chosen))

    def fitting(self, named: Named, file: File, call: Fact) -> Value:
        """Like `choose`, but unsure if the arguments fit no overload, since another function must then be meant."""
        functions = self._functions(named.symbols)
        is_checked = functions and language_in(file).calling.exact_arguments and "reference" not in call.settings
        if is_checked and not any(self.accepts(each, file, call) for each in functions):
            return Foreign(functions[0].name, sure=False)
        chosen = self.choose(named, file, call)
        # Where the types do not fit, the compiler goes on to an extension, an outer scope or a library's base.
        has_namesakes = is_checked and (
            len(self.view.defining[functions[0].name]) > 1
            or self.resolver.hierarchy.foreign_ancestors(named.subject or UNKNOWN)
        )
        is_refused = has_namesakes and not any(self.may_take(each, named, file, call) for each in functions)
        return doubted(chosen) if is_refused else chosen

    @remembered(())
    def _functions(self, symbols: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        return tuple(each for each in symbols if each.kind in CALLABLE_KINDS and not is_readable(each))

    def constructor(self, instance: Instance, file: File, call: Fact) -> tuple[Symbol, ...]:
        found = self.resolver.members.constructors(instance)
        if language_in(file).calling.overloads and call.arguments:  # if none fits, an implicit one is called
            found = tuple(each for each in found if self.accepts(each, file, call))
        return self.choose(Named(found), file, call).symbols if found else ()

    def accepts(self, function: Symbol, file: File, call: Fact) -> bool:
        """Whether the number of arguments fits, and their labels where those are part of the name."""
        parameters = self._parameters(function, file, call)
        if language_in(function.file).calling.labels_arguments:
            return labels_fit(function, file, call)
        if language_in(file).calling.exact_arguments and any(
            label_at(file, span) not in ("", *names_of(function, parameter))
            for span, parameter in self.paired(function, file, call)
        ):
            return False
        return fits_in_number(parameters, file, call)

    def paired(self, function: Symbol, file: File, call: Fact) -> Iterator[tuple[Span, Fact]]:
        """Each argument with its parameter: by label, by position, or the last for a trailing block."""
        parameters = self._parameters(function, file, call)
        for position, span in enumerate(arguments_of(syntax_of(file), call) if parameters else ()):
            parameter = parameters[min(position, len(parameters) - 1)]
            if label := label_at(file, span):
                parameter = next((each for each in parameters if label in names_of(function, each)), parameter)
            elif span == call.body:
                parameter = next(filter(is_required, parameters[position:][::-1]), parameters[-1])
            yield span, parameter

    def _parameters(self, function: Symbol, file: File, call: Fact) -> list[Fact]:
        """The parameters that the arguments fill. In `Texts.Shorten(text)`, that includes an extension's receiver."""
        if "takes_receiver" in function.definition.tags and function.parent:
            syntax = syntax_of(file)
            end = receiver_end(syntax, call.span[0])
            if end is None or syntax.text((last_step(syntax, end).start, end)) == function.parent.name:
                return parameters_of(function)
        return self.resolver.calls.filled_by_arguments(function)

    def may_take(self, function: Symbol, named: Named, file: File, call: Fact) -> bool:
        """Whether the arguments fit in number, and none has a type that rules the function out."""
        return self.accepts(function, file, call) and self._match(function, named, file, call).is_possible

    def surely_takes(self, function: Symbol, named: Named, file: File, call: Fact) -> bool:
        fits = self._match(function, named, file, call).fits
        return self.may_take(function, named, file, call) and all(each.is_known or each.takes_anything for each in fits)

    def _match(self, function: Symbol, named: Named, file: File, call: Fact) -> _Match:
        types, parameters = self.resolver.types, self._parameters(function, file, call)
        given, library = types.given_to(function, named.subject), language_in(file).library
        bonus = -sum(map(is_variadic, parameters))
        bonus += 0 if self._takes_type_arguments(function, call) else IMPOSSIBLE
        fits = []
        for span, parameter in self.paired(function, file, call):
            if label := label_at(file, span):
                bonus += PLAUSIBLE if label in names_of(function, parameter) else IMPOSSIBLE
            value, takes_many = self.resolver.expressions.argument(file, span), is_variadic(parameter)
            expected = types.written(function.file, parameter.type, given)
            if takes_many and isinstance(value, Foreign) and value.name == LIST:
                expected = Foreign(LIST, (expected,))
            if implied := _IMPLIED_MEMBER.match(syntax_of(file).code, *labelled(syntax_of(file), span)[1]):
                score = self._has_member(expected, implied[1].decode())
            elif library.spread and file.content.source.startswith(library.spread, span[0]):
                score = EXACT if takes_many else IMPOSSIBLE
            else:
                score = max(self.suits(each, option, library) for each in value.options for option in expected.options)
            written = types.parsed(function.file, parameter.type) if expected is UNKNOWN else None
            fits.append(_Fit(score, (expected, written, takes_many), expected is UNKNOWN or _is_top(expected, library)))
        return _Match(fits, bonus, max(len(parameters) - len(fits), 0))

    def _has_member(self, expected: Value, name: str) -> int:
        """How well an argument written as `.name` fits. Its type is whatever the parameter expects."""
        if self.resolver.members.ours(expected, name, Want.VALUE):
            return EXACT
        return IMPOSSIBLE if isinstance(expected, Instance) else UNTOLD

    def _takes_type_arguments(self, function: Symbol, call: Fact) -> bool:
        """Written type arguments need a generic function. Unwritten ones must follow from the parameters."""
        generics, listed = self.resolver.types.generics(function), header_of(function).arguments
        if call.generics or not generics or not listed or language_in(function.file).calling.infers_from_result:
            return bool(generics) or not call.generics
        return not set(generics).isdisjoint(words_in(syntax_of(function.file).text(listed)))

    def suits(self, value: Value, expected: Value, library: Library) -> int:
        """How well a value fits a parameter's type, as one of the scores in `values.py`."""
        conversions = library.conversions
        is_closed = isinstance(expected, Foreign) and (expected.name in conversions or expected.name == LIST)
        if _is_top(value, library):
            return EXACT if _is_top(expected, library) else PLAUSIBLE if expected is UNKNOWN else IMPOSSIBLE
        if isinstance(value, Foreign) and _is_top(expected, library) and library.top in conversions.get(value.name, ()):
            return CONVERTS - conversions[value.name].index(library.top)  # boxing to the top type beats unboxing
        if not isinstance(expected, Instance | Foreign) or _is_top(expected, library):
            return PLAUSIBLE if _is_evident(value) else UNTOLD
        if value is NULL:
            return IMPOSSIBLE if _is_primitive(expected, library) else UNTOLD
        if not value.sure:  # a type that we cannot see, such as `Rows::iterator`, still fits itself
            return EXACT if isinstance(value, Foreign) and value.name and value == expected else UNTOLD
        if isinstance(value, Lambda | Named):
            if is_closed or (isinstance(expected, Instance) and expected.symbol.kind in ("class", "enum")):
                return IMPOSSIBLE
            return FUNCTION_FITS if isinstance(expected, Foreign) and expected.name == FUNCTION else UNTOLD
        if isinstance(value, Instance):
            return self._instance_suits(value, expected, is_closed, library)
        if not isinstance(value, Foreign) or not _is_evident(value):
            return UNTOLD
        if isinstance(expected, Instance):
            return UNTOLD if library.converts_by_constructor and self._is_made_from_one(expected) else IMPOSSIBLE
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
        return UNRELATED if are_unrelated else PLAUSIBLE + 1

    def _is_made_from_one(self, made: Instance) -> bool:
        """Whether it has a constructor that the compiler may call by itself to convert an argument."""
        implicit = (each for each in self.resolver.members.constructors(made) if "explicit" not in each.modifiers)
        return any(listed and sum(map(is_required, listed)) <= 1 for listed in map(parameters_of, implicit))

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
    return value.sure and isinstance(value, Instance)


def _is_top(value: Value, library: Library) -> bool:
    return isinstance(value, Foreign) and value.name == library.top and _is_evident(value)


def _is_primitive(value: Value, library: Library) -> bool:
    return isinstance(value, Foreign) and value.name in library.conversions and value.name.islower()


def _may_call(file: File, function: Symbol) -> bool:
    """A private overload takes no part in a call from another file."""
    language = language_in(function.file)
    is_private = language.calling.exact_arguments and language.visibility(function) == "private"
    return not is_private or function.file is file or _is_partial(function)


def _is_partial(symbol: Symbol | None) -> bool:
    return symbol is not None and ("partial" in symbol.definition.tags or _is_partial(symbol.parent))
