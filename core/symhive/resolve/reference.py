"""What the resolver finds in a file: references, places that may be references, and imports."""

from typing import ClassVar, Literal, get_args

from msgspec import Struct, structs

from symhive.model.facts import Import
from symhive.snapshot.symbol import File, Symbol

Confidence = Literal["high", "medium", "low"]
Via = Literal["http", "rpc", "task", "event", "template"]
Usage = Literal["call", "import", "inherit", "use", "definition", "text"]
# Why a place that holds a symbol's name is not listed as a use, from the likeliest use to the least likely:
#   value       it is bound to the symbol, but as a value that something else may call
#   base        it calls a method that the symbol overrides, on what may be of the symbol's type
#   unresolved  the resolver could not tell what it means, or only guessed
#   request     it sends a request whose URL is not known, or fits other routes as well
#   outside     it seems to be a library's, but libraries hand our objects back
#   other_file  it is in a template, a notebook, settings, or code that could not be parsed
#   string      it is in a string that something may look up or render
#   unrouted    it sends a request that matches no route
#   mention     it is in a comment, a sentence, a document, or is another language's word
Doubt = Literal["value", "base", "unresolved", "request", "outside", "other_file", "string", "unrouted", "mention"]
DOUBTS: tuple[Doubt, ...] = get_args(Doubt)


class Reference(Struct, frozen=True, gc=False):
    """One written name. At `low` confidence it has no targets: it only shares their name."""

    file: File
    start: int
    name: str
    usage: Usage
    targets: tuple[Symbol, ...]
    confidence: Confidence
    doubt: Doubt = "unresolved"  # where it is not `high`
    undecided: tuple[Symbol, ...] = ()  # targets that are only possible, such as a class's several constructors
    via: Via | None = None  # the boundary that it crosses; a direct call has none
    is_guess: bool = False  # declarations do not give the type of its receiver

    def towards(self, symbol: Symbol) -> "Reference":
        """With the confidence that it has for one of its targets."""
        return structs.replace(self, confidence="medium") if symbol in self.undecided else self

    @property
    def line(self) -> int:
        return self.file.content.line_at(self.start)

    @property
    def source(self) -> Symbol | None:
        """The definition in which it is written."""
        return self.file.symbol_at(self.start)

    def left_over(self, doubt: Doubt) -> "Leftover":
        return Leftover(self.file, self.start, self.name, doubt)


class Leftover(Struct, frozen=True, gc=False):
    """A place that holds a symbol's name, and is known neither to mean it nor to mean something else."""

    file: File
    start: int
    name: str
    doubt: Doubt
    targets: ClassVar[tuple[Symbol, ...]] = ()

    @property
    def line(self) -> int:
        return self.file.content.line_at(self.start)

    @property
    def source(self) -> Symbol | None:
        return self.file.symbol_at(self.start) if self.doubt != "other_file" else None


class Receiver(Struct, frozen=True, gc=False):
    """The object on which a method is called, which decides the overrides that the call can arrive at."""

    file: File
    start: int  # of the method's name
    targets: tuple[Symbol, ...]  # the types that it may have
    is_unknown: bool  # or it may have any type


class Dependency(Struct, frozen=True, gc=False):
    """One imported name or module. Without paths it is not of this repository."""

    statement: Import
    paths: tuple[str, ...]
    symbols: tuple[Symbol, ...]

    @property
    def targets(self) -> tuple[Symbol, ...]:
        return self.symbols
