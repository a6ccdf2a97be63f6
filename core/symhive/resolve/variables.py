"""What variables, parameters and fields hold.

A local's value at a place comes from the assignments that can reach it, which `flow.py` finds. A field's comes from
every assignment in its type, since methods may run in any order. A declared type is preferred to both. The invariant is
that no assignment which may apply is dropped silently: the value is any one of them, and it is unsure if one is unknown
or there are too many to read.
"""

from bisect import bisect_right, insort_left
from operator import attrgetter

from msgspec import structs

from symhive.model.facts import Fact, Span
from symhive.model.parsed.scopes import Binding
from symhive.model.parsed.syntax import holds
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.model.written_type import LIST, MAP, TUPLE
from symhive.resolve.destructuring import destructure
from symhive.resolve.files import header_of, is_readable, language_in, parameters_of, scopes_of, syntax_of
from symhive.resolve.flow import UNASSIGNED, Assignment, Flow
from symhive.resolve.growing import may_grow
from symhive.resolve.limits import MAX_ASSIGNMENTS
from symhive.resolve.modules import DEFAULT
from symhive.resolve.placement import added_to
from symhive.resolve.remembering import Part, remembered
from symhive.resolve.values import (
    NULL,
    OPAQUE,
    UNKNOWN,
    Foreign,
    InlineType,
    Instance,
    Module,
    Named,
    Value,
    Want,
    doubted,
    either,
    following,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

_AT = attrgetter("at")
_MANY_BINDINGS = 16  # with fewer bindings, `_deciding` would save nothing


class Variables(Part):
    def visible(self, file: File, bindings: list[Binding], at: int, deferred: bool, is_global: bool) -> Value | None:
        """The value of a local at a place, or `None` if no binding of this scope reaches there.

        `deferred` means that the place is in a nested function, which may run after any binding. `is_global` means that
        the scope also defines or imports the name. Where that may still hold, the value is not `sure`.
        """
        bindings = _deciding(file, bindings, at)
        if any(each.fact.form == "outer" for each in bindings) or (is_global and deferred):
            return None
        if all(each.fact.form == "parameter" and holds(each.fact.value, at) for each in bindings):
            return None  # the default in `name=name` is read from the scope outside
        may_come_later = not is_global and (deferred or language_in(file).scoping.hoists)
        if not may_come_later and not any(_reaches(each, at) and not _excludes(each) for each in bindings):
            return None
        return self._at(file, bindings, at, is_global)

    def held_at(self, file: File, named: Value, at: int) -> Value:
        """Narrows a variable of the file, named by itself at a place, to the assignments that reach there."""
        if not isinstance(named, Named) or len(named.symbols) > 1 or (variable := named.symbols[0]).file is not file:
            return named
        bindings = _bindings_of(variable) if variable.kind in ("variable", "constant") else []
        if len(bindings) < 2 or self.resolver.members.has_members(variable):
            return named
        return self._at(file, _deciding(file, bindings, at), at, False) or named

    def _at(self, file: File, bindings: list[Binding], at: int, is_global: bool) -> Value | None:
        exclusions = [each for each in bindings if _excludes(each) and _reaches(each, at)]
        bindings = [each for each in bindings if not _excludes(each) and (_reaches(each, at) or not _is_passing(each))]
        declared = next((each for each in bindings if each.fact.type and each.fact.form != "narrow"), None)
        if declared and language_in(file).typing.is_typed:
            bindings = [each for each in bindings if each.fact.form != "assignment"]
        latest, may_be_unassigned = _latest(file, bindings, at)
        if not latest:
            return None if is_global or not bindings else UNKNOWN
        filled = [each for each in latest if not _starts_empty(each.fact)] or latest

        def given_by(some: list[Binding]) -> Value:
            return either((self._given(file, each, bindings, declared) for each in reversed(some)), MAX_ASSIGNMENTS)

        # In a loop, `rows = rows.filter()` reaches itself. Refining a library's collection keeps what it holds.
        others = [each for each in filled if not _refines_itself(file, each.fact, at)]
        value = given_by(others or filled)
        if others and others != filled and not (isinstance(value, Foreign) and value.arguments and value.module):
            value = given_by(filled)
        for each in exclusions:
            if each.at > latest[-1].at:
                value = _without(value, self.bound(file, each.fact, each.at))
        if is_global and may_be_unassigned:
            value = OPAQUE if value in (UNKNOWN, NULL) else doubted(value)
        return either(
            structs.replace(each, indirect=True) if isinstance(each, Named) else each for each in value.options
        )

    def _given(self, file: File, binding: Binding, bindings: list[Binding], declared: Binding | None) -> Value:
        value = self.bound(file, binding.fact, binding.at)
        is_vague = value in (UNKNOWN, NULL) or (isinstance(value, Foreign) and not value.sure)
        if is_vague and declared and not language_in(file).typing.is_typed:
            value = self.bound(file, declared.fact, declared.at)
        if binding.fact.form != "narrow":
            return value
        earlier, _ = _latest(file, [each for each in bindings if each.at != binding.at], binding.at)
        return self._narrower(
            either((self.bound(file, each.fact, each.at) for each in earlier), MAX_ASSIGNMENTS), value
        )

    def _narrower(self, known: Value, tested: Value) -> Value:
        """The more specific of two types. Testing a value for one of its bases says nothing new about it."""
        bases = self.resolver.hierarchy.ancestry(known) if isinstance(known, Instance) else ()
        return known if tested in bases else tested

    @remembered(UNKNOWN)
    def bound(self, file: File, fact: Fact, name_start: int) -> Value:
        value = destructure(self.resolver, file, self._whole(file, fact), fact, name_start)
        is_builtin_container = isinstance(value, Foreign) and value.arguments and not value.module
        if isinstance(value, Foreign) and is_builtin_container and not fact.type and may_grow(file, name_start):
            return structs.replace(value, arguments=tuple(map(doubted, value.arguments)))
        return value

    def _whole(self, file: File, fact: Fact) -> Value:
        """The value that a binding's pattern is matched against."""
        value = self.resolver.types.written(file, fact.type)
        if fact.form == "narrow" and isinstance(value, Foreign) and value.name == TUPLE:
            return either(value.arguments)
        is_vague = value is UNKNOWN or (isinstance(value, Foreign) and not value.arguments)
        if fact.form == "parameter" and is_vague and (given := self.resolver.frameworks.parameter(file, fact)):
            value = given
        elif value is UNKNOWN and fact.form == "parameter":
            value = self._untyped_parameter(file, fact)
        elif fact.value is not None and (value is UNKNOWN or _lacks_arguments(value)):
            assigned = self._assigned(file, fact, fact.value)
            if value is UNKNOWN or (isinstance(assigned, Foreign) and assigned.arguments):
                value = assigned
        if fact.settings.get("variadic") == "map":
            return Foreign(MAP, (UNKNOWN, value))
        return Foreign(LIST, (value,)) if "variadic" in fact.settings or "array" in fact.settings else value

    def _assigned(self, file: File, fact: Fact, written: Span) -> Value:
        resolver = self.resolver
        value = resolver.expressions.held(file, written)
        if "gives" in fact.settings:
            return resolver.libraries.fill(fact.settings["gives"], value, file)
        if "through" not in fact.settings:
            return value
        if isinstance(value, Foreign) and value.arguments:
            return value.arguments[0]
        entered = resolver.calls.method_result(value, tuple(fact.settings["through"].split()), file)
        return value if entered is None or entered is UNKNOWN else entered

    def _untyped_parameter(self, file: File, fact: Fact) -> Value:
        special = language_in(file).hooks.special_parameter
        if special and (value := special(self.resolver.questions, file, fact)) is not None:
            return value
        if (passed := self._passed(file, fact)) is not UNKNOWN:
            return passed
        default = UNKNOWN if fact.value is None else self.resolver.expressions.held(file, fact.value)
        if language_in(file).typing.is_typed:
            return default
        return doubted(default) if isinstance(default, Instance) else UNKNOWN  # a caller may pass anything

    def _passed(self, file: File, parameter: Fact) -> Value:
        """What the place of a lambda, or of an object literal's method, says of its parameter."""
        scopes, callbacks, start = scopes_of(file), self.resolver.callbacks, (parameter.name or parameter.span)[0]
        method = file.symbol_at(start) if language_in(file).objects.literal_methods else None
        if method and method.kind == "method":
            for position, each in enumerate(parameters_of(method)):
                if each.span == parameter.span:
                    return callbacks.passed_to_member(method, position)
        function = scopes.at(start).fact
        if function is None or function.form != "lambda":
            return UNKNOWN
        listed = scopes.parameters(function.arguments)
        position = next((at for at, each in enumerate(listed) if each.span == parameter.span), 0)
        return callbacks.passed(file, function.span, position, len(listed))

    def settle(self, value: Value) -> Value:
        """Replaces a named variable or property by what it holds."""
        if not isinstance(value, Named):
            return value if len(value.options) == 1 else either(map(self.settle, value.options))
        first = value.symbols[0]
        is_called = first.kind in CALLABLE_KINDS and language_in(first.file).calling.calls_without_brackets
        if not (is_readable(first) or is_called):
            read = self.resolver.frameworks.held(first, value.subject) if first.kind == "method" else None
            return following(value, read) if read else value
        return following(value, either(self._held(each, value.subject) for each in value.symbols))

    def functions_in(self, variable: Symbol) -> list[Symbol]:
        """The functions and classes that a variable or field of untyped code is given, as by `self.send = send`."""
        if variable.kind not in VALUE_KINDS or language_in(variable.file).typing.is_typed:
            return []
        held, in_module = self.settle(Named((variable,))).options, self.resolver.modules.in_module
        meant = (in_module(each, DEFAULT, Want.CALL) if isinstance(each, Module) else each for each in held)
        return [each for one in meant for each in symbols_of(one) if each.kind in (*CALLABLE_KINDS, "class")]

    @remembered(UNKNOWN)
    def _held(self, symbol: Symbol, subject: Value | None) -> Value:
        resolver, file = self.resolver, symbol.file
        if made := resolver.frameworks.held(symbol, subject):
            return made
        if symbol.kind in CALLABLE_KINDS:
            return resolver.calls.returned(symbol, resolver.types.given_to(symbol, subject))
        parent = symbol.parent
        if parent is not None and ("variant" in symbol.definition.tags or self._is_enumerator(symbol, parent)):
            return Instance(parent)
        while "repeats" in symbol.definition.tags and symbol.index:
            symbol = Symbol(file, symbol.index - 1)
        header, has_members = header_of(symbol), resolver.members.has_members(symbol)
        if header.type is not None and header.name and syntax_of(file).text(header.name) == symbol.name:
            declared = resolver.types.written(file, header.type, resolver.types.given_to(symbol, subject))
            if declared is not UNKNOWN and not (has_members and isinstance(declared, InlineType) and not header.value):
                return declared
        if has_members:
            return self._object(symbol, header)
        if parent and (language_in(file).assignments_declare or symbol.kind == "field"):
            assignments = self._assignments(symbol, parent)
        else:
            assignments = [each for each in _bindings_of(symbol) if not _is_passing(each)]
        typed = [each for each in assignments if each.fact.type][:1]
        telling = typed or [each for each in assignments if not _starts_empty(each.fact)] or [_definition_of(symbol)]
        value = either((self.bound(file, each.fact, each.at) for each in telling), MAX_ASSIGNMENTS)
        return self._inherited_field(symbol) if value in (UNKNOWN, NULL) else value

    def _object(self, variable: Symbol, header: Fact) -> Value:
        """The value of a variable with definitions inside it.

        Those in `new A({...})`, in `[{...}]` or in a library's store are not its members.
        """
        file, written = variable.file, header.value
        if not written or file.content.source.startswith(b"{", written[0]) or self.view.extending[variable.name]:
            return Instance(variable)
        made = self.resolver.expressions.held(file, written)
        is_list = isinstance(made, Foreign) and (made.name in (LIST, MAP) or bool(made.module and made.arguments))
        is_built = (
            isinstance(made, Instance) and made.symbol.kind == "class" and language_in(file).objects.members_by_key
        )
        return made if is_list or is_built else Instance(variable)

    def _is_enumerator(self, symbol: Symbol, parent: Symbol) -> bool:
        return parent.kind == "enum" and symbol.kind == "constant" and header_of(symbol).type is None

    def _inherited_field(self, symbol: Symbol) -> Value:
        """A base class may declare the type of a field that its heir only assigns."""
        members, parent = self.resolver.members, symbol.parent
        for base in self.resolver.hierarchy.ancestors(Instance(parent)) if parent else ():
            if fields := members.own(base, symbol.name):
                return self.settle(Named(fields)) if is_readable(fields[0]) else UNKNOWN
        return UNKNOWN

    def _assignments(self, field: Symbol, holder: Symbol) -> list[Binding]:
        """Every statement in its type that gives a field a value."""
        syntax = syntax_of(field.file)
        spans = [
            (each.definition.start, each.definition.end) for each in (holder, *added_to(field.file, [holder.name]))
        ]
        return [
            Binding(fact, syntax.name_start(fact))
            for fact in syntax.assigned.get(field.name, ())
            if any(holds(span, fact.span[0]) for span in spans)
            and ("assigned" in fact.settings.get("tags", "") or self._is_directly_in(field, fact))
        ]

    def _is_directly_in(self, symbol: Symbol, fact: Fact) -> bool:
        scope = scopes_of(symbol.file).at(fact.span[0])
        return scope.index == symbol.definition.parent and not scope.is_function


def _definition_of(variable: Symbol) -> Binding:
    return Binding(header_of(variable), variable.definition.name_start)


def _bindings_of(variable: Symbol) -> list[Binding]:
    """Its definition, and whatever else binds its name in that scope, in order."""
    scopes = scopes_of(variable.file)
    declared = None if variable.definition.owner else scopes.declared(variable.name).get(scopes.around(variable.index))
    bindings = declared.bindings.copy() if declared and variable.index in declared.definitions else []
    insort_left(bindings, _definition_of(variable), key=_AT)
    return bindings


def _deciding(file: File, bindings: list[Binding], at: int) -> list[Binding]:
    """The bindings that can matter at a place.

    A long function may assign one variable hundreds of times, and weighing them all at each use takes quadratic time.
    Usually every way to the use leads through the assignment before it. Then only that one matters, with whatever
    follows it up to the use, and the declarations, which may give the variable's type.
    """
    if len(bindings) < _MANY_BINDINGS:
        return bindings
    end = bisect_right(bindings, at, key=_AT)
    last = next((position for position in reversed(range(end)) if _is_done(bindings[position], at)), 0)
    extent = (bindings[0].at, bindings[-1].at)
    if not last or not file.content.derived(Flow).is_only_source(_as_assignment(bindings[last]), at, extent):
        return bindings
    declarations = bindings[:1]
    if language_in(file).typing.is_typed and bindings[last].fact.form == "assignment":
        declarations += [each for each in bindings[1:last] if each.fact.form != "assignment"]
    return [*declarations, *bindings[last : end + 1]]


def _is_done(binding: Binding, at: int) -> bool:
    return not _is_passing(binding) and binding.at != at and _as_assignment(binding).done_at <= at


def _latest(file: File, bindings: list[Binding], at: int) -> tuple[list[Binding], bool]:
    """The bindings that can be the last to have run at a place, and whether it is possible that none has."""
    language = language_in(file)
    if itself := [each for each in bindings if each.at == at and each.fact.form != "narrow"]:
        return itself[-1:], False
    if not (language.assignments_declare or language.scoping.hoists):  # a later declaration starts another variable
        later = next((each.at for each in bindings if each.at > at and each.fact.form != "assignment"), None)
        bindings = [each for each in bindings if later is None or each.at < later or _reaches(each, at)] or bindings
    if len(bindings) < 2 or not (
        language.assignments_declare or any(each.fact.form == "assignment" for each in bindings)
    ):
        return [each for each in bindings if _reaches(each, at)][-1:] or bindings[:1], False
    positions = file.content.derived(Flow).reaching(list(map(_as_assignment, bindings)), at)
    return [bindings[each] for each in positions if each != UNASSIGNED], UNASSIGNED in positions


def _as_assignment(binding: Binding) -> Assignment:
    fact = binding.fact
    if "everywhere" in fact.settings:
        return Assignment(binding.at, 0)
    if fact.body and _is_confined(fact):
        return Assignment(fact.body[0], fact.body[0])
    done_at = max(binding.at, fact.value[1]) if fact.value and fact.form != "narrow" else binding.at
    return Assignment(binding.at, done_at, fact.form != "assignment" or "optional" not in fact.settings)


def _refines_itself(file: File, binding: Fact, at: int) -> bool:
    """Whether its value is a call on the variable that is written at this place."""
    return (
        binding.value is not None and binding.value[0] == at and file.content.source[binding.value[1] - 1] == ord(")")
    )


def _excludes(binding: Binding) -> bool:
    return "excluded" in binding.fact.settings


def _is_passing(binding: Binding) -> bool:
    """Whether the binding only affects the places that it reaches directly, even in a loop."""
    return binding.fact.form in ("narrow", "outer") or _is_confined(binding.fact)


def _reaches(binding: Binding, at: int) -> bool:
    fact = binding.fact
    if holds(fact.value, at):
        return False
    if _is_confined(fact):
        return holds(fact.body, at) or (at == binding.at and fact.form != "narrow")
    return binding.at <= at or "everywhere" in fact.settings


def _starts_empty(fact: Fact) -> bool:
    """Whether it declares without a value or a type, like `let x;`. That adds nothing to what `x` may hold."""
    return fact.form in ("local", "definition") and fact.value is None and fact.type is None


def _without(value: Value, excluded: Value) -> Value:
    classes = {each.symbol for each in excluded.options if isinstance(each, Instance)}
    return either(each for each in value.options if not (isinstance(each, Instance) and each.symbol in classes))


def _is_confined(fact: Fact) -> bool:
    """Whether its `@body` says where it is visible."""
    return fact.body is not None and fact.form != "definition"


def _lacks_arguments(value: Value) -> bool:
    return isinstance(value, Foreign) and UNKNOWN in value.arguments
