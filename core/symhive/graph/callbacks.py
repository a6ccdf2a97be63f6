"""What a lambda's parameters get from the call that it is passed to."""

from symhive.graph.files import language_in, parameters_of, syntax_of
from symhive.graph.memory import Part
from symhive.graph.reading import arguments_of
from symhive.graph.syntax import holds
from symhive.graph.values import OPAQUE, UNKNOWN, Foreign, Instance, Named, Value, either
from symhive.parsing.facts import Fact
from symhive.parsing.shard import TYPE_KINDS
from symhive.parsing.written_type import LIST, TUPLE
from symhive.view.symbol import File, Symbol

MAX_DISTANCE = 4000  # in bytes, from the called name to the lambda


class Callbacks(Part):
    def passed(self, file: File, function: Fact, position: int, count: int) -> Value:
        """The value of one of a lambda's `count` parameters."""
        syntax, (start, end) = syntax_of(file), function.span
        nearby = reversed(syntax.within("call", (max(start - MAX_DISTANCE, 0), start)))
        call = next(
            (each for each in nearby if holds(each.arguments, start) or holds(each.body, start)), None
        )
        if call is None:
            return UNKNOWN
        call = syntax.calls.get(call.span[0], call)
        ends = [span[1] for span in arguments_of(syntax, call)]
        if end not in ends:
            return UNKNOWN
        found = []
        for callee in self.resolver.calls.callee(file, call).options:
            if isinstance(callee, Foreign):
                found.append(self._from_library(callee, file, position, count))
            elif isinstance(callee, Named):
                expected = self._expected(callee, file, call, ends.index(end))
                found += [self._parameter_of(each, position) for each in expected.options]
        return either(found)

    def _from_library(self, callee: Foreign, file: File, position: int, count: int) -> Value:
        template = language_in(file).library.callbacks.get(callee.name)
        if template is None or callee.subject is None or not callee.subject.arguments:
            return OPAQUE if template is None and callee.subject else UNKNOWN
        libraries = self.resolver.libraries
        passed = libraries.fill(template, callee.subject, file)
        is_tuple = isinstance(passed, Foreign) and passed.name == TUPLE
        if is_tuple and (count > 1 or template.startswith("tuple")):
            return libraries.item(passed, position)
        return passed if position == 0 else UNKNOWN

    def _expected(self, callee: Named, file: File, call: Fact, place: int) -> Value:
        """The type of the callee's parameter at `place`."""
        resolver, function = self.resolver, callee.symbols[0]
        if function.kind in TYPE_KINDS:
            instance = Instance(function, resolver.calls.type_arguments(file, call))
            constructors = resolver.overloads.constructor(instance, file, call)
            if not constructors:
                return UNKNOWN
            function, callee = constructors[0], Named(constructors, instance)
        parameters = resolver.calls.filled_by_arguments(function)
        if not parameters:
            return UNKNOWN
        given = resolver.calls.given(function, callee, file, call)
        return resolver.types.written(function.file, parameters[min(place, len(parameters) - 1)].type, given)

    def _parameter_of(self, function: Value, position: int) -> Value:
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


def _is_abstract(symbol: Symbol) -> bool:
    return symbol.kind == "method" and symbol.definition.body_start == symbol.definition.end
