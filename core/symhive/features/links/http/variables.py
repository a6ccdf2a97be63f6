"""What a variable, a parameter or a field holds at the place where it is used."""

from collections.abc import Callable, Sequence

from symhive.features.links.http.reading import (
    MAX_ASSIGNMENTS,
    Assignment,
    Assignments,
    declared_value,
    entries,
    function_around,
    is_conditional,
)
from symhive.features.links.http.request import PARAMETER, hole
from symhive.features.links.http.things import UNKNOWN, Expression, Frame, Record, Thing, Things, concatenated, merged
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import last_step, receiver_end
from symhive.model.parsed.scopes import Binding, Scope
from symhive.model.parsed.syntax import holds
from symhive.resolve.files import header_of, scopes_of, syntax_of
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol


class Variables:
    """Values come from the two functions that are passed in: that of an expression, and that of a thing's member."""

    def __init__(self, of: Callable[[Expression | None], Things], member: Callable[[Thing, str], Things]) -> None:
        self._of, self._member = of, member

    def local(self, use: Expression, name: str) -> Things | None:
        """`None`: the name is no local variable or parameter here."""
        scopes, at = scopes_of(use.file), use.span[0]
        if (found := _local_named(use.file, name, at)) is None:
            return None
        scope, bindings = found
        # A function may run after all the statements around it, as a test does after its `beforeEach`.
        is_closure = function_around(scopes, at).start > scope.start
        declared = {each.at: each for each in bindings if each.fact.form != "narrow"}
        written = _assignments(use.file).last(name, (scope.start, scope.end if is_closure else at))
        steps: dict[int, Binding | Assignment] = {**{each.start: each for each in written}, **declared}
        earlier = [each for start, each in sorted(steps.items()) if start < at or is_closure]
        return self._reaching(
            use, name, [each for each in earlier if not holds(_value_of(each), at)][-MAX_ASSIGNMENTS:]
        )

    def _reaching(self, use: Expression, name: str, steps: Sequence[Binding | Assignment]) -> Things:
        """What a variable holds after these steps, of which some may have been skipped."""
        syntax, scopes = syntax_of(use.file), scopes_of(use.file)
        starts = [each.at if isinstance(each, Binding) else each.start for each in steps]
        may_skip = [is_conditional(syntax, scopes, start, use.span[0]) for start in starts]
        replacing = [at for at, each in enumerate(steps) if not may_skip[at] and not getattr(each, "appends", False)]
        held: Things = ()
        for at, step in list(enumerate(steps))[max(replacing, default=0) :]:
            given = self._bound(use, name, step) if isinstance(step, Binding) else self._of(use.at(step.value))
            if isinstance(step, Assignment) and step.appends:
                given = concatenated([held, given])
            held = merged([given, held if may_skip[at] else ()])
        return _called_by(name, held if steps else UNKNOWN)

    def _bound(self, use: Expression, name: str, binding: Binding) -> Things:
        fact, syntax = binding.fact, syntax_of(use.file)
        pattern = fact.name or fact.span
        if fact.form == "parameter":
            found = self._argument(use, fact, "" if syntax.code.startswith(b"{", pattern[0]) else name)
        elif "gives" in fact.settings:  # a loop's variable
            lists = [each.brackets for each in self._of(use.at(fact.value or pattern)) if isinstance(each, Record)]
            listed = [
                each.at(span) for each in lists for key, span in entries(syntax_of(each.file), each.span) if not key
            ]
            found = merged(map(self._of, listed)) or UNKNOWN
        else:
            found = self._of(use.at(fact.value) if fact.value else None)
        if not syntax.code.startswith(b"{", pattern[0]):
            is_first = pattern[0] == binding.at or syntax.text(pattern).strip("$") == name.strip("$")
            return found if is_first else (hole(name),)
        key, value = next((each for each in entries(syntax, pattern) if holds(each[1], binding.at)), (name, None))
        if value and syntax.code.startswith(b"...", value[0]):  # the rest of the object
            return found
        if value is None:  # as in `{ method = "GET" }`, where the name has a default
            value = next((span for label, span in entries(syntax, pattern) if label == name), None)
            return merged(self._member(each, name) for each in found) or self._of(use.at(value) if value else None)
        return merged(self._member(each, key or name) for each in found)

    def _argument(self, use: Expression, parameter: Fact, name: str) -> Things:
        key = (use.file.path, (parameter.name or parameter.span)[0])
        if key not in use.frame.arguments:
            return (hole(PARAMETER + name.lstrip("$")),)
        default = declared_value(syntax_of(use.file), parameter)
        return self._of(use.frame.arguments[key]) or self._of(use.at(default) if default else None)

    def defined(self, symbol: Symbol, frame: Frame, use: Expression | None) -> Things:
        """An assignment just before the use hides all others. In a test, so does the declared value."""
        header, syntax, holder = header_of(symbol), syntax_of(symbol.file), symbol.parent
        if use and symbol.kind == "field" and is_own(use):
            start = function_around(scopes_of(use.file), use.span[0]).start
            nearby = _assignments(use.file).last(symbol.name, (start, use.span[0]), is_member=True) if start else []
            if nearby := [each for each in nearby if not holds(each.value, use.span[0])]:
                return self._reaching(use, symbol.name, nearby)
        if "parameter" in symbol.definition.tags:
            given = frame.arguments.get((symbol.path, symbol.definition.name_start))
            return self._of(given) or (hole(symbol.name),)
        place, declared = Expression(symbol.file, header.span, frame), declared_value(syntax, header)
        extent = (holder.definition.start, holder.definition.end) if holder else (0, len(syntax.code))
        if use and use.file is symbol.file and not holder and not _is_in_function(use.file, use.span[0]):
            # A script's statements run in order.
            steps = [Assignment(symbol.definition.name_start, declared)] if declared else []
            steps += _reassignments(symbol, (symbol.definition.end, use.span[0]))
            return self._reaching(use, symbol.name, [each for each in steps if not holds(each.value, use.span[0])])
        found = self._of(place.at(declared) if declared else None)
        if not found or found == ("",) or (symbol.kind != "constant" and not is_test_path(symbol.path)):
            later = [each for each in _reassignments(symbol, extent) if not each.appends]
            found = merged([found, *(self._of(place.at(each.value)) for each in later)])
        return _called_by(symbol.name, found or UNKNOWN)


def _assignments(file: File) -> Assignments:
    return file.content.derived(Assignments)


def _reassignments(variable: Symbol, span: Span) -> list[Assignment]:
    """Without those to a local of the same name."""
    file, name = variable.file, variable.name
    found = _assignments(file).last(name, span, is_member=variable.kind == "field")
    return [
        each for each in found if receiver_end(syntax_of(file), each.start) or not _local_named(file, name, each.start)
    ]


def _local_named(file: File, name: str, at: int) -> tuple[Scope, list[Binding]] | None:
    scopes = scopes_of(file)
    declared = scopes.declared(name)
    scope = next((each for each in scopes.at(at).outwards() if each in declared), None)
    is_local = scope and declared[scope].bindings and not (declared[scope].definitions or declared[scope].imports)
    return (scope, declared[scope].bindings) if scope and is_local else None


def _is_in_function(file: File, at: int) -> bool:
    return function_around(scopes_of(file), at).is_function


def _value_of(step: Binding | Assignment) -> Span | None:
    return step.value if isinstance(step, Assignment) else step.fact.value


def is_own(use: Expression) -> bool:
    """Whether the name is read from the object that the method belongs to."""
    syntax = syntax_of(use.file)
    end = receiver_end(syntax, use.span[0])
    return not end or is_this(use.file, (last_step(syntax, end).start, end))


def is_this(file: File, name: Span) -> bool:
    """Whether a name means the object whose method it is written in: by a keyword, or as the receiving parameter."""
    syntax, scopes = syntax_of(file), scopes_of(file)
    written = syntax.text(name)
    if written in syntax.language.keywords.self_names:
        return True
    declared = scopes.declared(written)
    scope = next((each for each in scopes.at(name[0]).outwards() if each in declared), None)
    if scope is None or scope.index < 0 or (method := syntax.definitions[scope.index]).kind != "method":
        return False
    first = next((each.fact for each in declared[scope].bindings if each.fact.form == "parameter"), None)
    return first is not None and first not in scopes.filled_by_arguments(method)


def _called_by(name: str, things: Things) -> Things:
    """What is wholly unknown takes the name of the variable that holds it, which may tell which service is meant."""
    return tuple(hole(name) if each in UNKNOWN else each for each in things)
