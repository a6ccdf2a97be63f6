"""How a framework is described: rules that say where each end is written, and how its key and handler are read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from symhive.extract.routes.written import FrameworkCall
from symhive.features.links.messages.ends import EVERYWHERE, Channel, Side
from symhive.features.links.messages.places import Found, Place
from symhive.model.facts import Span
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Via
from symhive.snapshot.symbol import File, Symbol


class Site:
    """A place that a rule has found, in a view."""

    def __init__(self, graph: Graph, file: File, found: Found) -> None:
        self.graph, self.file = graph, file
        self.call = FrameworkCall(file, found.call)
        self.subject = Symbol(file, found.subject) if found.subject >= 0 else None


@dataclass(frozen=True)
class Argument:
    position: int | None = 0  # a negative one counts from the end
    labels: str = ""  # under which it may be given instead

    def of(self, call: FrameworkCall) -> Span | None:
        given = call.labelled(*self.labels.split())
        if given or self.position is None:
            return given
        return call.positional[self.position] if -len(call.positional) <= self.position < len(call.positional) else None


class Key(NamedTuple):
    text: str
    channel: Channel = EVERYWHERE
    written: str = ""  # where the text had to be simplified
    handler: Symbol | None = None  # where one place gives each of several keys its own

    def guessed(self) -> "Key":
        return self._replace(channel=self.channel._replace(is_guess=True))


class KeyReader:
    # Whether a file that sends to a key must hold it as a word, as it does the name of a class.
    is_name: ClassVar[bool] = False

    def read(self, site: Site) -> Iterable[Key]:
        raise NotImplementedError

    def literal(self, call: FrameworkCall) -> str:
        """The key, where the call alone tells it. That lets the search for another key pass the call by."""
        return ""

    def handed_in(self, call: FrameworkCall) -> Span | None:
        """The argument that is the key, if the callers of a wrapper may give it."""
        return None


@dataclass(frozen=True, eq=False)
class Rule:
    side: Side
    place: Place
    key: KeyReader
    handler: Callable[[Site], Iterable[Symbol]] = lambda site: ()
    is_elsewhere: bool = False  # the handler may be defined in another file
    or_around: bool = False  # without a handler, the messages probably arrive in the function around the place
    by_class: str = ""  # the methods that are handlers where only their class is named


@dataclass(frozen=True, eq=False)
class Framework:
    system: str  # frameworks that talk to each other, as the clients of one broker do, share this
    via: Via
    languages: frozenset[str]  # empty for all
    rules: tuple[Rule, ...]
    copies_classes: bool = False  # its messages leave the process, and each service may declare their classes anew
    hints: tuple[str, ...] = ()  # a file that uses it holds one of these, in any case

    def may_be_in(self, language: str, lowered: bytes) -> bool:
        if self.languages and language not in self.languages:
            return False
        return not self.hints or any(hint.encode() in lowered for hint in self.hints)


ANY_LANGUAGE: frozenset[str] = frozenset()
