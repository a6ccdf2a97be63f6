"""Chooses among overloads.

Those that the call cannot use are dropped first: by the number of arguments, by visibility and by constness. For the
rest, the receiver and each argument are compared with their parameters (`suiting.py`), and the results are weighed
(`ranking.py`). What lambdas return is read last, and only if there is still a choice.
"""

import re
from collections.abc import Iterator

from msgspec import structs

from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import arguments_of, labelled, last_step, receiver_end
from symhive.model.shard import CALLABLE_KINDS
from symhive.model.written_type import LIST
from symhive.resolve.arguments import fits_in_number, is_required, is_variadic, label_at, labels_fit, names_of
from symhive.resolve.files import header_of, is_readable, language_in, parameters_of, syntax_of
from symhive.resolve.ranking import Match, Pairing, likely_among, possible_among
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.suiting import EXACT, IMPOSSIBLE, UNTOLD, Fit, takes_anything
from symhive.resolve.types import Given
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Lambda, Named, Value, Want, doubted, one_of
from symhive.snapshot.symbol import File, Symbol

_MANY_OVERLOADS = 8  # with fewer, scoring them all is as quick as sorting them first
_IMPLIED_MEMBER = re.compile(rb"\.\s*([A-Za-z_]\w*)")


class Overloads(Part):
    def choose(self, named: Named, file: File, call: Fact) -> Named:
        """The overloads that a call may mean. The result is `sure` only if all the others are ruled out."""
        symbols = named.symbols
        if not language_in(file).calling.overloads or symbols[0].kind not in ("function", "method"):
            return named
        if len(symbols) == 1 and "declaration" not in symbols[0].definition.tags:
            return named
        if "reference" in call.settings and not language_in(file).calling.calls_without_brackets:
            return self._referred_to(named, file, call)
        contenders = self._contenders(named, file, call) or symbols
        chosen = [each for each in contenders if self.accepts(each, file, call)] or list(symbols)
        if len(chosen) > 1:
            allows = self.resolver.access.allows
            chosen = [each for each in chosen if allows(each, named.subject, file, call.span[0])] or chosen
            chosen = self._by_qualifier(chosen, file, call)
        return self._best(chosen, named, file, call, reads_lambdas=False)

    @remembered(UNKNOWN)
    def by_lambda_results(self, tied: Value, file: File, call: Fact) -> Value:
        """Chooses among the overloads that `choose` left, by what the lambdas among the arguments return."""
        if not isinstance(tied, Named) or len(tied.symbols) < 2 or not self._has_lambda(file, call):
            return tied
        named = structs.replace(tied, sure=True, tied=False)
        return self._best(list(tied.symbols), named, file, call, reads_lambdas=True)

    def _by_qualifier(self, functions: list[Symbol], file: File, call: Fact) -> list[Symbol]:
        """Of two methods that differ only in a word such as `const`, keeps the one that agrees with the receiver."""
        members, of_receiver = self.resolver.members, language_in(file).hooks.receiver_qualifier
        if of_receiver is None or len(set(map(members.qualifier_of, functions))) < 2:
            return functions
        wanted = of_receiver(self.resolver.questions, file, call)
        agreeing = [each for each in functions if members.qualifier_of(each) == wanted]
        taken = set(map(members.signature_of, agreeing))
        return [each for each in functions if each in agreeing or members.signature_of(each) not in taken]

    def _has_lambda(self, file: File, call: Fact) -> bool:
        syntax = syntax_of(file)
        facts = (syntax.expressions.get(labelled(syntax, each)[1]) for each in arguments_of(syntax, call))
        return any(each and each.form == "lambda" for each in facts)

    def _best(self, functions: list[Symbol], named: Named, file: File, call: Fact, reads_lambdas: bool) -> Named:
        is_settled = True
        if len(functions) > 1:
            matches = {each: self._match(each, named, file, call, reads_lambdas) for each in functions}
            functions = possible = possible_among(matches)
            if reads_lambdas or not self._has_lambda(file, call):  # guesses wait until there is no more to learn
                functions = likely_among({each: matches[each] for each in possible}, file.symbol_at(call.span[0]))
            is_settled = len(functions) == len(possible)
        chosen = self.resolver.linkage.defined(functions, file)
        is_sure = is_settled and self._is_one(chosen)
        return structs.replace(named, symbols=tuple(chosen)) if is_sure else one_of(named, chosen)

    def _referred_to(self, named: Named, file: File, call: Fact) -> Named:
        """In `orders.map(::save)`, the overloads that can take what they would be passed. This is only a guess."""
        passed = UNKNOWN if isinstance(named.subject, Named) else self.resolver.callbacks.passed(file, call.span, 0, 1)

        def takes(function: Symbol) -> bool:
            types, listed = self.resolver.types, self.resolver.calls.filled_by_arguments(function)[:1]
            wanted = (types.written(function.file, each.type) for each in listed)
            return any(self.resolver.suiting.fit(passed, each, file).score != IMPOSSIBLE for each in wanted)

        taking = () if passed is UNKNOWN else tuple(filter(takes, named.symbols))
        return structs.replace(named, symbols=taking or named.symbols, sure=False)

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
        allowed = (each for each in found if self.resolver.access.allows(each, named.subject, file, call.span[0]))
        return found if any(self.may_take(each, named, file, call) for each in allowed) else []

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

    def _is_one(self, chosen: list[Symbol]) -> bool:
        """Whether they are all the same function. A partial type's method may be written once for each platform."""
        if len(chosen) == 1:
            return True
        taken, generics = self.resolver.members.parameter_types, self.resolver.types.generics
        shapes = {(each.qualified_name, taken(each), len(generics(each))) for each in chosen}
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
        if language_in(file).calling.exact_arguments:
            pairs = list(self.paired(function, file, call))
            if any(label_at(file, span) not in ("", *names_of(function, parameter)) for span, parameter in pairs):
                return False
            filled = {parameter.span for _, parameter in pairs}
            if any(is_required(each) and each.span not in filled for each in parameters):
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
        if _is_called_as_static(function, file, call):
            return parameters_of(function)
        return self.resolver.calls.filled_by_arguments(function)

    def may_take(self, function: Symbol, named: Named, file: File, call: Fact) -> bool:
        """Whether the arguments fit in number, and none has a type that rules the function out."""
        return self.accepts(function, file, call) and self._match(function, named, file, call).is_possible

    def surely_takes(self, function: Symbol, named: Named, file: File, call: Fact, wholly: bool = False) -> bool:
        """`wholly`: also by type arguments and by what lambdas return."""
        pairings = self._match(function, named, file, call).pairings
        is_known = all(
            (each.fit.is_known and not (wholly and each.fit.is_open)) or each.takes_anything for each in pairings
        )
        return is_known and self.may_take(function, named, file, call)

    def receiver(self, function: Symbol, named: Named, file: File, call: Fact | None) -> Value | None:
        """The object that a function is called on. There is none where an extension is called as a static method."""
        is_argument = call and _is_called_as_static(function, file, call)
        return None if is_argument or isinstance(named.subject, Named) else named.subject

    def receiver_pairing(self, extension: Symbol, receiver: Value, file: File) -> Pairing:
        generics = self.resolver.generics
        span, given = generics.receiver_type(extension), generics.unbound(extension)
        expected = self.resolver.types.written(extension.file, span, given)
        fits = [self.resolver.suiting.fit(each, expected, file, converts=False) for each in receiver.options]
        is_split = min(fits).score == IMPOSSIBLE != max(fits).score  # it rests on which of several types it has
        fit = Fit(UNTOLD) if is_split else max(fits)
        return Pairing(fit, expected, takes_anything(expected, language_in(file).library))

    def _match(self, function: Symbol, named: Named, file: File, call: Fact, reads_lambdas: bool = False) -> Match:
        types, parameters = self.resolver.types, self._parameters(function, file, call)
        given, library = self._given(function, named, file, call), language_in(file).library
        pairings, is_possible = [], self._takes_type_arguments(function, file, call)
        for span, parameter in self.paired(function, file, call):
            is_possible = is_possible and label_at(file, span) in ("", *names_of(function, parameter))
            expected, takes_many = types.written(function.file, parameter.type, given), is_variadic(parameter)
            fit = self._argument_fit(file, span, expected, takes_many, reads_lambdas)
            written = types.parsed(function.file, parameter.type) if expected is UNKNOWN else None
            pairings.append(Pairing(fit, (expected, written), takes_anything(expected, library)))
        defaults = max(len(parameters) - len(pairings), 0)
        if _is_extension(function) and (receiver := self.receiver(function, named, file, call)):
            pairings.insert(0, self.receiver_pairing(function, receiver, file))
        is_possible = is_possible and all(each.fit.score != IMPOSSIBLE for each in pairings)
        return Match(pairings, is_possible, (-sum(map(is_variadic, parameters)), -defaults))

    def _given(self, function: Symbol, named: Named, file: File, call: Fact) -> Given:
        """The function's own type parameters stand for themselves, unless the call writes them out."""
        resolver = self.resolver
        given = dict(resolver.types.given_to(function, named.subject))
        if unbound := dict(resolver.generics.unbound(function)):
            taken = resolver.generics.from_receiver(function, self.receiver(function, named, file, call))
            given |= {name: structs.replace(each, taken=taken.get(name)) for name, each in unbound.items()}
            given |= zip(unbound, resolver.calls.type_arguments(file, call), strict=False)
        return tuple(given.items())

    def _argument_fit(self, file: File, span: Span, expected: Value, takes_many: bool, reads_lambdas: bool) -> Fit:
        syntax, suiting, spread = syntax_of(file), self.resolver.suiting, language_in(file).library.spread
        span = labelled(syntax, span)[1]
        if implied := _IMPLIED_MEMBER.match(syntax.code, *span):
            return Fit(self._has_member(expected, implied[1].decode()))
        if spread and syntax.code.startswith(spread, span[0]) and not takes_many:
            return Fit(IMPOSSIBLE)
        value = self.resolver.generics.argument(file, span)
        if reads_lambdas and isinstance(value, Lambda):
            return suiting.with_result(value, expected)
        fit = suiting.fit(value, expected, file)
        if takes_many and not spread and isinstance(value, Foreign) and value.name == LIST:
            whole = suiting.fit(value, Foreign(LIST, (expected,)), file)
            return fit if whole.score == IMPOSSIBLE else whole
        return fit

    def _has_member(self, expected: Value, name: str) -> int:
        """How well an argument written as `.name` fits. Its type is whatever the parameter expects."""
        if self.resolver.members.ours(expected, name, Want.VALUE):
            return EXACT
        return IMPOSSIBLE if isinstance(expected, Instance) else UNTOLD

    def _takes_type_arguments(self, function: Symbol, file: File, call: Fact) -> bool:
        """Written type arguments need a generic function. Unwritten ones must follow from the parameters."""
        generics, listed = self.resolver.types.generics(function), header_of(function).arguments
        calling = language_in(function.file).calling
        if call.generics:
            count = len(self.resolver.calls.type_arguments(file, call))
            return count in (0, len(generics)) if calling.exact_arguments else bool(generics)
        if not generics or not listed or calling.infers_from_result:
            return True
        inferred = set(generics).intersection(words_in(syntax_of(function.file).text(listed)))
        return len(inferred) == len(generics) if calling.exact_arguments else bool(inferred)  # others may have defaults


def _is_called_as_static(function: Symbol, file: File, call: Fact) -> bool:
    if "takes_receiver" not in function.definition.tags or function.parent is None:
        return False
    syntax = syntax_of(file)
    end = receiver_end(syntax, call.span[0])
    return end is None or syntax.text((last_step(syntax, end).start, end)) == function.parent.name


def _is_extension(function: Symbol) -> bool:
    return not {"takes_receiver", "extension"}.isdisjoint(function.definition.tags)


def _is_partial(symbol: Symbol | None) -> bool:
    return symbol is not None and ("partial" in symbol.definition.tags or _is_partial(symbol.parent))
