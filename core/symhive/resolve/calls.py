"""What a call calls, and what it returns.

`candidates` finds what the called name means, `callee` lets the arguments choose among those, and `result` gives the
returned value: from the declared type, or else from the `return` statements. A language's hooks come first at the
first and last of these steps.
"""

import re

from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import arguments_of, receiver_end
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS
from symhive.model.written_type import FUNCTION
from symhive.resolve.arguments import label_at
from symhive.resolve.files import header_of, is_readable, is_vague_result, language_in, scopes_of, syntax_of
from symhive.resolve.limits import MAX_RETURNS
from symhive.resolve.modules import DEFAULT
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.types import Given, read_type
from symhive.resolve.values import (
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
    doubted,
    either,
    following,
    one_of,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

_DECORATOR = re.compile(r"^\s*@\s*(?:\w+\.)*(\w+)", re.MULTILINE)


class Calls(Part):
    @remembered(UNKNOWN)
    def candidates(self, file: File, call: Fact) -> Value:
        """What the called name means, before the arguments choose among overloads."""
        resolver, syntax = self.resolver, syntax_of(file)
        special = language_in(file).hooks.special_callee
        if special and (value := special(resolver.questions, file, call)) is not None:
            return value
        if "macro" in call.settings:
            return resolver.modules.macro(file, syntax.text(call.span))
        want = Want.TYPE if "construct" in call.settings and language_in(file).typing.is_typed else Want.CALL
        if call.value is not None:
            return resolver.extensions.member(
                file, resolver.expressions.of(file, call.value), syntax.text(call.span), want
            )
        found = resolver.expressions.denoted(file, call.span, want)
        if isinstance(found, Module):
            return resolver.modules.in_module(found, DEFAULT, want) or UNKNOWN
        if isinstance(found, Super) and language_in(file).calling.super_is_constructor:
            base = next(iter(resolver.hierarchy.bases(found.of)), OPAQUE)
            return Named((base.symbol,), indirect=True) if isinstance(base, Instance) else OPAQUE
        if (
            isinstance(found, Instance)
            and syntax.text(call.span) in syntax.language.keywords.self_names | syntax.language.keywords.self_types
        ):
            return Named((found.symbol,), indirect=True)
        if (
            isinstance(found, Instance)
            and found.symbol.kind in CALLABLE_KINDS
            and language_in(file).typing.types_name_values
        ):
            return Named((found.symbol,), sure=False, indirect=True)  # it may be another function of the same type
        return found

    def callee(self, file: File, call: Fact) -> Value:
        """What is called. It is `sure` only if scopes and arguments leave one definition."""
        found = self.shortlist(file, call)
        is_tied = isinstance(found, Named) and found.tied and language_in(file).calling.overloads
        return self.resolver.overloads.by_lambda_results(found, file, call) if is_tied else found

    @remembered(UNKNOWN)
    def shortlist(self, file: File, call: Fact) -> Value:
        """The callee before lambdas' results count. Those rest on the lambdas' parameters, which rest on this."""
        found = either(
            self.resolver.overloads.fitting(each, file, call) if isinstance(each, Named) else each
            for each in self.candidates(file, call).options
        )
        if not isinstance(found, Named):
            is_mixed = symbols_of(found) and not all(isinstance(each, Named) for each in found.options)
            return doubted(found) if is_mixed else found
        if self._may_be_inherited(file, call, found):
            return doubted(found)
        # Definitions in one scope, or in a package with a file for each platform, are variants of one function.
        language, functions = language_in(file), [each for each in found.symbols if each.kind in CALLABLE_KINDS]
        if len(functions) < 2 or language.calling.overloads or language.importing.package_files:
            return found
        homes = {(each.file, scopes_of(each.file).around(each.index).key) for each in functions}
        return found if len(homes) == 1 else one_of(found, found.symbols)

    def _may_be_inherited(self, file: File, call: Fact, found: Named) -> bool:
        """A bare `start()` finds an outer class's method only if the inner class inherits none from a library."""
        language = language_in(file)
        if language.scoping.class_scope != "methods" or found.symbols[0].name not in language.library.common_methods:
            return False
        if not isinstance(found.subject, Instance) or self.receiver(file, call) is not None:
            return False
        own = self.resolver.names.own(file, call.span[0], as_type=True)
        if not isinstance(own, Instance):
            return own is not UNKNOWN
        is_in_every_class = found.symbols[0].name in language.library.root_methods
        is_open = is_in_every_class or self.resolver.hierarchy.foreign_ancestors(own)
        return own.symbol != found.subject.symbol and bool(is_open)

    def receiver(self, file: File, call: Fact) -> Value | None:
        """What the name is called on. `None`: it stands alone."""
        expressions = self.resolver.expressions
        if call.value is not None:
            return expressions.held(file, call.value)
        end = receiver_end(syntax_of(file), call.span[0])
        return None if end is None else self.resolver.variables.settle(expressions.ending_at(file, end))

    def run_by(self, file: File, call: Fact) -> list[Symbol]:
        """The functions that a call may run. For a class, and for the `new` after one, those are its constructors."""
        called = symbols_of(self.callee(file, call))
        if not called and syntax_of(file).text(call.span) in language_in(file).keywords.class_names:
            called = symbols_of(self.receiver(file, call))
        constructors = self.resolver.members.constructors
        found = (constructors(Instance(each)) if each.kind in TYPE_KINDS else (each,) for each in called[:MAX_RETURNS])
        return [each for some in found for each in some if each.kind in CALLABLE_KINDS]

    def arguments(self, file: File, call: Fact) -> list[Span]:
        return arguments_of(syntax_of(file), call)

    def result(self, file: File, call: Fact) -> Value:
        """The value of a call."""
        language = language_in(file)
        is_plain = language.frameworks and "reference" not in call.settings and "construct" not in call.settings
        if is_plain and (value := self.resolver.frameworks.result(file, call, self.callee(file, call))) is not None:
            return value
        special = language.hooks.special_call
        if special and (value := special(self.resolver.questions, file, call)) is not None:
            return value
        callee = self.callee(file, call)
        if "reference" in call.settings:
            return callee
        if "construct" in call.settings:
            arguments = self.type_arguments(file, call)
            return either(self.resolver.types.instantiate(each, arguments, file) for each in callee.options)
        return self.invoke(callee, file, call)

    def _of_overrides(self, callee: Named, value: Value, file: File, call: Fact) -> list[Value]:
        """`self.make()` may run an heir's `make`. Where no type is declared, that may give an unrelated object."""
        if not (isinstance(value, Instance) and isinstance(callee.subject, Instance)):
            return []
        method, hierarchy = callee.symbols[0], self.resolver.hierarchy
        if method.kind != "method" or language_in(file).calling.overloads or header_of(method).type is not None:
            return []
        own = callee.subject.symbol
        if self.resolver.names.own(file, call.span[0], as_type=True) != callee.subject:
            return []
        if isinstance(self.receiver(file, call), Super):
            return []
        holder_of = self.resolver.members.holder_of
        overrides = (each for each in hierarchy.overriders(method) if own in hierarchy.ancestors(holder_of(each)))
        others = (option for each in overrides for option in self.returned(each, ()).options)
        return [each for each in others if isinstance(each, Instance) and value.symbol not in hierarchy.ancestors(each)]

    def type_arguments(self, file: File, call: Fact | None) -> tuple[Value, ...]:
        if call is None or call.generics is None:
            return ()
        written = read_type("_" + syntax_of(file).text(call.generics).lstrip(":"), file)
        return tuple(self.resolver.types.evaluate(each, file, call.span[0], {}) for each in written.arguments)

    def invoke(self, callee: Value, file: File, call: Fact | None) -> Value:
        """The result of calling a value. `call` supplies the arguments, where there are any."""
        results = ((each, self._invoke(each, file, call)) for each in callee.options)
        # What a known library function returns does not depend on whether a manifest lists the library.
        return either(
            result if isinstance(each, Foreign) and each.module else following(each, result) for each, result in results
        )

    def _invoke(self, callee: Value, file: File, call: Fact | None) -> Value:
        resolver = self.resolver
        match callee:
            case Named(symbols=(first, *_)):
                if first.kind in TYPE_KINDS:
                    made = resolver.types.instantiate(callee, self.type_arguments(file, call), file)
                    return doubted(made) if call and self._may_make_another(made, file, call) else made
                if first.kind in CALLABLE_KINDS and "property" not in first.definition.tags:
                    results = (self.returned_to(each, callee, file, call) for each in callee.symbols)
                    value = either(results, MAX_RETURNS)
                    return either([value, *self._of_overrides(callee, value, file, call)]) if call else value
                held = resolver.variables.settle(callee)
                if {"variant", "accessor"}.intersection(first.definition.tags):
                    return held
                return UNKNOWN if held == callee else self.invoke_held(held, file, call)
            case Instance():
                return self.invoke_held(callee, file, call)
            case Lambda():
                return self._returned_by_lambda(callee.file, callee.span)
            case Foreign():
                return resolver.libraries.result(callee, file, call)
            case Super():
                return callee
            case Module():
                return self.invoke(resolver.modules.in_module(callee, DEFAULT, Want.CALL) or UNKNOWN, file, call)
        return UNKNOWN

    def returned_to(self, function: Symbol, callee: Named, file: File, call: Fact | None) -> Value:
        return self.returned(function, self.resolver.generics.in_call(function, callee, file, call))

    def _may_make_another(self, made: Value, file: File, call: Fact) -> bool:
        """Whether calling a class may give an instance of another one, as `Serializer(many=True)` does.

        This is assumed if its allocator has several `return` statements and mentions a keyword of the call.
        """
        name = language_in(file).library.allocator
        for allocator in symbols_of(self.resolver.members.ours(made, name, Want.CALL)) if name else ():
            syntax, body = syntax_of(allocator.file), (allocator.definition.body_start, allocator.definition.end)
            labels = {label_at(file, each) for each in self.arguments(file, call)}
            if len(syntax.within("return", body)) > 1 and not labels.isdisjoint(words_in(syntax.text(body))):
                return True
        return False

    def invoke_held(self, held: Value, file: File, call: Fact | None) -> Value:
        """Calls what a variable or argument holds."""
        if not isinstance(held, Instance):
            return UNKNOWN if any(map(is_readable, symbols_of(held))) else self.invoke(held, file, call)
        result = self.method_result(held, language_in(file).library.call, file)
        if result is not None:
            return result
        if held.symbol.kind == "type" and header_of(held.symbol).arguments:
            delegate = self.resolver.function_types.of(held, file)
            return following(held, delegate.result) if delegate else UNKNOWN
        function = self.resolver.types.underlying(held)
        is_function = isinstance(function, Foreign) and function.name == FUNCTION
        return self.invoke(function, file, call) if is_function else UNKNOWN

    def filled_by_arguments(self, function: Symbol) -> list[Fact]:
        """The parameters, without the one that takes the receiver."""
        return scopes_of(function.file).filled_by_arguments(function.definition)

    def method_result(self, subject: Value, names: tuple[str, ...], file: File) -> Value | None:
        """The result of the first of these methods that the subject has. `None`: it has none of them."""
        for name in names:
            method = self.resolver.members.ours(subject, name, Want.CALL)
            if method is not None:
                return self.invoke(method, file, None)
        return None

    @remembered(UNKNOWN)
    def returned(self, function: Symbol, given: Given) -> Value:
        """What a function gives, where its generic parameters stand for `given`."""
        header = header_of(function)
        if {"constructor", "factory"}.intersection(function.definition.tags) and not (header.type or header.value):
            return self.resolver.members.holder_of(function)
        if header.type is not None:
            declared = self.resolver.types.written(function.file, header.type, given)
            if not (isinstance(declared, Foreign) and is_vague_result(syntax_of(function.file), header.type)):
                return declared
            body = (function.definition.body_start, function.definition.end)
            seen = self.returns_in(function.file, body, "return")
            return seen if all(isinstance(each, Foreign) and each.arguments for each in seen.options) else declared
        if header.value is not None:
            is_lambda = isinstance(self.resolver.expressions.of(function.file, header.value), Lambda)
            inner = self._returned_by_lambda if is_lambda else self.resolver.expressions.held
            return inner(function.file, header.value)
        body = (function.definition.body_start, function.definition.end)
        if (yielded := self.returns_in(function.file, body, "yield")) is not UNKNOWN:
            value: Value = Foreign("Iterator", (yielded,))
        else:
            value = self.returns_in(function.file, body, "return")
        return doubted(value) if _may_be_replaced(function) else value

    @remembered(UNKNOWN)
    def _returned_by_lambda(self, file: File, span: Span) -> Value:
        function = syntax_of(file).expressions[span]
        if function.type is not None:
            return self.resolver.types.written(file, function.type)
        body = function.body or (span[0] + 1, span[1])
        is_block = function.body is None or file.content.source.startswith(b"{", body[0])
        if is_block and body not in syntax_of(file).expressions:
            return self.returns_in(file, body, "return")
        return self.resolver.expressions.held(file, body)

    def returns_in(self, file: File, body: Span, form: str) -> Value:
        """What a body returns or yields, apart from the functions nested in it."""
        scopes = scopes_of(file)

        def is_own(fact: Fact) -> bool:
            around = scopes.at(fact.span[0] - 1).outwards()
            return not any(scope.is_function and scope.start >= body[0] for scope in around)

        returns = filter(is_own, syntax_of(file).within(form, body))
        value = either((self.resolver.expressions.held(file, each.span) for each in returns), MAX_RETURNS)
        return UNKNOWN if value is NULL else value


def _may_be_replaced(function: Symbol) -> bool:
    """Whether a decorator may put another function in its place, so that its body proves nothing."""
    plain = language_in(function.file).library.plain_decorators
    return plain is not None and not plain.issuperset(_DECORATOR.findall(function.decorators))
