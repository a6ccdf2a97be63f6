"""The filters, tags, helpers and components that code offers to templates under a name."""

from collections.abc import Iterator, Sequence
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
    name: str
    value: Span | None  # the name of the function, where it is not decorated
    number: int  # of the definition around it


class _Offers(dict[Registrar, list[_Offer]]):
    """Those of one file."""

    def __init__(self, content: Content) -> None:
        self._content = content

    def __missing__(self, registrar: Registrar) -> list[_Offer]:
        is_possible = registrar.word.encode() in self._content.source and self._content.shard.syntax
        return self.setdefault(registrar, list(self._read(registrar)) if is_possible else [])

    def _read(self, registrar: Registrar) -> Iterator[_Offer]:
        content, syntax = self._content, self._content.derived(Syntax)
        for match in compiled(registrar.pattern).finditer(as_text(syntax.code)):
            groups, number = match.groupdict(), content.definition_at(match.start())
            value = (last_step(syntax, match.end("value")).start, match.end("value")) if groups.get("value") else None
            own = syntax.text(value) if value else content.definitions[number].name if number >= 0 else ""
            if own:
                yield _Offer(as_name(groups.get("name") or "") or own, value, number)


class Registered:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._found: dict[tuple[Registrar, str], list[Symbol]] = {}
        self._offers: dict[tuple[File, Engine], Sequence[tuple[Registrar, _Offer]]] = {}

    def under(self, engine: Engine, role: Role, name: str) -> list[Symbol]:
        return [
            each
            for registrar in engine.registrars
            if registrar.role is role
            for each in self._by(engine, registrar, name)
        ]

    def names_of(self, engine: Engine, symbol: Symbol, files: list[File]) -> Iterator[str]:
        """The names under which these files offer it."""
        for file in in_passing(each for each in files if each.content.language in engine.languages):
            for registrar, offer in self._offers_in(file, engine):
                written = file.content.source[slice(*offer.value)] if offer.value else None
                is_possible = file is symbol.file if written is None else written == symbol.name.encode()
                if is_possible and symbol in self._offered(file, registrar, offer):
                    yield offer.name

    def _offers_in(self, file: File, engine: Engine) -> Sequence[tuple[Registrar, _Offer]]:
        """Kept here too, since an analysis asks about more files than stay decoded, and asks for each symbol."""
        if (file, engine) not in self._offers:
            offers = file.content.derived(_Offers)
            self._offers[file, engine] = tuple((each, offer) for each in engine.registrars for offer in offers[each])
        return self._offers[file, engine]

    def _by(self, engine: Engine, registrar: Registrar, name: str) -> list[Symbol]:
        if (registrar, name) not in self._found:
            files = files_holding(self._graph.view, engine, registrar.word, name)
            self._found[registrar, name] = [
                symbol
                for file in files
                if file.content.language in engine.languages
                for offer in file.content.derived(_Offers)[registrar]
                if offer.name == name
                for symbol in self._offered(file, registrar, offer)
            ]
        return self._found[registrar, name]

    def _offered(self, file: File, registrar: Registrar, offer: _Offer) -> list[Symbol]:
        meanings = self._graph.meanings
        if offer.value:
            found = symbols_of(meanings.denoted(file, offer.value, Want.CALL))
            # A method may also be named by a string, as in `[$this, "price"]`.
            return found or file.named(file.content.derived(Syntax).text(offer.value))
        decorated = Symbol(file, offer.number)
        if registrar.member:
            return symbols_of(meanings.our_member(Instance(decorated), registrar.member, Want.CALL))
        return [decorated]
