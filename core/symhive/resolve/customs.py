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
    # Complexity, conventions and imports.
    # The keywords and marks that branch, as alternatives of a regular expression.
    branches: str = r"if|for|foreach|while|case|catch|elseif|guard|&&|\|\||(?<=[\s)])\?(?=\s(?!extends )(?!super ))"
    optional_return_types: bool = False  # so a team can choose whether to write them
    shared_roots: frozenset[str] = frozenset()  # first parts of an import that are not yet a package, such as `org`
    # Whether the import at an offset does not run when its file loads, although it stands outside any function.
    defers_import: Callable[[bytes, int], bool] = lambda source, start: False

    # Scaffolds.
    line_comment: str = "//"
    # For languages with indented bodies: a scaffold's body lines, given an example symbol and a doc text (maybe empty).
    indented_body: Callable[[Symbol, str], list[str]] | None = None

    # Dead code: the ways in which a definition is used without its name being written.
    # The first two protect a name in every language, since languages are often embedded in or called from others.
    runtime_names: frozenset[str] = frozenset()  # which the runtime, the compiler or a usual host calls
    duck_methods: frozenset[str] = frozenset()  # which libraries call on whatever object they are handed
    #
    # The prefixes and suffixes from which a file builds names outside any string. Either may be empty.
    glued_names: Callable[[bytes], Iterable[tuple[bytes, bytes]]] = lambda source: ()
    searched_module: re.Pattern[bytes] | None = None  # captures a module whose members are looked up at run time
    module_name: Callable[[str], str] = lambda path: PurePosixPath(path).stem  # a file's name in that pattern
    has_callbacks: re.Pattern[bytes] | None = None  # matches a file whose functions may be unmarked callbacks
    may_be_callback: Callable[[Symbol], bool] = lambda symbol: True  # asked of each function in such a file
    manifests: tuple[Manifest, ...] = ()  # only where the code itself does not say what it exports
