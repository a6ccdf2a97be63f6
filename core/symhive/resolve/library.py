"""Follows our own types through the standard library's containers and functions.

The standard library is not indexed, yet in `orders.first().total()` the call is ours. So each language's `Library`
gives a template for the results that matter: `first` gives `E`, the element. This module fills in those templates.
"""

from collections.abc import Callable

from symhive.model.facts import Fact
from symhive.model.written_type import FUNCTION, MAP, TUPLE, UNION, WrittenType, parse_type
from symhive.resolve.files import language_in
from symhive.resolve.remembering import Part
from symhive.resolve.values import OPAQUE, UNKNOWN, Either, Foreign, Instance, Named, Value, either, following, gathered
from symhive.snapshot.symbol import File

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
                return gathered(arguments)
            name = TUPLE if written.name == "tuple" else written.name
            return self.resolver.types.foreign(Foreign(name), arguments, file)

        return following(subject, filled(parse_type(template)))

    def _placeholder(self, name: str, subject: Value, file: File) -> Value | None:
        if name == "Self":
            return subject
        if name == "_":
            return UNKNOWN
        if name not in ("E", "K", "V", "First", "Second"):
            return None
        library = language_in(file).library
        container = self._container(subject, file, library.index if name == "V" else library.iterate)
        if not isinstance(container, Foreign):
            return container
        arguments = container.arguments
        if not arguments:
            return OPAQUE
        if name == "First":
            return arguments[0]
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
            return Foreign("list", (result,)) if is_element else result if isinstance(result, Foreign) else UNKNOWN
        underlying = self.resolver.types.underlying(subject)
        if isinstance(underlying, Foreign):
            return underlying
        bases = self.resolver.hierarchy.ancestry(subject)
        pointed_to = Foreign("list", (subject,)) if language_in(file).library.pointers else UNKNOWN
        return next((each for each in bases if isinstance(each, Foreign) and each.arguments), pointed_to)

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
                return following(subject, field)
        if isinstance(subject, Foreign) and subject.name == TUPLE and position is not None:
            return following(subject, subject.arguments[position]) if position < len(subject.arguments) else UNKNOWN
        return UNKNOWN if file is None else self.fill("V", subject, file)

    def _field_at(self, instance: Instance, position: int, file: File) -> Value | None:
        """A named tuple's field."""
        library = language_in(file).library
        bases = self.resolver.hierarchy.ancestry(instance)
        if not any(isinstance(each, Foreign) and each.name in library.records for each in bases):
            return None
        fields = [each for each in instance.symbol.children if each.kind == "field"]
        return self.resolver.variables.settle(Named((fields[position],))) if position < len(fields) else UNKNOWN

    def result(self, callee: Foreign, file: File, call: Fact | None) -> Value:
        """What a call of foreign code returns."""
        resolver, language = self.resolver, language_in(file)
        library, name, subject = language.library, callee.name, callee.subject
        if callee.arguments and (name == FUNCTION or name in library.callables):
            return callee.arguments[-1]
        explicit = resolver.calls.type_arguments(file, call)

        def argument(position: int) -> Value:
            spans = resolver.calls.arguments(file, call) if call else []
            return resolver.expressions.argument(file, spans[position]) if spans else UNKNOWN

        def of_call(placeholder: str) -> Value | None:
            match placeholder:
                case "A":
                    return argument(-1)
                case "AE":
                    return self.fill("E", argument(-1), file)
                case "R" | "SR":
                    return resolver.calls.invoke_held(argument(-1 if placeholder == "R" else 0), file, None)
                case "G" | "GV":
                    return explicit[0 if placeholder == "G" else -1] if explicit else UNKNOWN
            return None

        if subject and (method := library.methods.get(name)) and (subject.arguments or method == library.string):
            return self.fill(method, subject, file, of_call)
        is_imported = call is not None and callee.module and resolver.calls.receiver(file, call) is None
        template = library.functions.get(f"{subject.name}.{name}" if subject else name)
        if template := template or (library.functions.get(name) if is_imported else None):
            return self.fill(template, argument(0), file, of_call)
        if name[:1].isupper() and (language.typing.extends_any_type or not language.typing.is_typed):
            return Foreign(name, explicit, module=callee.module)
        may_hold_ours = bool(explicit or (subject and subject.arguments))
        return Foreign("", sure=language.typing.is_typed and callee.sure and not may_hold_ours)

    def awaited(self, value: Value, file: File) -> Value:
        awaitables = language_in(file).library.awaitables
        return either(
            (each.arguments[-1] if each.arguments else UNKNOWN)
            if isinstance(each, Foreign) and each.name in awaitables
            else each
            for each in value.options
        )

    def pointee(self, value: Value, file: File) -> Value:
        """`*value`, or what stands before `->`. A plain pointer already has the type that it points to."""
        return self._opened(self.resolver.variables.settle(value), language_in(file).library.pointers, file)

    def unwrapped(self, value: Value, file: File) -> Value:
        """`value?` or `value!`."""
        return self._opened(value, language_in(file).library.optionals, file)

    def _opened(self, value: Value, holders: frozenset[str], file: File) -> Value:
        return either(
            self.fill("V", each, file) if isinstance(each, Foreign) and each.name in holders else each
            for each in value.options
        )
