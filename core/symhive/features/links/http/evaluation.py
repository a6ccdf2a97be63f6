"""Works out what an expression spells, as far as the source tells.

It follows variables, constants, fields, the entries of objects and the results of functions, through any file. The
resolver says which definition a name means; this module adds the values. A function is entered with its arguments
unevaluated, in a `Frame`, so only what a URL rests on is ever read. Whatever is not understood becomes a hole, and a
budget of steps ends every cycle.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from symhive.features.links.http import standard
from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.clients import clients_for
from symhive.features.links.http.reading import (
    Assignment,
    assignments,
    declared_value,
    entries,
    function_around,
    is_conditional,
    operands,
    results,
    string_parts,
)
from symhive.features.links.http.request import HOLE, PARAMETER, ROUTE_NAME, hole, spelled_part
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
    texts_in,
)
from symhive.model.facts import Fact, Span
from symhive.model.parsed.reading import Form, Step, chain_start, items, last_step, receiver_end, trimmed
from symhive.model.parsed.scopes import Binding, Scope
from symhive.model.parsed.syntax import holds
from symhive.model.shard import CALLABLE_KINDS, VALUE_KINDS
from symhive.resolve.files import header_of, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import NULL, Foreign, InlineType, Instance, Lambda, Named, Value, Want
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol

MAX_DEPTH = 28
MAX_STEPS = 1500  # for one argument

_PREFIX = re.compile(rb"(?:(?:await|new|try[?!]?|yield|return)\s+|[&*]+(?=\w)|\.\.\.)+")
_CAST = re.compile(rb"\s+(?:as|satisfies)\s+[\w.<>\[\]| ]+$")
_SYMBOL_OR_NUMBER = re.compile(rb":?(\d+|(?<=:)\w+)")
_BASE_OPTIONS = ("baseURL", "baseUrl", "base_url", "base_uri", "prefixUrl", "BaseAddress")
_BASE_SETTERS = frozenset({"baseUrl", "baseUri", "rootUri", "SetBaseURL"})
_NOTHING = frozenset({"undefined", "None", "null", "nil"})


class Basis(NamedTuple):
    """What a result rests on: the files that were read, and the names that were looked up."""

    paths: set[str]
    names: set[str]

    def include(self, other: "Basis") -> None:
        self.paths.update(other.paths)
        self.names.update(other.names)


class Evaluator:
    def __init__(self, graph: Graph) -> None:
        self._meanings = graph.meanings
        self.bases = [Basis(set(), set())]  # the last is added to
        self._known: list[dict[Expression, Things]] = [{}]  # for each basis, since a reused result adds nothing to it
        self._under_way: set[Expression] = set()
        self._steps = 0

    @contextmanager
    def noting(self) -> Iterator[Basis]:
        """Collects what the work inside the block rests on."""
        self.bases.append(Basis(set(), set()))
        self._known.append({})
        try:
            yield self.bases[-1]
        finally:
            self.bases.pop()
            self._known.pop()

    def callees(self, name: Expression) -> Things:
        self._steps = 0
        return self.named(name, Want.CALL)

    def of(self, expression: Expression | None) -> Things:
        if expression is None:
            return ()
        known = self._known[-1]
        if expression in known:
            return known[expression]
        self._steps = self._steps + 1 if self._under_way else 0
        if self._steps > MAX_STEPS or len(self._under_way) > MAX_DEPTH or expression in self._under_way:
            return UNKNOWN
        self.bases[-1].paths.add(expression.file.path)
        self._under_way.add(expression)
        try:
            known[expression] = found = self._of(expression)
            return found
        finally:
            self._under_way.discard(expression)

    def _of(self, place: Expression) -> Things:
        syntax, (start, end) = syntax_of(place.file), place.span
        if start >= end:
            return UNKNOWN
        if syntax.code.startswith(b"<", start):
            return (Record(place),)
        if prefix := _PREFIX.match(syntax.code, start, end):
            return self.of(place.at((prefix.end(), end)))
        fact = syntax.expressions.get(place.span)
        if fact and fact.form == "lambda":
            parameters = scopes_of(place.file).parameters(fact.arguments)
            return (Function(place.at(fact.body or fact.span), tuple(parameters)),)
        if fact and fact.form == "either" and "promotes" not in fact.settings:
            return self._one_of([place.at(each) for each in (fact.value, fact.body) if each])
        if fact and (cast := _CAST.search(syntax.code, start, end)):
            return self.of(place.at((start, cast.start())))
        if (parts := string_parts(syntax, place.span)) is not None:
            return concatenated((each,) if isinstance(each, str) else self._text(place.at(each)) for each in parts)
        if plain := _SYMBOL_OR_NUMBER.fullmatch(syntax.code, start, end):
            return (plain[1].decode(),)
        terms, operator = operands(syntax, place.span)
        if operator == b"%":
            left, right = terms[1]
            listed = items(syntax, (left + 1, right - 1)) if syntax.code.startswith(b"(", left) else terms[1:]
            return standard.formatted(self.of(place.at(terms[0])), [place.at(each) for each in listed], {}, self.of)
        if operator:
            return concatenated(self._text(place.at(term)) for term in terms)
        is_chain = chain_start(syntax, end) <= start + 1 or syntax.postfixes.get(end) is not None
        return self._chain(place, last_step(syntax, end)) if is_chain or syntax.code[start] in b"\"'`" else UNKNOWN

    def _text(self, place: Expression) -> Things:
        """A part of a text. A library's value is known by the name that it is written with, unless it is a setting."""
        written = syntax_of(place.file).text(place.span)
        is_name = written.replace(".", "").replace("_", "").isalnum()
        found = self.of(place)
        return tuple(
            hole(written) if is_name and isinstance(t, Outside) and "env" not in t.origin else t for t in found
        )

    def _one_of(self, branches: Sequence[Expression]) -> Things:
        """In `isAbsolute(url) ? url : base + url`, a relative URL takes the second way, so the first is dropped."""
        found = [self.of(each) for each in branches]
        written = [syntax_of(each.file).text(each.span) for each in branches]

        def is_prefixed_elsewhere(name: str, things: Things) -> bool:
            longer = [texts_in(other) for text, other in zip(written, found, strict=True) if name in text != name]
            relative = [text for text in texts_in(things) if "://" not in text]
            return any(whole != text and whole.endswith(text) for text in relative for each in longer for whole in each)

        pairs = zip(written, found, strict=True)
        return merged(things for name, things in pairs if not is_prefixed_elsewhere(name, things))

    def _chain(self, place: Expression, step: Step) -> Things:
        syntax, end = syntax_of(place.file), place.span[1]
        if step.fact and step.fact.form == "call":
            return self._result(place, step.fact)
        if step.form is Form.NAME:
            return self.named(place.at((step.start, end)))
        if step.form is Form.UNWRAP and step.previous:
            return self.of(place.at((place.span[0], step.previous)))
        if step.form is not Form.BRACKETS:
            return self._typed(place)
        inside = trimmed(syntax, step.start + 1, end - 1)
        if step.previous is None:
            is_group = syntax.code.startswith(b"(", step.start)
            is_group = is_group and len(items(syntax, inside)) < 2
            return self.of(place.at(inside)) if is_group else (Record(place.at((step.start, end))),)
        holders = self.of(place.at((place.span[0], step.previous)))
        if syntax.code.startswith(b"(", step.start):
            return merged(self._returned(each) if isinstance(each, Function) else (each,) for each in holders)
        keys = texts_in(self.of(place.at(inside)))
        return merged(self.member(holder, key) or UNKNOWN for holder in holders for key in keys)

    # Names and members.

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
        found = self.of(place.at((start, end)))
        is_unknown = all(isinstance(each, str) and not spelled_part(each) for each in found)
        if is_unknown or all(isinstance(each, Outside) for each in found):  # a library may hand back one of ours
            typed = self._typed(place.at((start, end)))
            typed = tuple(each for each in typed if isinstance(each, Ours) or (is_unknown and typed != UNKNOWN))
            return found if all(map(_is_plain_data, typed)) else typed
        return found

    def named(self, place: Expression, want: Want = Want.VALUE) -> Things:
        """What the name that is written here stands for, after whatever receiver it has."""
        syntax = syntax_of(place.file)
        name = syntax.text(place.span)
        self.bases[-1].names.add(name)
        if (receivers := self.receiver(place)) is not None:
            return merged(self.member(each, name, want, place) for each in receivers)
        if name in _NOTHING:
            return ()
        if is_this(place.file, place.span):
            if place.frame.this:
                return (place.frame.this,)
            return self._things(self._meanings.held(place.file, place.span), place.frame) or UNKNOWN
        scopes = scopes_of(place.file)
        declared = scopes.declared(name)
        scope = next((each for each in scopes.at(place.span[0]).outwards() if each in declared), None)
        if scope and declared[scope].bindings and not (declared[scope].definitions or declared[scope].imports):
            return self._local(place, name, scope, declared[scope].bindings)
        return self._things(self._meanings.denoted(place.file, place.span, want), place.frame, place) or (hole(name),)

    def member(self, holder: Thing, name: str, want: Want = Want.VALUE, use: Expression | None = None) -> Things:
        self.bases[-1].names.add(name)
        match holder:
            case Record(brackets):
                return self._entry(brackets, name, want)
            case Outside(origin, bases):
                return (Outside(f"{origin}.{name}", bases),)
            case Ours(value, frame):
                if given := frame.arguments.get((name, -1)):
                    return self.of(given)
                this = holder if isinstance(value, Instance) else None
                found = self._things(self._meanings.member(value, name, want), Frame(frame.arguments, this), use)
                if this and use and want is Want.VALUE and found in ((), ("",), (hole(name),)) and _is_own(use):
                    found = self._in_heirs(value, name, frame) or found
                return found or (hole(name),)
        unknown = HOLE.fullmatch(holder) if isinstance(holder, str) else None
        return (hole(f"{unknown[1]}.{name}".replace("@.", "@").lstrip("….") if unknown else name),)

    def _in_heirs(self, base: Value, name: str, frame: Frame) -> Things:
        """What the subclasses give a field that their base leaves open."""
        heirs = self._meanings.descendants(base.symbol) if isinstance(base, Instance) else []
        self.bases[-1].paths.update(each.path for each in heirs)
        fields = [(heir, each) for heir in heirs for each in self._meanings.own_members(heir, name)]
        return merged(self._defined(each, Frame(frame.arguments, Ours(Instance(heir)))) for heir, each in fields)

    def _entry(self, brackets: Expression, name: str, want: Want) -> Things:
        """The last entry with the key. An unknown object that is spread over it may have one too."""
        syntax = syntax_of(brackets.file)
        unknown: Things = ()
        for key, span in reversed(entries(syntax, brackets.span)):
            if key == name or (not key and syntax.code[span[0] : span[1]] == name.encode()):
                return merged([self.of(brackets.at(span)), (each for each in unknown if PARAMETER not in str(each))])
            if syntax.code.startswith((b"...", b"**"), span[0]):
                spread = self.of(brackets.at(span))
                if known := merged(self.member(each, name, want) for each in spread if isinstance(each, Record)):
                    return known
                unknown += merged(self.member(each, name) for each in spread if isinstance(each, str | Outside))
        methods = [each for each in brackets.file.named(name) if holds(brackets.span, each.definition.start)]
        return self._defined(methods[0], brackets.frame) if methods and methods[0].kind == "method" else unknown

    def option(self, arguments: Arguments, labels: Collection[str], among: Iterable[Expression]) -> Things:
        """A labelled argument, or else an entry of one of the objects that are passed."""
        if given := next(filter(None, map(arguments.labelled.get, labels)), None):
            return self.of(given)
        records = [each for argument in among for each in self.of(argument) if isinstance(each, Record)]
        found = [merged(self.member(each, label) for each in records) for label in labels]
        return next((each for each in found if any(map(spelled_part, texts_in(each)))), next(filter(None, found), ()))

    # Variables.

    def _local(self, use: Expression, name: str, scope: Scope, bindings: list[Binding]) -> Things:
        syntax, scopes, at = syntax_of(use.file), scopes_of(use.file), use.span[0]
        # A function may run after all the statements around it, as a test does after its `beforeEach`.
        is_closure = function_around(scopes, at).start > scope.start
        declared = {each.at: each for each in bindings if each.fact.form != "narrow"}
        written = assignments(syntax, re.escape(name), (scope.start, scope.end if is_closure else at))
        steps: dict[int, Binding | Assignment] = {**{each.start: each for each in written}, **declared}
        earlier = [each for start, each in sorted(steps.items()) if start < at or is_closure]
        return self._reaching(use, name, [each for each in earlier if not holds(_value_of(each), at)])

    def _reaching(self, use: Expression, name: str, steps: Sequence[Binding | Assignment]) -> Things:
        """What a variable holds after these steps, of which some may have been skipped."""
        if not steps:
            return (hole(name),)
        last, syntax = steps[-1], syntax_of(use.file)
        if isinstance(last, Binding):
            start, found = last.at, self._bound(use, name, last)
        else:
            start, found = last.start, self.of(use.at(last.value))
            if last.appends:
                found = concatenated([self._reaching(use, name, steps[:-1]), found])
        if (
            len(steps) > 1
            and self._steps < MAX_STEPS
            and is_conditional(syntax, scopes_of(use.file), start, use.span[0])
        ):
            self._steps += 1
            found = merged([found, self._reaching(use, name, steps[:-1])])
        return _called_by(name, found)

    def _bound(self, use: Expression, name: str, binding: Binding) -> Things:
        fact, syntax = binding.fact, syntax_of(use.file)
        pattern = fact.name or fact.span
        if fact.form == "parameter":
            found = self._argument(use, fact, "" if syntax.code.startswith(b"{", pattern[0]) else name)
        elif "gives" in fact.settings:  # a loop's variable
            lists = [each.brackets for each in self.of(use.at(fact.value or pattern)) if isinstance(each, Record)]
            listed = [
                each.at(span) for each in lists for key, span in entries(syntax_of(each.file), each.span) if not key
            ]
            found = merged(map(self.of, listed)) or UNKNOWN
        else:
            found = self.of(use.at(fact.value) if fact.value else None)
        if not syntax.code.startswith(b"{", pattern[0]):
            is_first = pattern[0] == binding.at or syntax.text(pattern).strip("$") == name.strip("$")
            return found if is_first else (hole(name),)
        key, value = next((each for each in entries(syntax, pattern) if holds(each[1], binding.at)), (name, None))
        if value is None:  # as in `{ method = "GET" }`, where the name has a default
            value = next((span for label, span in entries(syntax, pattern) if label == name), None)
            return merged(self.member(each, name) for each in found) or self.of(use.at(value) if value else None)
        return merged(self.member(each, key or name) for each in found)

    def _argument(self, use: Expression, parameter: Fact, name: str) -> Things:
        key = (use.file.path, (parameter.name or parameter.span)[0])
        if key not in use.frame.arguments:
            return (hole(PARAMETER + name.lstrip("$")),)
        return self.of(use.frame.arguments[key]) or self.of(use.at(parameter.value) if parameter.value else None)

    # What the resolver finds.

    def _typed(self, place: Expression) -> Things:
        """Where no value is known, its type may still be."""
        return self._things(self._meanings.held(place.file, place.span), UNCALLED) or UNKNOWN

    def _things(self, value: Value, frame: Frame, use: Expression | None = None) -> Things:
        found: list[Things] = []
        for each in value.options:
            if isinstance(each, Named):
                found += [self._defined(symbol, frame, use) for symbol in each.symbols]
            elif isinstance(each, Foreign):
                found.append((Outside(_origin(each)),) if each.name and each is not NULL else ())
            elif isinstance(each, Lambda):
                found.append(self.of(Expression(each.file, each.span, frame)))
            elif type(each) is not Value:
                found.append((Ours(each, frame),))
        return merged(found)

    def _defined(self, symbol: Symbol, frame: Frame, use: Expression | None = None) -> Things:
        definition, header = symbol.definition, header_of(symbol)
        self.bases[-1].paths.add(symbol.path)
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
        target = rf"(?:\$?(?:self|this|cls|\w)(?:\.|->))?{re.escape(symbol.name)}"
        if use and symbol.kind == "field" and _is_own(use):
            start = function_around(scopes_of(use.file), use.span[0]).start
            nearby = assignments(syntax_of(use.file), target, (start, use.span[0])) if start else []
            if nearby := [each for each in nearby if not holds(each.value, use.span[0])]:
                return self._reaching(use, symbol.name, nearby) if not nearby[0].appends else UNKNOWN
        if "parameter" in symbol.definition.tags:
            given = frame.arguments.get((symbol.path, symbol.definition.name_start))
            return self.of(given) or (hole(symbol.name),)
        place = Expression(symbol.file, header.span, frame)
        declared = declared_value(syntax, header)
        found = self.of(place.at(declared) if declared else None)
        if not found or found == ("",) or (symbol.kind != "constant" and not is_test_path(symbol.path)):
            extent = (holder.definition.start, holder.definition.end) if holder else (0, len(syntax.code))
            later = [each for each in assignments(syntax, target, extent) if not each.appends]
            found = merged([found, *(self.of(place.at(each.value)) for each in later)])
        return _called_by(symbol.name, found or UNKNOWN)

    # Calls.

    def _result(self, place: Expression, call: Fact) -> Things:
        name, arguments = place.at(call.span), Arguments(place, call)
        written = syntax_of(place.file).text(call.span)
        callees = self.named(name, Want.CALL)
        if not any(isinstance(each, Function | Ours) for each in callees):
            if route_names := self._route_names(place.file, written, callees, arguments):
                return route_names
            receivers = self.receiver(name) or ()
            is_setter = written in _BASE_SETTERS and any(map(_is_builder, receivers))
            if not is_setter and (found := standard.result(written, receivers, arguments, self.of)) is not None:
                return found
        return merged(self._called(each, written, arguments, call) for each in callees)

    def _route_names(self, file: File, written: str, callees: Things, arguments: Arguments) -> Things:
        spellings = {written, *(each.origin.rpartition(".")[2] for each in callees if isinstance(each, Outside))}
        for client in clients_for(file.content.language):
            if helper := re.fullmatch(client.helpers, written):
                return (hole(ROUTE_NAME + helper[1]),)
            if any(name in client.calls and client.calls[name].takes == "name" for name in spellings):
                names = texts_in(self.of(arguments.at(0) or arguments.labelled.get("viewname")))
                return tuple(hole() if HOLE.search(each) else hole(ROUTE_NAME + each) for each in names)
        return ()

    def _called(self, callee: Thing, written: str, arguments: Arguments, call: Fact) -> Things:
        match callee:
            case Function(body):
                return self._returned(callee._replace(body=body._replace(frame=arguments.passed_to(callee))))
            case Ours(Named(symbols=(built, *_))):
                return (self._constructed(built, arguments),)
            case Outside(origin, bases):
                first = self.of(arguments.at(0)) if _starts_with_function(arguments) else ()
                if first and not bases and "." not in origin.partition(".")[2]:  # as `useCallback` and `debounce` do
                    return first
                given = self._bases(written, arguments) if "." not in origin or not standard.is_verb(written) else ()
                return (Outside(origin, tuple(texts_in(given)) or bases),)
            case str() if "alone" in call.settings or not call.arguments:
                return (callee,)
        return (hole(written),)

    def _bases(self, written: str, arguments: Arguments) -> Things:
        if written in _BASE_SETTERS:
            return self.of(arguments.at(0))
        is_maker = written[:1].isupper() or written in ("create", "extend", "new", "createClient")
        return self.option(arguments, _BASE_OPTIONS, arguments.positional[:1]) if is_maker else ()

    def _constructed(self, built: Symbol, arguments: Arguments) -> Ours:
        """A label that no constructor takes sets a field, as in `Client{base: url}`."""
        instance = Instance(built)
        constructors = merged(self._defined(each, UNCALLED) for each in self._meanings.all_constructors(instance)[:1])
        frames = [arguments.passed_to(each) for each in constructors if isinstance(each, Function)]
        fields = {(label, -1): value for label, value in arguments.labelled.items()}
        return Ours(instance, frames[0] if frames else Frame({**fields}))

    def _returned(self, function: Function) -> Things:
        file, body, _ = function.body
        self.bases[-1].paths.add(file.path)
        return (
            self._one_of([function.body.at(each) for each in results(syntax_of(file), scopes_of(file), body)])
            or UNKNOWN
        )


def _value_of(step: Binding | Assignment) -> Span | None:
    return step.value if isinstance(step, Assignment) else step.fact.value


def _is_own(use: Expression) -> bool:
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


def _is_builder(thing: Thing) -> bool:
    return isinstance(thing, Outside) and thing.origin not in ("window", "globalThis")


def _starts_with_function(arguments: Arguments) -> bool:
    first = arguments.at(0)
    fact = syntax_of(first.file).expressions.get(first.span) if first else None
    return fact is not None and fact.form == "lambda"


def _string_start(file: File, end: int) -> int:
    """Where the literal begins that a chain such as `"/a/{}".format(b).strip()` starts with."""
    syntax = syntax_of(file)
    while (step := last_step(syntax, end)).previous:
        end = step.previous
    text = syntax.prose.covering(end - 2)
    return -1 if text is None else text[0] - (text[1] < end)
