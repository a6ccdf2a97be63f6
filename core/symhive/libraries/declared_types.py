"""The parts of the wide resolver that read more of a library's types than a project's own code needs."""

from symhive.libraries.ecosystem import CALL
from symhive.libraries.installed import Installed
from symhive.model.facts import Fact, Span
from symhive.model.written_type import FUNCTION, RECORD, WrittenType
from symhive.resolve.callbacks import Callbacks
from symhive.resolve.calls import Calls
from symhive.resolve.files import header_of, language_in, syntax_of
from symhive.resolve.remembering import remembered
from symhive.resolve.resolver import Resolver
from symhive.resolve.types import Given, Types, read_type
from symhive.resolve.values import UNKNOWN, Foreign, InlineType, Instance, Named, Value, either, following, gathered
from symhive.resolve.variables import Variables
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


class DeclarationResolver(Resolver):
    def __init__(self, view: View, installed: Installed) -> None:
        super().__init__(view)
        self.installed = installed
        self.types: _Types = _Types(self)
        self.calls = _Calls(self)
        self.callbacks = _Callbacks(self)
        self.variables = _Variables(self)

    def is_library(self, file: File) -> bool:
        return self.installed.has(file)


class _Unread(Value, frozen=True):
    """A field's type, as it is written."""

    written: WrittenType
    file: File
    at: int
    given: Given


class _Types(Types):
    resolver: DeclarationResolver

    def evaluate(
        self, written: WrittenType, file: File, at: int, given: dict[str, Value], is_inner: bool = False
    ) -> Value:
        """A library's object types refer to themselves in many ways, so a field is read only when it is named."""
        if written.name != RECORD or not self.resolver.is_library(file):
            return super().evaluate(written, file, at, given, is_inner)
        shared = tuple(given.items())
        return InlineType(
            tuple((each.name, _Unread(each.arguments[-1], file, at, shared)) for each in written.arguments)
        )

    @remembered(UNKNOWN)
    def read(self, field: Value) -> Value:
        if not isinstance(field, _Unread):
            return field
        return following(field, self.evaluate(field.written, field.file, field.at, dict(field.given)))

    def parsed(self, file: File, span: Span | None) -> WrittenType:
        plain = self.resolver.installed.ecosystem.plain_type
        if span and plain and self.resolver.is_library(file):
            return read_type(plain(syntax_of(file).text(span)), file)
        return super().parsed(file, span)

    def instantiate(self, meaning: Value, arguments: tuple[Value, ...], file: File) -> Value:
        """A named object type without members of its own takes them from another, or can only be called."""
        made = super().instantiate(meaning, arguments, file)
        symbol = made.symbol if isinstance(made, Instance) and self.resolver.installed.ecosystem.plain_type else None
        if not (symbol and symbol.kind == "type" and self.resolver.is_library(symbol.file)) or symbol.children:
            return made
        given = self.arguments_by_name(Instance(symbol, arguments))
        return following(made, self.written(symbol.file, header_of(symbol).body, given))

    def given_to(self, member: Symbol, subject: Value | None) -> Given:
        """A builder's methods are declared to return `this`, which is whichever heir they are called on."""
        given, language = super().given_to(member, subject), language_in(member.file)
        if (
            isinstance(subject, Instance)
            and language.typing.types_name_values
            and self.resolver.is_library(member.file)
        ):
            return (*given, *((name, subject) for name in sorted(language.keywords.self_names)))
        return given

    @remembered(())
    def as_functions(self, value: Value) -> tuple[Foreign, ...]:
        """The function types that a value has, also by the call signatures of its type or of a base."""
        signatures = self.resolver.installed.ecosystem.call_signatures
        if isinstance(value, InlineType):
            fields = (self.read(each) for name, each in value.fields if name == CALL)
            return tuple(each for each in fields if isinstance(each, Foreign))
        if not (isinstance(value, Instance) and signatures):
            return (value,) if isinstance(value, Foreign) and value.name == FUNCTION else ()
        holders = (each for each in (value, *self.resolver.hierarchy.ancestry(value)) if isinstance(each, Instance))
        found = (
            self.written(each.symbol.file, span, self.arguments_by_name(each))
            for each in holders
            if self.resolver.is_library(each.symbol.file)
            for span in signatures(each.symbol)
        )
        return tuple(each for each in found if isinstance(each, Foreign) and each.name == FUNCTION)


class _Calls(Calls):
    resolver: DeclarationResolver

    def returned(self, function: Symbol, given: Given) -> Value:
        """Overloads that share one symbol may each declare another result."""
        file, definition = function.file, function.definition
        if not self.resolver.is_library(file) or language_in(file).calling.overloads:
            return super().returned(function, given)
        syntax = syntax_of(file)
        headers = syntax.within("definition", (definition.start, definition.name_start))
        earlier = [
            each.type
            for each in headers
            if each.name and each.name[0] < definition.name_start and syntax.text(each.name) == function.name
        ]
        if not earlier:
            return super().returned(function, given)
        results = [self.resolver.types.written(file, each, given) for each in (*earlier, header_of(function).type)]
        return either(
            results if results[-1] is not UNKNOWN or definition.body_start == definition.end else results[:-1]
        )

    def invoke_held(self, held: Value, file: File, call: Fact | None) -> Value:
        objects = (each for each in held.options if isinstance(each, Instance | InlineType))
        functions = [function for each in objects for function in self.resolver.types.as_functions(each)]
        if not functions:
            return super().invoke_held(held, file, call)
        return following(held, either(each.arguments[-1] for each in functions if each.arguments))


class _Callbacks(Callbacks):
    resolver: DeclarationResolver

    def expected(self, file: File, argument: Span) -> Value:
        """A package often declares a function as a variable of a callable type."""
        found, resolver, call = super().expected(file, argument), self.resolver, self.call_taking(file, argument)
        if found is not UNKNOWN or call is None:
            return found
        arguments = resolver.calls.arguments(file, call)
        position = next((at for at, each in enumerate(arguments) if each[1] >= argument[1]), 0)
        callees = resolver.variables.settle(resolver.calls.callee(file, call)).options
        functions = (each for callee in callees for each in resolver.types.as_functions(callee))
        return gathered(each.arguments[position] for each in functions if len(each.arguments) == len(arguments) + 1)


class _Variables(Variables):
    resolver: DeclarationResolver

    def settle(self, value: Value) -> Value:
        """A field that holds a library's descriptor gives what that returns."""
        held, resolver = super().settle(value), self.resolver
        getter = resolver.installed.ecosystem.descriptor
        is_field = isinstance(value, Named) and value.subject and value.symbols[0].kind == "field"
        if not (getter and is_field and isinstance(held, Instance) and resolver.is_library(held.symbol.file)):
            return held
        return resolver.calls.method_result(held, (getter,), held.symbol.file) or held
