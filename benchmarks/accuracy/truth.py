"""What every source of truth gives: the calls that it could follow, in the files of one repository."""

import json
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


def printed_calls(printed):
    """The calls that a program printed, each as a line of JSON. One that did not bind has `null` for its targets."""
    listed = [(tuple(site), targets) for *site, targets in map(json.loads, printed.splitlines())]
    # Lines are what is judged, so such a call takes its namesakes on the line with it.
    unbound = {site for site, targets in listed if targets is None}
    return [Call(*site, tuple(Function(*each) for each in targets)) for site, targets in listed if site not in unbound]


def split_arguments(root, arguments, ending):
    """The source files in the folders that the arguments name, or else in the root, and the other arguments."""
    folders = [each for each in arguments if (root / each).is_dir()]
    files = {path.relative_to(root) for each in folders or ["."] for path in (root / each).rglob(f"*{ending}")}
    return sorted(files), [each for each in arguments if each not in folders]
