"""The ways in which a key is written: as a string, or as the function, class or variable that stands for it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symhive.extract.routes.written import FrameworkCall, list_items, site_ending
from symhive.features.links.messages.ends import EVERYWHERE, UNSURE, Channel
from symhive.features.links.messages.framework import Argument, Key, KeyReader, Site
from symhive.features.links.messages.origins import Named, declarations, name_ending, named_by
from symhive.features.links.messages.strings import keys_at, literal_at
from symhive.model.facts import Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import chain_start
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import parameters_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.values import Foreign, Instance, Want, symbols_of
from symhive.snapshot.symbol import File, Symbol

FIRST = Argument()


def key_of(named: Named) -> Key:
    """Two classes of one name are two keys. Where the definition is not at hand, only the name can be compared."""
    return Key(named.name, Channel(named.symbol.id, is_origin=True) if named.symbol else UNSURE)


def _key_of_symbol(symbol: Symbol) -> Key:
    return key_of(Named(symbol.name, symbol))


def is_ours(site: Site) -> bool:
    """Whether a call is known to be of one of the repository's own functions, and so not the framework's."""
    is_call = site.call.syntax.calls.get(site.call.start) is not None and site.subject is None
    found = site.graph.meanings.reference_of_call(site.file, site.call.call) if is_call else None
    return found is not None and found.confidence == "high"


@dataclass(frozen=True)
class Text(KeyReader):
    """A string, or each of a list."""

    argument: Argument = FIRST
    is_wrapped: bool = False  # the call is of a function of ours that is known to pass it on

    def read(self, site: Site) -> Iterable[Key]:
        span = self.argument.of(site.call)
        return [Key(each, self.channel(site, each)) for each in (keys_at(site.graph, site.file, span) if span else ())]

    def channel(self, site: Site, key: str) -> Channel:
        return UNSURE if not self.is_wrapped and is_ours(site) else EVERYWHERE

    def literal(self, call: FrameworkCall) -> str:
        span = self.argument.of(call)
        return literal_at(call.syntax, span) if span else ""


class Topic(Text):
    """The name of a broker's topic or queue. Projects often wrap the call that takes it."""

    def handed_in(self, call: FrameworkCall) -> Span | None:
        return self.argument.of(call)


class NamedKey(KeyReader):
    is_name = True


class Itself(NamedKey):
    """The definition that is marked."""

    def read(self, site: Site) -> Iterable[Key]:
        return [_key_of_symbol(site.subject)] if site.subject else []


class ItsClass(NamedKey):
    def read(self, site: Site) -> Iterable[Key]:
        holder = site.graph.meanings.container_of(site.subject) if site.subject else None
        return [_key_of_symbol(holder)] if holder else []


class Callee(NamedKey):
    """The function that is called."""

    def read(self, site: Site) -> Iterable[Key]:
        called = symbols_of(site.graph.meanings.callee(site.file, site.call.call))
        return list(map(_key_of_symbol, called)) or [Key(site.call.name, UNSURE)]


@dataclass(frozen=True)
class FirstParameter(NamedKey):
    """The type of the marked function's first parameter, or each type of a union."""

    method: str = ""  # the function, where a class is marked

    def read(self, site: Site) -> Iterable[Key]:
        subject = site.subject
        functions = [each for each in subject.children if each.name == self.method] if subject else []
        parameters = parameters_of(next(iter(functions), subject)) if subject else []
        return types_at(site.graph, site.file, parameters[0].type) if parameters else []


@dataclass(frozen=True)
class TypeArgument(NamedKey):
    """The `A` of `Handler<A, B>` or of `subscribe<A>()`."""

    def read(self, site: Site) -> Iterable[Key]:
        span = site.call.call.generics
        inner = (span[0] + 1, span[1] - 1) if span else FIRST.of(site.call)
        return types_at(site.graph, site.file, inner)


def types_at(graph: Graph, file: File, span: Span | None) -> list[Key]:
    if span is None:
        return []
    options = graph.meanings.written_type(file, span).options
    if ours := [_key_of_symbol(each.symbol) for each in options if isinstance(each, Instance)]:
        return ours
    return [Key(name, UNSURE) for name in words_in(re.split("[<,]", syntax_of(file).text(span))[0])[-1:]]


@dataclass(frozen=True)
class Given(NamedKey):
    """The function or class that an argument names, or the class of the object that it gives, or each of a list."""

    argument: Argument = FIRST
    runs: str = ""  # the methods of which a class runs one. The key is then the class that defines it
    with_ancestors: bool = False  # those who listen to a base hear it too

    def read(self, site: Site) -> Iterator[Key]:
        keys = [key for named in self.named(site) for key in self._keys(site.graph, named)]
        return map(Key.guessed, keys) if keys and is_ours(site) else iter(keys)

    def named(self, site: Site) -> list[Named]:
        return [each for span in self.spans(site) for each in named_by(site.graph, site.file, span)]

    def spans(self, site: Site) -> list[Span]:
        span = self.argument.of(site.call)
        return (list_items(site.file, span) or [span]) if span else []

    def _keys(self, graph: Graph, named: Named) -> list[Key]:
        if named.symbol is None or not named.symbol.definition.is_type:
            return [key_of(named)]
        instance, meanings = Instance(named.symbol), graph.meanings
        methods = (
            each for name in self.runs.split() for each in symbols_of(meanings.our_member(instance, name, Want.CALL))
        )
        holder = next(filter(None, map(meanings.container_of, methods)), named.symbol)
        return list(
            map(_key_of_symbol, [holder, *(graph.hierarchy.ancestors(instance) if self.with_ancestors else ())])
        )


class Function(Given):
    """The function that an argument names."""

    def named(self, site: Site) -> list[Named]:
        return [each for each in super().named(site) if not each.symbol or each.symbol.kind in CALLABLE_KINDS]


@dataclass(frozen=True)
class Receiver(Given):
    """The same for what a method is called on. A call on nothing means the class around it."""

    through: str = ""  # calls that only set options, as `set` does in `Job.set(wait: 5).run`
    is_marked: bool = False  # the method's name is so common that only a decorated function of ours counts

    def named(self, site: Site) -> list[Named]:
        if site.call.receiver_end is None:
            own = site.graph.meanings.this(site.file, site.call.start, as_type=True)
            return [Named(own.symbol.name, own.symbol)] if isinstance(own, Instance) else []
        found = super().named(site)
        return [each for each in found if _is_decorated_function(each.symbol)] if self.is_marked else found

    def spans(self, site: Site) -> list[Span]:
        end = site.call.receiver_end
        while (inner := site_ending(site.file, end)) and inner.name in self.through.split():
            end = inner.receiver_end
        start = chain_start(site.call.syntax, end) if end and end > 0 else -1
        return [(start, end)] if end and start >= 0 else []


def _is_decorated_function(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.kind == "function" and bool(symbol.decorators)


@dataclass(frozen=True)
class Variable(NamedKey):
    """An object that is known by the variable that holds it. It is an argument, or with `None` the receiver."""

    made_by: str  # is found in the declaration of such a variable
    imported_from: str  # is found in the module or the path of one that a library holds
    argument: Argument | None = None
    only: Argument | None = None  # names a class that narrows it

    def read(self, site: Site) -> Iterator[Key]:
        given = self.argument.of(site.call) if self.argument else None
        ends = [end for _, end in list_items(site.file, given) or [given]] if given else []
        for end in ends if self.argument else filter(None, [site.call.receiver_end]):
            if key := self._key(site, end):
                yield key._replace(channel=key.channel._replace(only=self._only(site)))

    def _key(self, site: Site, end: int) -> Key | None:
        syntax, name = site.call.syntax, name_ending(site.file, end)
        if name is None:
            return None
        for each in declarations(site.graph, site.file, end):
            if re.search(self.made_by, each.text):
                return Key(each.symbol.name if each.symbol else syntax.text(name), Channel(each.id, is_origin=True))
        value = site.graph.meanings.denoted(site.file, name, Want.VALUE)
        path = syntax.text((max(chain_start(syntax, end), 0), name[0]))
        if isinstance(value, Foreign) and re.search(self.imported_from, f"{value.module} {path}"):
            return Key(value.name.rpartition(".")[2] or syntax.text(name))
        return None

    def _only(self, site: Site) -> str:
        span = self.only.of(site.call) if self.only else None
        name = name_ending(site.file, span[1]) if span else None
        named = symbols_of(site.graph.meanings.denoted(site.file, name, Want.VALUE)) if name else []
        is_class = name and len(named) == 1 and named[0].kind == "class" and named[0].name == site.call.text(name)
        return named[0].id if is_class else ""
