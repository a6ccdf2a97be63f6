"""An edge of the graph."""

from typing import Literal

from msgspec import Struct

from symhive.view.symbol import File, Symbol

Confidence = Literal["high", "medium", "low"]
Usage = Literal["call", "import", "inherit", "use", "definition", "text"]


class Reference(Struct, frozen=True, gc=False):
    """One written name. At `low` confidence it has no targets: it only shares their name."""

    file: File
    start: int
    name: str
    usage: Usage
    targets: tuple[Symbol, ...]
    confidence: Confidence

    @property
    def line(self) -> int:
        return self.file.content.line_at(self.start)

    @property
    def source(self) -> Symbol | None:
        """The definition in which it is written."""
        return self.file.symbol_at(self.start)
