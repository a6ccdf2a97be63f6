"""Works out what an expression spells, as far as the source tells.

It follows variables, constants, fields, the entries of objects and the results of functions, through any file. A
function is entered with its arguments unevaluated, in a `Frame`, so only what a URL rests on is ever read. Whatever is
not understood becomes a hole.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from symhive.features.links.http import standard
from symhive.features.links.http.arguments import Arguments
from symhive.features.links.http.clients import clients_for
from symhive.features.links.http.names import Names
from symhive.features.links.http.reading import operands, results, string_parts
from symhive.features.links.http.request import HOLE, ROUTE_NAME, hole, spelled_part
from symhive.features.links.http.things import (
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
from symhive.features.links.http.work import Work
from symhive.model.facts import Fact
from symhive.model.parsed.reading import Form, Step, chain_start, items, last_step, trimmed
from symhive.resolve.files import scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Named, Want
from symhive.snapshot.symbol import File, Symbol

_WORD = re.compile(rb"[A-Za-z_$][\w$]*")
_PREFIX = re.compile(rb"(?:(?:await|new|try[?!]?|yield|return)\s+|[&*]+(?=\w)|\.\.\.)+")
_CAST = re.compile(rb"\s+(?:as|satisfies)\s+[\w.<>\[\]| ]+$")
_SYMBOL_OR_NUMBER = re.compile(rb":?(\d+|(?<=:)\w+)")
_BASE_OPTIONS = ("baseURL", "baseUrl", "base_url", "base_uri", "prefixUrl", "BaseAddress")
_BASE_SETTERS = frozenset({"baseUrl", "baseUri", "rootUri", "SetBaseURL"})


class Evaluator:
    def __init__(self, graph: Graph) -> None:
        self._meanings = graph.meanings
        self.work = Work()
        self.names = Names(graph, self.work, self.of, self.returned)

    def of(self, expression: Expression | None) -> Things:
        return () if expression is None else self.work.once(expression, self._of)

    def _of(self, place: Expression) -> Things:
        syntax, (start, end) = syntax_of(place.file), place.span
        if start >= end:
            return UNKNOWN
        if _WORD.fullmatch(syntax.code, start, end):  # as most expressions are
            return self._chain(place, last_step(syntax, end))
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
            return self.names.named(place.at((step.start, end)))
        if step.form is Form.UNWRAP and step.previous:
            return self.of(place.at((place.span[0], step.previous)))
        if step.form is not Form.BRACKETS:
            return self.names.typed(place)
        inside = trimmed(syntax, step.start + 1, end - 1)
        if step.previous is None:
            is_group = syntax.code.startswith(b"(", step.start)
            is_group = is_group and len(items(syntax, inside)) < 2
            return self.of(place.at(inside)) if is_group else (Record(place.at((step.start, end))),)
        holders = self.of(place.at((place.span[0], step.previous)))
        if syntax.code.startswith(b"(", step.start):
            return merged(self.returned(each) if isinstance(each, Function) else (each,) for each in holders)
        keys = texts_in(self.of(place.at(inside)))
        return merged(self.names.member(holder, key) or UNKNOWN for holder in holders for key in keys)

    # Calls.

    def option(self, arguments: Arguments, labels: Collection[str], among: Iterable[Expression]) -> Things:
        """A labelled argument, or else an entry of one of the objects that are passed."""
        if given := next(filter(None, map(arguments.labelled.get, labels)), None):
            return self.of(given)
        records = [each for argument in among for each in self.of(argument) if isinstance(each, Record)]
        found = [merged(self.names.member(each, label) for each in records) for label in labels]
        return next((each for each in found if any(map(spelled_part, texts_in(each)))), next(filter(None, found), ()))

    def _result(self, place: Expression, call: Fact) -> Things:
        name, arguments = place.at(call.span), Arguments(place, call)
        written = syntax_of(place.file).text(call.span)
        callees = self.names.named(name, Want.CALL)
        if not any(isinstance(each, Function | Ours) for each in callees):
            if route_names := self._route_names(place.file, written, callees, arguments):
                return route_names
            receivers = self.names.receiver(name) or ()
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
                frame = self.work.shared(arguments.passed_to(callee))
                return self.returned(callee._replace(body=body._replace(frame=frame)))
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
        if constructor := self.names.constructor(instance):
            return Ours(instance, self.work.shared(arguments.passed_to(constructor)))
        return Ours(instance, Frame({(label, -1): value for label, value in arguments.labelled.items()}))

    def returned(self, function: Function) -> Things:
        file, body, _ = function.body
        return (
            self._one_of([function.body.at(each) for each in results(syntax_of(file), scopes_of(file), body)])
            or UNKNOWN
        )


def _is_builder(thing: Thing) -> bool:
    return isinstance(thing, Outside) and thing.origin not in ("window", "globalThis")


def _starts_with_function(arguments: Arguments) -> bool:
    first = arguments.at(0)
    fact = syntax_of(first.file).expressions.get(first.span) if first else None
    return fact is not None and fact.form == "lambda"
