"""What a language tells the analyses about how its code is usually written. The resolver reads none of it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from symhive.snapshot.symbol import Symbol


class Manifest(NamedTuple):
    """A kind of file that shows a repository to be a library, whose public names others may use."""

    name: str  # a glob
    mark: bytes  # a regular expression that finds the line which publishes it


@dataclass(frozen=True)
class Customs:
    # Complexity and conventions.
    # The keywords and marks that branch, as alternatives of a regular expression.
    branches: str = r"if|for|foreach|while|case|catch|elseif|guard|&&|\|\||(?<=[\s)])\?(?=\s(?!extends )(?!super ))"
    optional_return_types: bool = False  # so a team can choose whether to write them
    shared_roots: frozenset[str] = frozenset()  # first parts of an import that name no package yet, as `org` does

    # Scaffolds.
    line_comment: str = "//"
    # Where indentation alone marks a body: its lines, given the example and the text of the doc, which may be empty.
    indented_body: Callable[[Symbol, str], list[str]] | None = None

    # Dead code: the ways in which a definition is used without its name being written.
    # The starts and ends of names that a file puts together outside any string. Either may be empty.
    glued_names: Callable[[bytes], Iterable[tuple[bytes, bytes]]] = lambda source: ()
    searched_module: re.Pattern[bytes] | None = None  # captures a module whose members are looked up at run time
    module_name: Callable[[str], str] = lambda path: PurePosixPath(path).stem  # as that pattern captures it
    has_callbacks: re.Pattern[bytes] | None = None  # finds the sign that a file's functions may be unmarked callbacks
    may_be_callback: Callable[[Symbol], bool] = lambda symbol: True  # of a function in such a file
    manifests: tuple[Manifest, ...] = ()  # only where the code itself does not say what it exports
