"""Follows our own types through builtin containers, by each language's `Library`."""

from collections.abc import Callable

from symhive.graph.files import language_in
from symhive.graph.memory import Part
from symhive.graph.values import OPAQUE, UNKNOWN, Either, Foreign, Instance, Named, Value, either
from symhive.parsing.written_type import MAP, TUPLE, UNION, WrittenType, parse_type
from symhive.view.symbol import File

Placeholders = Callable[[str], Value | None]


class Libraries(Part):
    def fill(self, template: str, subject: Value, file: File, more: Placeholders | None = None) -> Value:
        """The type that a template gives for `subject`. `Library` lists the placeholders."""
        if isinstance(subject, Either):
            return either(self.fill(template, option, file, more) for option in subject.choices)

        def filled(written: WrittenType) -> Value:
            known = self._placeholder(written.name, subject, file) or (more and more(written.name))
            if known:
                return known
            arguments = tuple(map(filled, written.arguments))
            if written.name == UNION:
                return either(arguments)
            name = TUPLE if written.name == "tuple" else written.name
            return self.resolver.types.foreign(Foreign(name), arguments, file)

        return filled(parse_type(template))

    def _placeholder(self, name: str, subject: Value, file: File) -> Value | None:
        if name == "Self":
            return subject
        if name == "_":
            return UNKNOWN
        if name not in ("E", "K", "V", "Second"):
            return None
        library = language_in(file).library
        container = self._container(subject, file, library.index if name == "V" else library.iterate)
        if not isinstance(container, Foreign):
            return container
        arguments = container.arguments
        if not arguments:
            return OPAQUE
        if name == "Second":
            return arguments[1] if len(arguments) > 1 else UNKNOWN
        if container.name == MAP or container.name in library.maps:
            if name == "E":
                return self.fill(library.map_element, container, file)
            return arguments[0 if name == "K" else -1]
        if name == "K":
            return Foreign("int")
        return either(arguments) if container.name == TUPLE else arguments[0]

    def _container(self, subject: Value, file: File, protocol: tuple[str, ...]) -> Value:
        """The builtin container that a value is, or behaves as."""
        if isinstance(subject, Foreign):
            return subject
        if isinstance(subject, Named) and subject.symbols[0].kind in ("enum", "class"):
            return Foreign("list", (Instance(subject.symbols[0]),))
        if not isinstance(subject, Instance):
            return UNKNOWN
        if (result := self.resolver.calls.method_result(subject, protocol, file)) is not None:
            is_element = protocol is language_in(file).library.index
            return (
                Foreign("list", (result,))
                if is_element
                else result
                if isinstance(result, Foreign)
                else UNKNOWN
            )
        underlying = self.resolver.types.underlying(subject)
        if isinstance(underlying, Foreign):
            return underlying
        bases = self.resolver.hierarchy.ancestry(subject)
        return next((each for each in bases if isinstance(each, Foreign) and each.arguments), UNKNOWN)

    def item(self, subject: Value, position: int | None, file: File | None = None) -> Value:
        """`subject[position]`. Without a file it is a tuple's field, as in `pair.0`."""
        if isinstance(subject, Either):
            return either(self.item(option, position, file) for option in subject.choices)
        if isinstance(subject, Instance) and position is not None:
            if file is None:
                subject = self.resolver.types.underlying(subject)
                if not (isinstance(subject, Foreign) and subject.name == TUPLE):
                    return subject
            elif (field := self._field_at(subject, position, file)) is not None:
                return field
        if isinstance(subject, Foreign) and subject.name == TUPLE and position is not None:
            arguments = subject.arguments
            if position < len(arguments) and arguments[position] != Foreign("[]", (UNKNOWN,)):
                return arguments[position]
            return (
                arguments[0]
                if len(arguments) == 2 and position > 0 and arguments[1] == Foreign("[]", (UNKNOWN,))
                else UNKNOWN
            )
        return UNKNOWN if file is None else self.fill("V", subject, file)

    def _field_at(self, instance: Instance, position: int, file: File) -> Value | None:
        """A named tuple's field."""
        library = language_in(file).library
        bases = self.resolver.hierarchy.ancestry(instance)
        if not any(isinstance(each, Foreign) and each.name in library.records for each in bases):
            return None
        fields = [each for each in instance.symbol.children if each.kind == "field"]
        return (
            self.resolver.variables.settle(Named((fields[position],))) if position < len(fields) else UNKNOWN
        )

    def awaited(self, value: Value, file: File) -> Value:
        awaitables = language_in(file).library.awaitables
        return either(
            (each.arguments[-1] if each.arguments else UNKNOWN)
            if isinstance(each, Foreign) and each.name in awaitables
            else each
            for each in value.options
        )

    def unwrapped(self, value: Value, file: File) -> Value:
        """`value?` or `value!`."""
        optionals = language_in(file).library.optionals
        return either(
            self.fill("V", each, file) if isinstance(each, Foreign) and each.name in optionals else each
            for each in value.options
        )
