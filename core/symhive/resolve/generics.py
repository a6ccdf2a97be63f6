"""What a function's type parameters stand for in one call.

The type of each parameter is evaluated with a `TypeParameter` in the place of every `T`. That gives a pattern, such as
`List<T>`, with aliases already opened. Laying the pattern over the argument's value shows what `T` is.
"""

from collections.abc import Iterator

from msgspec import structs

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import chain_start, follows, last_step
from symhive.model.parsed.syntax import Syntax
from symhive.model.written_type import TUPLE
from symhive.resolve.arguments import is_variadic
from symhive.resolve.files import language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.types import Given
from symhive.resolve.values import NULL, UNKNOWN, Foreign, Instance, Lambda, Named, TypeParameter, Value
from symhive.snapshot.symbol import File, Symbol


class Generics(Part):
    @remembered(())
    def unbound(self, function: Symbol) -> Given:
        """Each of its own type parameters, standing for itself."""
        types, file, definition = self.resolver.types, function.file, function.definition
        syntax = syntax_of(file)
        declared = syntax.within("generic", (definition.head_start, definition.body_start))

        def parameter(name: str) -> TypeParameter:
            spans = [each.type for each in declared if each.type and syntax.text(each.name or each.span) == name]
            bounds = (types.written(file, each) for each in spans)
            written = (each.name for span in spans if not (each := types.parsed(file, span)).is_optional)
            return TypeParameter(name, tuple(each for each in bounds if each is not UNKNOWN), frozenset(written))

        return tuple((name, parameter(name)) for name in types.generics(function))

    def argument(self, file: File, span: Span) -> Value:
        """The value of an argument. A parameter that is passed on keeps its `T`, which suits no class."""
        scopes, function = scopes_of(file), file.symbol_at(span[0])
        is_name = language_in(file).calling.exact_arguments and syntax_of(file).code[slice(*span)].isalnum()
        if is_name and function and (unbound := self.unbound(function)):
            declared = scopes.declared(syntax_of(file).text(span))
            nearest = next((declared[each] for each in scopes.at(span[0]).outwards() if each in declared), None)
            fact = nearest.bindings[0].fact if nearest and len(nearest.bindings) == 1 else None
            if fact and fact.form == "parameter" and fact.type and not is_variadic(fact):
                return self.resolver.types.written(file, fact.type, unbound)
        value, differs = self.resolver.expressions.held(file, span), language_in(file).typing.optional_differs
        may_be_null = differs and differs(value, False) and _has_null_test(syntax_of(file), span)
        return structs.replace(value, is_optional=True) if may_be_null else value

    def receiver_type(self, function: Symbol) -> Span | None:
        """Where an extension writes the type of its receiver."""
        if "takes_receiver" in function.definition.tags:
            return next((each.type for each in parameters_of(function)), None)
        return self.resolver.members.written_owner(function)

    def from_receiver(self, function: Symbol, subject: Value | None) -> dict[str, Value]:
        found: dict[str, Value] = {}
        if subject is not None and (unbound := self.unbound(function)):
            pattern = self.resolver.types.written(function.file, self.receiver_type(function), unbound)
            self._bind(pattern, subject, function.file, found)
        return found

    def in_call(
        self, function: Symbol, callee: Named, file: File, call: Fact | None, before: int | None = None
    ) -> Given:
        """With `before`, lambdas from that offset on tell nothing: it is their own parameters that are asked about."""
        resolver = self.resolver
        given, unbound = resolver.types.given_to(function, callee.subject), self.unbound(function)
        if not unbound:
            return given
        written = zip(dict(unbound), resolver.calls.type_arguments(file, call), strict=False)
        found = self.from_receiver(function, resolver.overloads.receiver(function, callee, file, call)) | dict(written)
        for span, parameter in resolver.overloads.paired(function, file, call) if call else ():
            pattern = resolver.types.written(function.file, parameter.type, unbound)
            if not found.keys() >= set(_names_in(pattern)):
                value = resolver.expressions.argument(file, span)
                if language_in(file).typing.multiple_values and isinstance(value, Foreign) and value.name == TUPLE:
                    value = resolver.libraries.item(value, 0)  # as in `Must(open())`
                if before is None or span[1] <= before or not isinstance(value, Lambda):
                    self._bind(pattern, value, function.file, found)
        return (*given, *found.items())

    def _bind(self, pattern: Value, value: Value, file: File, found: dict[str, Value]) -> None:
        """Adds to `found` what the pattern's type parameters stand for, where it matches the value."""
        if value is UNKNOWN or value is NULL:
            return
        pattern = pattern.options[0]
        if isinstance(pattern, TypeParameter):
            is_unwrapped = pattern.is_optional and value.is_optional
            found.setdefault(pattern.name, structs.replace(value, is_optional=False) if is_unwrapped else value)
        elif isinstance(pattern, Instance | Foreign) and pattern.arguments:
            for inner, argument in self._parts(pattern, value, file, found):
                self._bind(inner, argument, file, found)

    def _parts(
        self, pattern: Instance | Foreign, value: Value, file: File, found: dict[str, Value]
    ) -> Iterator[tuple[Value, Value]]:
        """The pattern's type arguments, each with the part of the value that stands in its place."""
        resolver = self.resolver
        wanted = resolver.function_types.of(pattern, file) if isinstance(value, Lambda | Named) else None
        if isinstance(value, Named):  # a function, or a class that is passed as `Class<T>`
            yield wanted.result if wanted else pattern.arguments[-1], resolver.calls.invoke_held(value, file, None)
        elif isinstance(value, Lambda):
            if wanted and not found.keys() >= set(_names_in(wanted.result)):
                yield wanted.result, resolver.function_types.result(value, wanted.result)
        elif isinstance(value, Instance | Foreign):
            bases = resolver.hierarchy.ancestry(value) if isinstance(value, Instance) else ()
            seen = next((each for each in (value, *bases) if self._is_same_type(each, pattern)), value)
            is_collection = len(pattern.arguments) == 1 < len(seen.arguments) and isinstance(seen, Foreign)
            arguments = (resolver.libraries.fill("E", seen, file),) if is_collection else seen.arguments
            yield from zip(pattern.arguments, arguments, strict=False)

    def _is_same_type(self, one: Instance | Foreign, other: Instance | Foreign) -> bool:
        if isinstance(one, Instance):
            return isinstance(other, Instance) and self.resolver.types.is_same(one.symbol, other.symbol)
        return isinstance(other, Foreign) and one.name == other.name


def _has_null_test(syntax: Syntax, span: Span) -> bool:
    """Whether it is one chain, with a `?.` among its steps."""
    end = span[1] if syntax.code.find(b"?.", *span) >= 0 and chain_start(syntax, span[1]) == span[0] else None
    while end and end > span[0]:
        step = last_step(syntax, end)
        if follows(syntax, step.start, b"?."):
            return True
        end = step.previous
    return False


def _names_in(pattern: Value) -> Iterator[str]:
    for option in pattern.options:
        if isinstance(option, TypeParameter):
            yield option.name
        for each in option.arguments if isinstance(option, Instance | Foreign) else ():
            yield from _names_in(each)
