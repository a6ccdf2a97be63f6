"""The two halves of a call that goes through a stub, a queue or an event."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct, structs

from symhive.resolve.reference import Via
from symhive.snapshot.symbol import File, Symbol

# `declares` is an entry of a schema, such as a service's method. Like a handler, it is what senders lead to.
Side = Literal["sends", "handles", "declares"]


class Channel(NamedTuple):
    """What a key belongs to, such as one emitter among many. Empty where that is not known.

    It holds only text, so the ends of different views and repositories can be compared.
    """

    holder: str = ""  # the variable, function or class, by its id
    is_origin: bool = False  # it was made there, so a holder that is the origin of another is another thing
    types: tuple[str, ...] = ()  # its class and then that one's ancestors, by their ids
    is_self: bool = False  # it is the object whose method this is, and so stands for any object of its class
    needs_proof: bool = False  # the key is so common that it says nothing by itself
    is_guess: bool = False  # the end itself is in doubt
    service: str = ""  # is set where each service may have its own copy of the class that is the key
    only: str = ""  # narrows the key, as the name of a job does on its queue


UNSURE = Channel()
EVERYWHERE = Channel("*", is_origin=True)  # the key alone decides


class End(Struct, frozen=True, gc=False):
    via: Via
    system: str  # what carries the call. Only ends of one system meet
    key: str  # `*` stands for any text, and a leading `$` marks the name of a setting
    side: Side
    file: File
    start: int  # within the calling expression, or where the handler is declared to be one
    name: str  # what is written there
    symbol: Symbol | None = None  # the handler or the schema's entry. A sender or an inline handler has none
    channel: Channel = EVERYWHERE
    written_key: str = ""  # where the key had to be simplified, so that all languages spell it alike

    @property
    def label(self) -> str:
        """The key, as people write it."""
        return self.written_key or self.key

    @property
    def line(self) -> int:
        return self.file.content.line_at(self.start)

    @property
    def is_sender(self) -> bool:
        return self.side == "sends"

    def as_sender(self) -> "End":
        """A sender of the same key, with which to look for its other handlers."""
        return structs.replace(self, side="sends", symbol=None)


class Reader(Protocol):
    """Finds the ends of some systems in one view. Each method may give ends that were not asked for."""

    def files(self) -> Iterable[File]:
        """Those that may hold an end."""

    def ends_in(self, file: File) -> Iterable[End]: ...

    def handled_by(self, symbol: Symbol) -> Iterable[End]:
        """The ends that lead to a symbol. Every symbol is asked about, so most must be ruled out cheaply."""

    def opposite(self, end: End) -> Iterable[End]:
        """The ends of the other side that may meet one, which may be of another view."""
