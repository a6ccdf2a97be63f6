"""What every source of truth gives: the calls that it could follow, in the files of one repository."""

from typing import NamedTuple


class Function(NamedTuple):
    path: str  # from the repository's root
    line: int  # any line of its head
    name: str


class Call(NamedTuple):
    """A call that the source writes by name. One that a source cannot follow is left out, and is not judged."""

    path: str
    line: int  # of the called name
    name: str
    # The function that is called, and then whatever stands for it as well: its prototypes, its other signatures, or
    # the methods that it overrides. Empty: the function is not in the repository.
    targets: tuple[Function, ...]
