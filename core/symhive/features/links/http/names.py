"""What a name stands for while a URL is worked out: a variable, a parameter, a member or a definition."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.inference import Inference
from symhive.features.links.http.reading import (
    MAX_ASSIGNMENTS,
    Assignment,
    Assignments,
    declared_value,
    entries,
    function_around,
    is_conditional,
)
from symhive.features.links.http.request import HOLE, PARAMETER, hole, spelled_part
from symhive.features.links.http.things import (
    UNCALLED,
    UNKNOWN,
    Expression,
    Frame,
    Function,
    Ours,
    Outside,
    Record,
    Thing,
    Things,
    concatenated,
    merged,
)
from symhive.features.links.http.work import Work
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import Form, chain_start, last_step, receiver_end
from symhive.model.parsed.scopes import Binding, Scope
from symhive.model.parsed.syntax import call_end, holds
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import header_of, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import NULL, Foreign, InlineType, Instance, Lambda, Named, Value, Want
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

MAX_SPREAD = 50  # objects that are looked into for one key

_RECORD_KEY = re.compile(r"[iI]d|ID|pk|uuid|slug|\w+_id")
_NOTHING = frozenset({"undefined", "None", "null", "nil"})


class Names:
    """The resolver says which definition a name means. Its value comes from the two functions that are passed in."""

    def __init__(
        self,
        graph: Graph,
        work: Work,
        of: Callable[[Expression | None], Things],
        returned: Callable[[Function], Things],
    ) -> None:
        self._meanings, self._work, self._of, self._returned = graph.meanings, work, of, returned
        self._inference = graph.view.derived(Inference)

    def receiver(self, place: Expression) -> Things | None:
        """What the name that is written here is read from. `None`: it stands alone."""
        syntax = syntax_of(place.file)
        end = receiver_end(syntax, place.span[0])
        if not end or end < 0:
            return None
        start = chain_start(syntax, end)
        if last_step(syntax, end).form is Form.STRING or syntax.code[start] in b"\"'`":
            start = _string_start(place.file, end)
        if not 0 <= start < end:
            return UNKNOWN
        found = self._of(place.at((start, end)))
        is_unknown = all(isinstance(each, str) and not spelled_part(each) for each in found)
        if is_unknown or all(isinstance(each, Outside) for each in found):  # a library may hand back one of ours
            typed = self.typed(place.at((start, end)))
            typed = tuple(each for each in typed if isinstance(each, Ours) or (is_unknown and typed != UNKNOWN))
            return found if all(map(_is_plain_data, typed)) else typed
        return found

    def named(self, place: Expression, want: Want = Want.VALUE) -> Things:
        """What the name that is written here stands for, after whatever receiver it has."""
        syntax = syntax_of(place.file)
        name = syntax.text(place.span)
        if want is Want.VALUE and _RECORD_KEY.fullmatch(name) and receiver_end(syntax, place.span[0]):
            return (hole(name),)  # it only fills a route's parameter, so where it comes from is not worth the work
        if (receivers := self.receiver(place)) is not None:
            return merged(self.member(each, name, want, place) for each in receivers)
        if name in _NOTHING:
            return ()
        if _is_this(place.file, place.span):
            if place.frame.this:
                return (place.frame.this,)
            return self._things(self._meanings.held(place.file, place.span), place.frame) or UNKNOWN
        if local := _local_named(place.file, name, place.span[0]):
            return self._local(place, name, *local)
        self._work.basis.names.update([name, *(each.name for each in syntax.imports if each.alias == name)])
        return self._things(self._meanings.denoted(place.file, place.span, want), place.frame, place) or (hole(name),)

    def member(self, holder: Thing, name: str, want: Want = Want.VALUE, use: Expression | None = None) -> Things:
        match holder:
            case Record(brackets):
                return self._entry(brackets, name, want, set())
            case Outside(origin, bases):
                return (Outside(f"{origin}.{name}", bases),)
            case Ours(value, frame):
                if given := frame.arguments.get((name, -1)):
                    return self._of(given)
                self._work.basis.names.add(name)
                self._note_lineage(value)
                this = holder if isinstance(value, Instance) else None
                if isinstance(value, Instance) and use and want is Want.VALUE and _is_own(use):
                    frame = self._with_base_arguments(value, frame)
                found = self._things(self._meanings.member(value, name, want), self._work.frame_for(frame, this), use)
                is_unset = want is Want.VALUE and found in ((), ("",), (hole(name),))
                is_abstract = want is Want.CALL and found and all(map(_is_abstract, found))
                if this and use and (is_unset or is_abstract) and _is_own(use):
                    found = self._in_heirs(value, name, frame) or found
                return found or (hole(name),)
        if isinstance(holder, str) and want is Want.VALUE and "/" in spelled_part(holder):  # a URL as an object
            return (holder,) if name in ("href", "pathname", "path", "value") else ()
        unknown = HOLE.fullmatch(holder) if isinstance(holder, str) else None
        return (hole(f"{unknown[1]}.{name}".replace("@.", "@").lstrip("….") if unknown else name),)

    def _note_lineage(self, value: Value) -> None:
        """Which member a name means depends on every base of the class."""
        if isinstance(value, Instance):
            for each in (value, *self._meanings.ancestry(value)):
                if isinstance(each, Instance | Foreign):
                    self._work.basis.names.add(each.symbol.name if isinstance(each, Instance) else each.name)

    def constructor(self, instance: Instance) -> Function | None:
        self._note_lineage(instance)
        self._work.basis.names.update(syntax_of(instance.symbol.file).language.keywords.constructor_names)
        found = merged(self.defined(each, UNCALLED) for each in self._meanings.all_constructors(instance)[:1])
        return next((each for each in found if isinstance(each, Function)), None)

    def _with_base_arguments(self, instance: Instance, frame: Frame) -> Frame:
        """Adds what each constructor passes to its base's, as in `super("/users")`."""
        lineage = [instance, *(each for each in self._meanings.ancestry(instance) if isinstance(each, Instance))]
        constructors = list(dict.fromkeys(filter(None, map(self.constructor, lineage)))) if len(lineage) > 1 else []
        for own, inherited in pairwise(constructors):
            syntax = syntax_of(own.body.file)
            words = syntax.language.keywords.super_names | syntax.language.keywords.constructor_names
            calls = [each for each in syntax.within("call", own.body.span) if syntax.text(each.span) in words]
            if call := max(calls, key=call_end, default=None):
                arguments = Arguments(own.body._replace(frame=frame), call)
                frame = arguments.passed_to(inherited._replace(body=inherited.body._replace(frame=frame)))
        return frame

    def _in_heirs(self, base: Value, name: str, frame: Frame) -> Things:
        """What the subclasses give a field that their base leaves open."""
        heirs = self._meanings.descendants(base.symbol) if isinstance(base, Instance) else []
        self._work.basis.places.update((each.path, name) for each in heirs)
        fields = [(heir, each) for heir in heirs for each in self._meanings.own_members(heir, name)]
        return merged(self.defined(each, Frame(frame.arguments, Ours(Instance(heir)))) for heir, each in fields)

    def _entry(self, brackets: Expression, name: str, want: Want, seen: set[Expression]) -> Things:
        """The last entry with the key. An unknown object that is spread over it may have one too."""
        if brackets in seen or len(seen) > MAX_SPREAD:  # objects may be spread into each other
            return ()
        seen.add(brackets)
        syntax = syntax_of(brackets.file)
        unknown: Things = ()
        for key, span in reversed(entries(syntax, brackets.span)):
            if key == name or (not key and syntax.code[span[0] : span[1]] == name.encode()):
                return merged([self._of(brackets.at(span)), (each for each in unknown if PARAMETER not in str(each))])
            if syntax.code.startswith((b"...", b"**"), span[0]):
                spread = self._of(brackets.at(span))
                records = (each.brackets for each in spread if isinstance(each, Record))
                if known := merged(self._entry(each, name, want, seen) for each in records):
                    return known
                unknown += merged(self.member(each, name) for each in spread if isinstance(each, str | Outside))
        methods = [each for each in brackets.file.named(name) if holds(brackets.span, each.definition.start)]
        return self.defined(methods[0], brackets.frame) if methods and methods[0].kind == "method" else unknown

    # Variables.

    def _local(self, use: Expression, name: str, scope: Scope, bindings: list[Binding]) -> Things:
        scopes, at = scopes_of(use.file), use.span[0]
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
            return merged(self.member(each, name) for each in found) or self._of(use.at(value) if value else None)
        return merged(self.member(each, key or name) for each in found)

    def _argument(self, use: Expression, parameter: Fact, name: str) -> Things:
        key = (use.file.path, (parameter.name or parameter.span)[0])
        if key not in use.frame.arguments:
            return (hole(PARAMETER + name.lstrip("$")),)
        default = declared_value(syntax_of(use.file), parameter)
        return self._of(use.frame.arguments[key]) or self._of(use.at(default) if default else None)

    # What the resolver finds.

    def typed(self, place: Expression) -> Things:
        """Where no value is known, its type may still be."""
        value = self._inference.held(place.file, place.span)
        self._work.basis.note_type(place.file, place.span, value)
        return self._things(value, UNCALLED) or UNKNOWN

    def _things(self, value: Value, frame: Frame, use: Expression | None = None) -> Things:
        found: list[Things] = []
        for each in value.options:
            if isinstance(each, Named):
                found += [self.defined(symbol, frame, use) for symbol in each.symbols]
            elif isinstance(each, Foreign):
                found.append((Outside(_origin(each)),) if each.name and each is not NULL else ())
            elif isinstance(each, Lambda):
                found.append(self._of(Expression(each.file, each.span, frame)))
            elif type(each) is not Value:
                found.append((Ours(each, frame),))
        return merged(found)

    def defined(self, symbol: Symbol, frame: Frame, use: Expression | None = None) -> Things:
        definition, header = symbol.definition, header_of(symbol)
        self._work.basis.places.add((symbol.path, symbol.name))
        self._work.basis.names.add(symbol.name)
        if symbol.kind in VALUE_KINDS:
            return self._variable(symbol, frame, use)
        if symbol.kind not in CALLABLE_KINDS:
            return (Ours(Named((symbol,))),)
        body = Expression(symbol.file, header.body or (definition.body_start, definition.end), frame)
        function = Function(body, tuple(scopes_of(symbol.file).filled_by_arguments(definition)))
        return self._returned(function) if "property" in definition.tags else (function,)

    def _variable(self, symbol: Symbol, frame: Frame, use: Expression | None) -> Things:
        """An assignment just before the use hides all others. In a test, so does the declared value."""
        header, syntax, holder = header_of(symbol), syntax_of(symbol.file), symbol.parent
        if use and symbol.kind == "field" and _is_own(use):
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


def _is_abstract(thing: Thing) -> bool:
    return isinstance(thing, Function) and thing.body.span[0] >= thing.body.span[1]


def _is_own(use: Expression) -> bool:
    """Whether the name is read from the object that the method belongs to."""
    syntax = syntax_of(use.file)
    end = receiver_end(syntax, use.span[0])
    return not end or _is_this(use.file, (last_step(syntax, end).start, end))


def _is_this(file: File, name: Span) -> bool:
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


def _origin(value: Foreign) -> str:
    if value.subject:
        return f"{_origin(value.subject)}.{value.name}"
    module = re.sub(r"\\|::", ".", value.module)
    return module if re.split(r"[./]", module)[-1] == value.name else f"{module}.{value.name}".lstrip(".")


def _is_plain_data(thing: Thing) -> bool:
    """The type of a text or an options object says less than the name of the parameter that holds it."""
    if isinstance(thing, Ours):
        return isinstance(thing.value, InlineType)
    return isinstance(thing, Outside) and thing.origin.lower() in ("str", "string", "any", "object", "dict")


def _string_start(file: File, end: int) -> int:
    """Where the literal begins that a chain such as `"/a/{}".format(b).strip()` starts with."""
    syntax = syntax_of(file)
    while (step := last_step(syntax, end)).previous:
        end = step.previous
    text = syntax.prose.covering(end - 2)
    return -1 if text is None else text[0] - (text[1] < end)
