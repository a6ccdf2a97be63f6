"""From a type as it is written to a value of that type.

The text is first parsed into a `WrittenType`, which is only names and arguments. Evaluating that looks each name up
at its place and puts in what the generic parameters stand for. Aliases, and library types such as `Optional` that
only wrap another, are opened on the way.
"""

from msgspec import structs

from symhive.model.facts import Span
from symhive.model.parsed.reading import receiver_end
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.model.written_type import FUNCTION, LIST, MAP, NOTHING, RECORD, TUPLE, UNION, WrittenType, parse_type
from symhive.resolve.files import files_of, header_of, is_readable, language_in, syntax_of
from symhive.resolve.limits import MAX_TYPE_DEPTH
from symhive.resolve.modules import DEFAULT
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import (
    NULL,
    UNKNOWN,
    Foreign,
    InlineType,
    Instance,
    Module,
    Named,
    TypeParameter,
    Value,
    Want,
    either,
    following,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

Given = tuple[tuple[str, Value], ...]  # what generic parameters stand for


class Types(Part):
    def parsed(self, file: File, span: Span | None) -> WrittenType:
        if span is None:
            return NOTHING
        syntax, (start, end), known = syntax_of(file), span, []
        for each in syntax.within("computed", span):  # computed parts become `?`, which reads as no type
            if each.span[0] >= start:
                known.append(syntax.text((start, each.span[0])))
            start = max(start, each.span[1])
        return read_type("?".join([*known, syntax.text((start, end))]), file)

    def written(self, file: File, span: Span | None, given: Given = (), at: int | None = None) -> Value:
        """A value of the type in a span. Its names are looked up from `at`, or else from where they stand."""
        return UNKNOWN if span is None else self._written(file, span, given, span[0] if at is None else at)

    @remembered(UNKNOWN)
    def _written(self, file: File, span: Span, given: Given, at: int) -> Value:
        if any(_nesting(value) > MAX_TYPE_DEPTH for _, value in given):
            given = ()
        return self.evaluate(self.parsed(file, span), file, at, dict(given))

    def evaluate(
        self, written: WrittenType, file: File, at: int, given: dict[str, Value], is_inner: bool = False
    ) -> Value:
        """`is_inner`: the type is an argument of another."""
        value = self._evaluate(written, file, at, given)
        differs = language_in(file).typing.optional_differs if written.is_optional else None
        is_marked = differs and isinstance(value, Instance | Foreign | TypeParameter) and differs(value, is_inner)
        return structs.replace(value, is_optional=True) if is_marked else value

    def _evaluate(self, written: WrittenType, file: File, at: int, given: dict[str, Value]) -> Value:
        if not written.path:
            return UNKNOWN
        if len(written.path) > 1 and written.name in language_in(file).keywords.self_types:  # as `typing.Self`
            written = WrittenType((written.name,))
        if len(written.path) == 1 and given.get(written.name, UNKNOWN) is not UNKNOWN:
            return given[written.name]
        if written.name == RECORD:
            fields = ((each.name, self.evaluate(each.arguments[-1], file, at, given)) for each in written.arguments)
            return InlineType(tuple(fields))
        arguments = tuple(self.evaluate(each, file, at, given, is_inner=True) for each in written.arguments)
        if written.name == UNION:
            return either(arguments)
        if written.name in (LIST, MAP, TUPLE, FUNCTION):
            receiver = Foreign("", (self.evaluate(written.receiver, file, at, given),)) if written.receiver else None
            return Foreign(written.name, arguments, receiver)
        meaning = self.resolver.names.path(file, written.path, at, Want.TYPE)
        if language_in(file).calling.exact_arguments:
            meaning = self._told_from_namesakes(meaning, written)
        elif isinstance(meaning, Named) and meaning.symbols[1:] and (choose := language_in(file).hooks.specialized):
            meaning = choose(self.resolver.questions, meaning, written)
        return either(self.instantiate(each, arguments, file) for each in meaning.options)

    def _told_from_namesakes(self, meaning: Value, written: WrittenType) -> Value:
        """`java.sql.Date` keeps its package, and `Pair<A, B>` is not our `Pair` that has no type parameters."""
        *outer, name = written.path
        if isinstance(meaning, Foreign) and outer and outer[0].islower() and not meaning.module:
            return structs.replace(meaning, module=".".join(outer))
        if not isinstance(meaning, Named):
            return meaning
        found = self.of_arity(meaning, len(written.arguments))
        is_another = written.arguments and not outer and not any(map(self.generics, found.symbols))
        return Foreign(name) if is_another else found

    def of_arity(self, named: Named, count: int) -> Named:
        """Where `Result` and `Result<T>` are two types, the one that has this many type parameters."""
        first = named.symbols[0]
        if not language_in(first.file).typing.overloads_types or not first.definition.is_type:
            return named
        namesakes = dict.fromkeys([*named.symbols, *self.resolver.members.namesakes(first)])
        found = tuple(each for each in namesakes if len(self.generics(each)) == count)
        if not found and (elsewhere := self._of_arity_anywhere(first.name, language_in(first.file).kin, count)):
            return structs.replace(named, symbols=elsewhere)
        if not found or len(found) == len(namesakes):
            return named
        return structs.replace(named, symbols=found, sure=named.sure or named.tied, tied=False)

    @remembered(())
    def _of_arity_anywhere(self, name: str, kin: str, count: int) -> tuple[Symbol, ...]:
        """A lookup stops at the first namespace with the name, but the compiler goes on. This is the only candidate."""
        named = (each for file in files_of(self.view, self.view.defining[name], kin) for each in file.named(name))
        found = tuple(each for each in named if each.definition.is_type and len(self.generics(each)) == count)
        return found if all(self.is_same(each, found[0]) for each in found) else ()

    def class_named(self, file: File, written: str, at: int) -> Named | None:
        """Where `Cache` and `Cache<T>` are two classes, the one that is written, with its type arguments."""
        meant = language_in(file).typing.overloads_types and self.evaluate(read_type(written, file), file, at, {})
        if not isinstance(meant, Instance):
            return None
        return Named((meant.symbol,), arguments=meant.arguments, sure=meant.sure)

    def instantiate(self, meaning: Value, arguments: tuple[Value, ...], file: File) -> Value:
        """A value of the type that a name means, with these type arguments."""
        # As in `const Thing = require("./thing")`.
        if isinstance(meaning, Module) and not language_in(file).typing.files_are_types:
            meaning = self.resolver.modules.in_module(meaning, DEFAULT, Want.TYPE) or UNKNOWN
        if isinstance(meaning, Foreign) and meaning is not NULL:
            is_bound = meaning.arguments and not arguments  # a type parameter's bound, which is complete
            return meaning if is_bound else self.foreign(meaning, arguments, file)
        if not isinstance(meaning, Named):
            return meaning
        (symbol, *others), arguments = meaning.symbols, arguments or meaning.arguments
        if symbol.kind == "macro" and (expand := language_in(file).hooks.macro_type):
            return following(meaning, expand(meaning.symbols, arguments))
        if others:  # as `Result` and `Result<T>`
            symbol = next((each for each in meaning.symbols if len(self.generics(each)) == len(arguments)), symbol)
        if "partial" in symbol.definition.tags:  # any part stands for the type, so always pick the same one
            symbol = min(self.resolver.members.twins(symbol), key=lambda each: (each.path, each.index))
        header = header_of(symbol)
        if "alias" in symbol.definition.tags and not symbol.children:
            return self.written(symbol.file, header.type, self.arguments_by_name(Instance(symbol, arguments)))
        if is_readable(symbol) and language_in(symbol.file).typing.types_name_values:
            held = self.resolver.variables.settle(meaning)
            return self.instantiate(held, arguments, file) if isinstance(held, Named) and held != meaning else held
        if symbol.kind in VALUE_KINDS and not self.resolver.members.has_members(symbol):
            held = UNKNOWN if language_in(symbol.file).typing.is_typed else self.resolver.variables.settle(meaning)
            if (classes := symbols_of(held)) and not any(map(is_readable, classes)):
                return either(self.instantiate(each, arguments, file) for each in held.options)
            is_plain = header.value is not None and not syntax_of(symbol.file).text(header.value).endswith(")")
            return self.written(symbol.file, header.value) if is_plain else UNKNOWN
        return Instance(symbol, arguments, sure=meaning.sure)

    def foreign(self, meaning: Foreign, arguments: tuple[Value, ...], file: File) -> Value:
        """A value of a type from outside. One that the language's `Library` knows may stand for its arguments."""
        library, name = language_in(file).library, meaning.name
        if name in library.anything:
            return UNKNOWN
        if name in library.wrappers:
            return arguments[0] if arguments else UNKNOWN
        if name in library.unions:
            return either(arguments)
        if name in library.metatypes:
            options = arguments[0].options if arguments else ()
            classes = [Named((each.symbol,), sure=each.sure) for each in options if isinstance(each, Instance)]
            is_pattern = any(isinstance(each, TypeParameter) for each in options)
            if not is_pattern:
                return either(classes)
        if name in library.results:
            function = arguments[0] if arguments else UNKNOWN
            callee = Named((function.symbol,)) if isinstance(function, Instance) else function
            return self.resolver.calls.invoke(callee, file, None)
        if name in library.tuples:
            is_open = arguments[1:] == (Foreign(LIST, (UNKNOWN,)),)  # tuple[A, ...]
            return Foreign(LIST, arguments[:1]) if is_open else Foreign(TUPLE, arguments)
        return Foreign(name, arguments, module=meaning.module, sure=meaning.sure)

    @remembered(UNKNOWN)
    def owner(self, file: File, span: Span | None) -> Value:
        """The type that members written outside it are added to."""
        if span is None or not (written := self.parsed(file, span)).path:
            return UNKNOWN
        names = self.resolver.names
        if language_in(file).objects.literals and receiver_end(syntax_of(file), span[0]) is not None:
            symbols = symbols_of(names.with_receiver(file, written.name, span[0], Want.TYPE))
            return Instance(symbols[0]) if symbols else UNKNOWN
        symbols = symbols_of(names.path(file, written.path, span[0], Want.TYPE))
        if symbols and (symbols[0].kind in CALLABLE_KINDS or symbols[0].kind in VALUE_KINDS):
            return Instance(symbols[0])
        return self.written(file, span)

    def underlying(self, instance: Instance) -> Value:
        """What a named type such as `type Labels map[string]Label` is made of."""
        symbol = instance.symbol
        is_type = symbol.kind == "class" or (symbol.kind == "type" and not header_of(symbol).arguments)  # no delegate
        return (
            self.written(symbol.file, header_of(symbol).type, self.arguments_by_name(instance)) if is_type else UNKNOWN
        )

    @remembered(())
    def generics(self, symbol: Symbol) -> tuple[str, ...]:
        syntax, definition = syntax_of(symbol.file), symbol.definition
        declared = syntax.within("generic", (definition.head_start, definition.body_start))
        own = [each for each in declared if symbol.file.symbol_at(each.span[0]) == symbol]
        if not own and (implicit := language_in(symbol.file).hooks.implicit_generics):
            return implicit(self.resolver.questions, symbol)
        return tuple(dict.fromkeys(syntax.text(each.name or each.span) for each in own))

    def arguments_by_name(self, instance: Instance) -> Given:
        if not instance.arguments:
            return ()
        return tuple(zip(self.generics(instance.symbol), instance.arguments, strict=False))

    def is_same(self, one: Symbol | None, other: Symbol) -> bool:
        """Whether they are one type, which may be written in several parts."""
        if one is None or one == other:
            return one == other
        return (
            one.name == other.name and "partial" in other.definition.tags and one in self.resolver.members.twins(other)
        )

    def given_to(self, member: Symbol, subject: Value | None) -> Given:
        """What the generic parameters of a member's type, and `Self`, stand for when read from `subject`."""
        if isinstance(subject, Named):
            subject = Instance(subject.symbols[0], subject.arguments)
        if not isinstance(subject, Instance):
            return ()
        given = tuple((name, subject) for name in sorted(language_in(member.file).keywords.self_types))
        container = self.resolver.members.container_of(member)
        if self.is_same(container, subject.symbol):
            return (*given, *self.arguments_by_name(subject))
        for base in self.resolver.hierarchy.ancestry(subject):
            if isinstance(base, Instance) and self.is_same(container, base.symbol):
                return (*given, *self.arguments_by_name(base))
        return given


def read_type(written: str, file: File) -> WrittenType:
    language = language_in(file)
    return parse_type(language.notation.plain_type(written), language.notation.type_noise)


def _nesting(value: Value) -> int:
    inner = value.arguments if isinstance(value, Instance | Foreign) else ()
    return 1 + max(map(_nesting, inner), default=0)
