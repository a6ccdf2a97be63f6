"""The filters, tags, helpers and components that code offers to templates under a name."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from symhive.features.links.templates.engine import Engine, Registrar
from symhive.features.links.templates.expressions import Role
from symhive.features.links.templates.patterns import as_name, as_text, compiled
from symhive.features.links.templates.shelf import files_holding
from symhive.model.facts import Span
from symhive.model.parsed.reading import last_step
from symhive.model.parsed.syntax import Syntax
from symhive.resolve.graph import Graph
from symhive.resolve.values import Instance, Want, symbols_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol, in_passing


class _Offer(NamedTuple):
    registrar: Registrar
    name: str
    value: Span | None  # the name of the function, where it is not decorated
    written: str  # the text there
    number: int  # of the definition around it


@cache
def _offers_to(engine: Engine) -> Callable[[Content], tuple[_Offer, ...]]:
    """Always the same function, since a content notes its findings under that."""

    def read(content: Content) -> tuple[_Offer, ...]:
        possible = [each for each in engine.registrars if each.word.encode() in content.source]
        return tuple(offer for each in possible if content.shard.syntax for offer in _read(content, each))

    return read


def _read(content: Content, registrar: Registrar) -> Iterator[_Offer]:
    syntax = content.derived(Syntax)
    for match in compiled(registrar.pattern).finditer(as_text(syntax.code)):
        groups, number = match.groupdict(), content.definition_at(match.start())
        value = (last_step(syntax, match.end("value")).start, match.end("value")) if groups.get("value") else None
        own = syntax.text(value) if value else content.definitions[number].name if number >= 0 else ""
        if own:
            yield _Offer(registrar, as_name(groups.get("name") or "") or own, value, own if value else "", number)


class Registered:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._found: dict[tuple[Registrar, str], list[Symbol]] = {}

    def under(self, engine: Engine, role: Role, name: str) -> list[Symbol]:
        return [
            each
            for registrar in engine.registrars
            if registrar.role is role
            for each in self._by(engine, registrar, name)
        ]

    def names_of(self, engine: Engine, symbol: Symbol, files: list[File]) -> Iterator[str]:
        """The names under which these files offer it."""
        offers = _offers_to(engine)
        for file in in_passing(each for each in files if each.content.language in engine.languages):
            for offer in file.content.noted(offers):
                is_possible = offer.written == symbol.name if offer.value else file is symbol.file
                if is_possible and symbol in self._offered(file, offer):
                    yield offer.name

    def _by(self, engine: Engine, registrar: Registrar, name: str) -> list[Symbol]:
        if (registrar, name) not in self._found:
            files = files_holding(self._graph.view, engine, registrar.word, name)
            self._found[registrar, name] = [
                symbol
                for file in files
                if file.content.language in engine.languages
                for offer in file.content.noted(_offers_to(engine))
                if offer.registrar == registrar and offer.name == name
                for symbol in self._offered(file, offer)
            ]
        return self._found[registrar, name]

    def _offered(self, file: File, offer: _Offer) -> list[Symbol]:
        meanings = self._graph.meanings
        if offer.value:
            found = symbols_of(meanings.denoted(file, offer.value, Want.CALL))
            # A method may also be named by a string, as in `[$this, "price"]`.
            return found or file.named(offer.written)
        decorated = Symbol(file, offer.number)
        if member := offer.registrar.member:
            return symbols_of(meanings.our_member(Instance(decorated), member, Want.CALL))
        return [decorated]
