"""What a lambda's parameters get from the call that it is passed to.

In `orders.map(o => o.total())` nothing says what `o` is. Its type comes from outside the lambda: from the parameter
that the lambda fills, if the callee is ours, or from a template in the language's `Library`, if it is not.
"""

from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import code_before, follows, last_step
from symhive.model.parsed.syntax import holds
from symhive.model.shard import TYPE_KINDS
from symhive.model.written_type import LIST, TUPLE
from symhive.resolve.files import header_of, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.limits import CONSTRUCT_BYTES
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.types import Given
from symhive.resolve.values import (
    OPAQUE,
    UNKNOWN,
    Foreign,
    Instance,
    Literal,
    Named,
    Value,
    Want,
    either,
    gathered,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol


class Callbacks(Part):
    def passed(self, file: File, function: Span, position: int, count: int) -> Value:
        """The value of one of a lambda's `count` parameters."""
        expected = gathered((self.expected(file, function), self._declared(file, function)))
        found = [self._parameter_of(each, position, file) for each in expected.options]
        for callee in self._callees(file, function):
            if isinstance(callee, Foreign):
                found.append(self._from_library(callee, file, function, position, count))
        return gathered(found)

    def passed_to_member(self, method: Symbol, position: int) -> Value:
        """A parameter of an object literal's method, by the type that the literal is expected to have."""
        resolver, file = self.resolver, method.file
        literal = self.argument_around(file, method.definition.start)
        if literal and self._is_member(method, literal):
            # A type parameter stands for its bound here, since inferring it would lead back to this very literal.
            filled = self._filled_by(file, literal)
            expected = either(resolver.types.written(home, parameter.type) for home, parameter, _ in filled)
        elif (holder := method.parent and header_of(method.parent)) and self._is_member(method, holder.value):
            expected = resolver.types.written(file, holder.type)
        else:
            return UNKNOWN
        member = resolver.variables.settle(resolver.members.find(expected, method.name, Want.CALL))
        return either(self._parameter_of(each, position, file) for each in member.options)

    def _is_member(self, method: Symbol, literal: Span | None) -> bool:
        if literal is None or not method.file.content.source.startswith(b"{", literal[0]):
            return False
        members = Literal(method.file, (literal[0] + 1, literal[1] - 1))
        return method in symbols_of(self.resolver.expressions.property_of(members, method.name))

    @remembered(None)
    def receiver(self, file: File, function: Span) -> Value | None:
        """What `this` is in a lambda. `None`: the same as around it."""
        resolver, templates = self.resolver, language_in(file).library.receivers
        if not templates:
            return None
        call = self.call_taking(file, function)
        callee = call and resolver.calls.shortlist(file, call)
        if call and isinstance(callee, Foreign) and callee.name in templates:
            first = resolver.calls.arguments(file, call)[0]
            subject = callee.subject or (UNKNOWN if first == function else resolver.expressions.held(file, first))
            found = resolver.libraries.fill(templates[callee.name], subject, file)
            return None if first == function and found is OPAQUE else found
        expected = (self.expected(file, function) if call else self._declared(file, function)).options
        receivers = [each.subject.arguments[0] for each in expected if isinstance(each, Foreign) and each.subject]
        return either(receivers) if receivers else None

    def expected(self, file: File, argument: Span) -> Value:
        """The type of the parameter that an argument fills."""
        filled = self._filled_by(file, argument)
        return either(self.resolver.types.written(home, parameter.type, given) for home, parameter, given in filled)

    def _filled_by(self, file: File, argument: Span) -> list[tuple[File, Fact, Given]]:
        """For each function that may be called, the parameter that an argument fills."""
        call = self.call_taking(file, argument)
        callees = (one for each in self._callees(file, argument) for one in _apart(each))
        filled = (self._filled(each, file, call, argument) for each in callees if call)
        return list(filter(None, filled))

    def _declared(self, file: File, function: Span) -> Value:
        """The type of the variable that a lambda is given to, or the result of the function that returns it."""
        syntax, near = syntax_of(file), (max(function[0] - CONSTRUCT_BYTES, 0), function[0])
        holders = (each for form in ("local", "parameter", "definition") for each in syntax.within(form, near)[-1:])
        written = next((each.type for each in holders if each.value == function and not each.arguments), None)
        around = scopes_of(file).at(function[0] - 1).outwards()
        if written is None and (outer := next((scope for scope in around if scope.is_function), None)):
            header = syntax.expressions[outer.fact.span] if outer.fact else header_of(Symbol(file, outer.index))
            is_returned = any(each.span == function for each in syntax.within("return", function)[:1])
            written = header.type if is_returned or header.body == function else None
        return self._assigned_to(file, function) if written is None else self.resolver.types.written(file, written)

    def _assigned_to(self, file: File, function: Span) -> Value:
        """In `rule.check = { ... }`, the declared type of `check`."""
        syntax = syntax_of(file)
        if not language_in(file).calling.exact_arguments or not follows(syntax, function[0], b"="):
            return UNKNOWN
        end = code_before(syntax, code_before(syntax, function[0]) - 1)
        if self.call_taking(file, function) or syntax.within("label", (last_step(syntax, end).start, end)):
            return UNKNOWN
        target = self.resolver.expressions.ending_at(file, end)
        is_declared = all(header_of(each).type for each in symbols_of(target))
        return self.resolver.variables.settle(target) if is_declared else UNKNOWN

    def argument_around(self, file: File, offset: int) -> Span | None:
        call = self._call_around(file, offset)
        arguments = self.resolver.calls.arguments(file, call) if call else []
        return next((each for each in arguments if holds(each, offset)), None)

    def _call_around(self, file: File, offset: int) -> Fact | None:
        syntax = syntax_of(file)
        for each in reversed(syntax.within("call", (max(offset - CONSTRUCT_BYTES, 0), offset))):
            call = syntax.calls.get(each.span[0], each)
            if holds(call.arguments, offset) or holds(call.body, offset):
                return call
        return None

    @remembered(None)
    def call_taking(self, file: File, argument: Span) -> Fact | None:
        """The call to which this is a whole argument, apart from a label before it or brackets around it."""
        if (around := self.argument_around(file, argument[0])) is None:
            return None
        source = syntax_of(file).code
        rest = source[around[0] : argument[0]] + source[argument[1] : around[1]]
        is_whole = around[1] == argument[1] or not rest.strip(b"(){} \t\r\n")
        return self._call_around(file, argument[0]) if is_whole else None

    def _callees(self, file: File, argument: Span) -> tuple[Value, ...]:
        call = self.call_taking(file, argument)
        if call is None:
            return ()
        callee, invoked = self.resolver.calls.shortlist(file, call), language_in(file).hooks.invoked
        return ((invoked and invoked(self.resolver.questions, file, call, callee)) or callee).options

    def _from_library(self, callee: Foreign, file: File, function: Span, position: int, count: int) -> Value:
        """A parameter of a lambda that is passed to the standard library, by the template for that function."""
        resolver, templates = self.resolver, language_in(file).library.callbacks
        libraries, template = resolver.libraries, templates.get(callee.name)
        if (over_argument := templates.get(f"{callee.name}()")) and (call := self.call_taking(file, function)):
            others = [each for each in resolver.calls.arguments(file, call) if each[1] != function[1]]
            subject = resolver.expressions.argument(file, others[0]) if others else UNKNOWN
            return libraries.fill(over_argument, subject, file)
        if template is None or callee.subject is None or not callee.subject.arguments:
            return OPAQUE if template is None and callee.subject else UNKNOWN
        passed = libraries.fill(template, callee.subject, file)
        is_entry = template == "E" and isinstance(passed, Foreign) and passed.name in language_in(file).library.maps
        if is_entry and count == 2:
            return libraries.fill("KV"[position], passed, file)
        is_tuple = isinstance(passed, Foreign) and passed.name == TUPLE
        if is_tuple and (count > 1 or template.startswith("tuple")):
            return libraries.item(passed, position)
        return passed if position == 0 else UNKNOWN

    def _filled(self, callee: Value, file: File, call: Fact, argument: Span) -> tuple[File, Fact, Given] | None:
        """The callee's parameter that an argument fills, with its file and what its generics stand for."""
        if not isinstance(callee, Named):
            return None
        resolver, function = self.resolver, callee.symbols[0]
        if function.kind in TYPE_KINDS:
            instance = Instance(function, resolver.calls.type_arguments(file, call))
            constructors = resolver.overloads.constructor(instance, file, call)
            if not constructors:
                return None
            function, callee = constructors[0], Named(constructors, instance)
        for span, parameter in resolver.overloads.paired(function, file, call):
            if holds(span, argument[0]):
                return function.file, parameter, resolver.generics.in_call(function, callee, file, call, span[0])
        return None

    def _parameter_of(self, function: Value, position: int, file: File) -> Value:
        """A parameter of a method, of a function type, or of an interface with one abstract method."""
        types = self.resolver.types
        if wanted := self.resolver.function_types.of(function, file):
            return wanted.parameters[position] if position < len(wanted.parameters) else UNKNOWN
        if isinstance(function, Named) and position < len(parameters := parameters_of(method := function.symbols[0])):
            return types.written(method.file, parameters[position].type, types.given_to(method, function.subject))
        if isinstance(function, Foreign) and function.name not in (LIST, TUPLE) and position < len(function.arguments):
            return function.arguments[position]
        return UNKNOWN


def _apart(callee: Value) -> list[Value]:
    """Each of the overloads that a call may mean."""
    if isinstance(callee, Named) and callee.tied:
        return [Named((each,), callee.subject) for each in callee.symbols]
    return [callee]
