"""What a call calls, and what it returns."""

from msgspec import structs

from symhive.graph.files import header_of, language_in, parameters_of, scopes_of, syntax_of
from symhive.graph.memory import Part, remembered
from symhive.graph.reading import arguments_of
from symhive.graph.syntax import holds
from symhive.graph.types import Given, bind_generics
from symhive.graph.values import (
    NULL,
    OPAQUE,
    UNKNOWN,
    Foreign,
    Instance,
    Lambda,
    Module,
    Named,
    Super,
    Value,
    Want,
    either,
)  # fmt: skip
from symhive.parsing.facts import Fact, Span
from symhive.parsing.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.parsing.written_type import FUNCTION, LIST, TUPLE, WrittenType, parse_type
from symhive.view.symbol import File, Symbol

MAX_RETURNS = 6
MAX_CALLBACK_DISTANCE = 4000


class Calls(Part):
    @remembered(UNKNOWN)
    def candidates(self, file: File, call: Fact) -> Value:
        """What the called name means, before the arguments choose among overloads."""
        resolver, syntax = self.resolver, syntax_of(file)
        if "macro" in call.settings:
            return resolver.modules.macro(file, syntax.text(call.span))
        want = Want.TYPE if "construct" in call.settings and syntax.language.is_typed else Want.CALL
        if call.value is not None:
            return resolver.members.find(
                resolver.expressions.of(file, call.value), syntax.text(call.span), want
            )
        found = resolver.expressions.denoted(file, call.span, want)
        if isinstance(found, Module):
            return resolver.modules.in_module(found, "default", want) or UNKNOWN
        if isinstance(found, Super) and syntax.language.super_is_constructor:
            base = next(iter(resolver.hierarchy.bases(found.of)), OPAQUE)
            return Named((base.symbol,), indirect=True) if isinstance(base, Instance) else OPAQUE
        if (
            isinstance(found, Instance)
            and syntax.text(call.span) in syntax.language.self_names | syntax.language.self_types
        ):
            return Named((found.symbol,), indirect=True)
        return found

    @remembered(UNKNOWN)
    def callee(self, file: File, call: Fact) -> Value:
        return either(
            self.resolver.overloads.choose(each, file, call) if isinstance(each, Named) else each
            for each in self.candidates(file, call).options
        )

    def arguments(self, file: File, call: Fact) -> list[Span]:
        return arguments_of(syntax_of(file), call)

    def result(self, file: File, call: Fact) -> Value:
        special = language_in(file).special_call
        if special and (value := special(self.resolver, file, call)) is not None:
            return value
        callee = self.callee(file, call)
        if "reference" in call.settings:
            return callee
        if "construct" in call.settings:
            arguments = self._type_arguments(file, call)
            return either(self.resolver.types.instantiate(each, arguments, file) for each in callee.options)
        return self.invoke(callee, file, call)

    def _type_arguments(self, file: File, call: Fact | None) -> tuple[Value, ...]:
        if call is None or call.generics is None:
            return ()
        syntax = syntax_of(file)
        written = parse_type("_" + syntax.text(call.generics).lstrip(":"), syntax.language.type_noise)
        return tuple(self.resolver.types.evaluate(each, file, call.span[0], {}) for each in written.arguments)

    def invoke(self, callee: Value, file: File, call: Fact | None) -> Value:
        return either(self._invoke(each, file, call) for each in callee.options)

    def _invoke(self, callee: Value, file: File, call: Fact | None) -> Value:
        resolver = self.resolver
        match callee:
            case Named(symbols=(first, *_)):
                if first.kind in TYPE_KINDS:
                    return resolver.types.instantiate(callee, self._type_arguments(file, call), file)
                if first.kind in CALLABLE_KINDS and "property" not in first.definition.tags:
                    functions = callee.symbols[:MAX_RETURNS]
                    return either(
                        self.returned(each, self.given(each, callee, file, call)) for each in functions
                    )
                held = resolver.variables.settle(callee)
                if {"variant", "accessor"}.intersection(first.definition.tags):
                    return held
                return UNKNOWN if held == callee else self._invoke_held(held, file, call)
            case Instance():
                return self._invoke_held(callee, file, call)
            case Lambda():
                return self._returned_by_lambda(callee.file, callee.span)
            case Foreign():
                return self._foreign_result(callee, file, call)
            case Super():
                return callee
        return UNKNOWN

    def _invoke_held(self, held: Value, file: File, call: Fact | None) -> Value:
        if not isinstance(held, Instance):
            return (
                UNKNOWN
                if any(isinstance(each, Named) and not _is_final(each) for each in held.options)
                else self.invoke(held, file, call)
            )
        result = self.method_result(held, language_in(file).library.call, file)
        if result is not None:
            return result
        function = self.resolver.types.underlying(held)
        return (
            function.arguments[-1] if isinstance(function, Foreign) and function.name == FUNCTION else UNKNOWN
        )

    def method_result(self, subject: Value, names: tuple[str, ...], file: File) -> Value | None:
        """What the first of these methods that the subject has returns."""
        for name in names:
            method = self.resolver.members.ours(subject, name, Want.CALL)
            if method is not None:
                return self.invoke(method, file, None)
        return None

    def _foreign_result(self, callee: Foreign, file: File, call: Fact | None) -> Value:
        language, subject = language_in(file), callee.subject
        library, name = language.library, callee.name
        if callee.arguments and (name == FUNCTION or name in library.callables):
            return callee.arguments[-1]
        arguments = arguments_of(syntax_of(file), call) if call else []
        explicit = self._type_arguments(file, call)

        def argument(position: int) -> Value:
            return self.resolver.expressions.argument(file, arguments[position]) if arguments else UNKNOWN

        def more(placeholder: str) -> Value | None:
            if placeholder == "A":
                return argument(-1)
            if placeholder == "AE":
                return self.resolver.libraries.fill("E", argument(-1), file)
            if placeholder == "G":
                return explicit[0] if explicit else UNKNOWN
            return self._invoke_held(argument(-1), file, None) if placeholder == "R" else None

        if subject is not None and subject.arguments and name in library.methods:
            return self.resolver.libraries.fill(library.methods[name], subject, file, more)
        template = library.functions.get(f"{subject.name}.{name}" if subject else name)
        if template is not None:
            return self.resolver.libraries.fill(template, argument(0), file, more)
        if name[:1].isupper() and not language.is_typed:
            return Foreign(name, explicit, module=callee.module)
        is_closed = language.is_typed and callee.sure and not (subject and subject.arguments) and not explicit
        return Foreign("", sure=is_closed)

    def given(self, function: Symbol, callee: Named, file: File, call: Fact | None) -> Given:
        """What generic parameters stand for in one call."""
        types = self.resolver.types
        given = types.given_to(function, callee.subject)
        names = types.generics(function)
        if not names or call is None:
            return given
        found = dict(zip(names, self._type_arguments(file, call), strict=False))
        syntax = syntax_of(file)
        for parameter, span in zip(parameters_of(function), arguments_of(syntax, call), strict=False):
            written = types.parsed(function.file, parameter.type)
            is_callback = (fact := syntax.expressions.get(span)) is not None and fact.form == "lambda"
            if _mentions(written, names) and not is_callback:
                bind_generics(written, self.resolver.expressions.argument(file, span), names, found)
        return (*given, *found.items())

    @remembered(UNKNOWN)
    def returned(self, function: Symbol, given: Given) -> Value:
        header = header_of(function)
        if "constructor" in function.definition.tags:
            return self.resolver.members.holder_of(function)
        if header.type is not None:
            return self.resolver.types.written(function.file, header.type, given)
        if header.value is not None:
            is_lambda = isinstance(self.resolver.expressions.of(function.file, header.value), Lambda)
            inner = self._returned_by_lambda if is_lambda else self.resolver.expressions.held
            return inner(function.file, header.value)
        definition = function.definition
        return self.returns_in(function.file, (definition.body_start, definition.end), "return")

    @remembered(UNKNOWN)
    def _returned_by_lambda(self, file: File, span: Span) -> Value:
        function = syntax_of(file).expressions[span]
        if function.type is not None:
            return self.resolver.types.written(file, function.type)
        body = function.body or span
        if file.content.source.startswith(b"{", body[0]) or function.body is None:
            return self.returns_in(file, body, "return")
        return self.resolver.expressions.held(file, body)

    def returns_in(self, file: File, body: Span, form: str) -> Value:
        """What a body returns or yields, apart from the functions nested in it."""
        scopes = scopes_of(file)

        def function_at(offset: int) -> object:
            return next((scope for scope in scopes.at(offset).outwards() if scope.is_function), None)

        own = function_at(body[1] - 1)
        own = own if not scopes.at(body[1] - 1).start > body[0] else function_at(body[0])
        returns = [
            each for each in syntax_of(file).within(form, body) if function_at(each.span[0] - 1) is own
        ]
        value = either(self.resolver.expressions.held(file, each.span) for each in returns[:MAX_RETURNS])
        return UNKNOWN if value is NULL else value

    def passed_to_callback(self, file: File, function: Fact, position: int, count: int) -> Value:
        """What the call around a lambda passes to one of its `count` parameters."""
        syntax, start = syntax_of(file), function.span[0]
        nearby = syntax.within("call", (max(start - MAX_CALLBACK_DISTANCE, 0), start))
        call = next(
            (each for each in reversed(nearby) if holds(each.arguments, start) or holds(each.body, start)),
            None,
        )
        if call is None:
            return UNKNOWN
        call = syntax.calls[call.span[0]]
        place = next(
            (at for at, span in enumerate(arguments_of(syntax, call)) if span[1] == function.span[1]), None
        )
        if place is None:
            return UNKNOWN
        return either(
            self._passed(callee, file, call, place, position, count)
            for callee in self.callee(file, call).options
        )

    def _passed(self, callee: Value, file: File, call: Fact, place: int, position: int, count: int) -> Value:
        resolver = self.resolver
        if isinstance(callee, Foreign) and callee.subject is not None:
            template = language_in(file).library.callbacks.get(callee.name)
            if template is None or not callee.subject.arguments:
                return UNKNOWN if template else OPAQUE
            passed = resolver.libraries.fill(template, callee.subject, file)
            is_spread = (
                template.startswith("tuple")
                or (count > 1
                and isinstance(passed, Foreign)
                and passed.name == TUPLE)
            )
            return (
                resolver.libraries.item(passed, position)
                if is_spread
                else passed
                if position == 0
                else UNKNOWN
            )
        if not isinstance(callee, Named):
            return UNKNOWN
        function = callee.symbols[0]
        if function.kind in TYPE_KINDS:
            instance = Instance(function, self._type_arguments(file, call))
            constructor = resolver.overloads.constructor(instance, file, call)
            if not constructor:
                return UNKNOWN
            function, callee = constructor[0], structs.replace(callee, subject=instance)
        parameters = parameters_of(function)
        if not parameters:
            return UNKNOWN
        written = parameters[min(place, len(parameters) - 1)].type
        expected = resolver.types.written(function.file, written, self.given(function, callee, file, call))
        return either(self._parameter_of(each, position, file) for each in expected.options)

    def _parameter_of(self, function: Value, position: int, file: File) -> Value:
        """A parameter of a function type, or of an interface with one abstract method."""
        types = self.resolver.types
        if isinstance(function, Instance):
            abstract = [each for each in function.symbol.children if _is_abstract(each)]
            if len(abstract) == 1 and position < len(parameters := parameters_of(abstract[0])):
                return types.written(
                    abstract[0].file, parameters[position].type, types.given_to(abstract[0], function)
                )
            function = types.underlying(function)
        if (
            isinstance(function, Foreign)
            and function.name not in (LIST, TUPLE)
            and position < len(function.arguments)
        ):
            return function.arguments[position]
        return UNKNOWN


def _is_final(named: Named) -> bool:
    """Calling it needs no further step through a variable."""
    first = named.symbols[0]
    return first.kind in TYPE_KINDS or (
        first.kind in CALLABLE_KINDS and "property" not in first.definition.tags
    )


def _is_abstract(symbol: Symbol) -> bool:
    return symbol.kind == "method" and symbol.definition.body_start == symbol.definition.end


def _mentions(written: WrittenType, names: tuple[str, ...]) -> bool:
    return written.name in names or any(_mentions(each, names) for each in written.arguments)
