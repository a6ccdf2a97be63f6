"""The nodes and steps of the way from a change back to the tests."""

from typing import NamedTuple

from msgspec import Struct

from symhive.snapshot.symbol import File, Symbol

# How long each kind of step is. The nearer a test, the likelier.
LINKED, NAMED, GUESSED, ASSUMED = 0.7, 1.0, 3.0, 8.0
BYTES_PER_STEP = 150

# A symbol is a function that runs, or a type or variable that is used. A file stands for its top-level code, for a
# template, or for all that a test file runs.
Place = Symbol | File


class Member(Struct, frozen=True, gc=False):
    """Any use of a member of this name. All the namesakes share its steps."""

    name: str
    kin: str
    is_read: bool  # a use that does not call it counts too


class Key(Struct, frozen=True, gc=False):
    """Any code that may look this key up."""

    name: str
    kin: str


class Following(Struct, frozen=True, gc=False):
    """The tests that follow redirects."""


class Below(Struct, frozen=True, gc=False):
    """Every test in and below a folder."""

    folder: str


class Both(Struct, frozen=True, gc=False):
    """A test reaches this only if it reaches both. Every other node needs only one of its steps."""

    way: Place | Member
    condition: Symbol | Key | Following


Node = Place | Member | Key | Following | Below | Both


class Step(NamedTuple):
    node: Node
    length: float
