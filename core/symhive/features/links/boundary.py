"""What each kind of boundary provides: HTTP, RPC, tasks and events, or templates."""

from collections.abc import Iterable
from typing import Protocol

from symhive.resolve.reference import Reference
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


class Boundary(Protocol):
    """Joins the two halves of a call that is not direct. A view derives one of each kind.

    A link is a `Reference` with a `via`. It lies within the calling expression, and its targets are the handlers.
    """

    def __init__(self, view: View) -> None: ...

    def into(self, symbol: Symbol) -> Iterable[Reference]:
        """The links that reach a symbol. Every symbol is asked about, so one that handles nothing must cost little."""

    def out_of(self, file: File) -> Iterable[Reference]:
        """The links that are written in a file."""
