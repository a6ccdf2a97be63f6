"""The syntax half of a language: all that is needed to read one file alone.

Each folder in `languages/` exports its `Language` from `syntax.py`. The other half, which says what names mean
across files, is `LanguageRules` in `resolve/language.py`. Code that uses either half never asks which language it is.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from symhive.base.lazy import lazy
from symhive.model.facts import Import
from symhive.model.shard import Kind

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

FOLDER = Path(__file__).parents[1] / "languages"
_NAME_BYTES = frozenset((string.ascii_letters + string.digits + "_$").encode()) | frozenset(range(128, 256))

Captures = dict[str, list["Node"]]  # one match of a query, by capture name
Parse = Callable[[bytes], "Tree"]
Reader = Callable[[Captures, bytes], Iterable[Captures]]  # rewrites one match into any number of matches


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def giving(templates: Mapping[str, str]) -> dict[str, str]:
    """Turns `{template: "name name"}` into `{name: template}`."""
    return {name: template for template, names in templates.items() for name in names.split()}


class ScannedDefinition(NamedTuple):
    """A definition as a scanner finds it. Those that lie inside another are its children."""

    name: bytes
    kind: Kind
    start: int
    name_start: int
    body_start: int
    end: int


# When a common language's query is compiled before any file needs it. At launch that is done once, for all workers, but
# delays the first index. So a query that takes over a tenth of a second waits until each worker is first idle.
Preload = Literal["at_launch", "when_idle", "never"]


@dataclass(frozen=True)
class Recognition:
    """Which files are in the language, and what users may call it."""

    extensions: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()  # as a shebang names them, without a version
    aliases: tuple[str, ...] = ()  # other names that a tool's `language` argument accepts
    claims: Callable[[str, bytes], bool] | None = None  # claims a file by its path and text, overriding its extension


@dataclass(frozen=True)
class Parsing:
    """How a file's text becomes definitions and facts."""

    queries: tuple[str, ...] = ()  # paths under `languages/`
    grammar: str = ""  # the grammar's name, where it differs from the language's
    package: str = ""  # the grammar's own Python package, where that reads more than the language pack's copy
    # Rewrites what the grammar would misread. It must keep every offset and line end.
    prepare: Callable[[bytes], bytes] = lambda source: source
    readers: Mapping[str, Reader] = field(default_factory=dict)  # by the name that a pattern's `read` setting gives
    expand_import: Callable[[Import], Iterable[Import]] = lambda each: (each,)  # into imports of one name each
    scan: Callable[[bytes], Iterable[ScannedDefinition]] | None = None  # outlines a format that no grammar reads well
    max_symbols: int = 5000  # in the outline of a file that is not code
    preload: Preload = "never"
    sample: bytes = b""  # a file of one symbol, with which `symhive doctor` tries a worker's parser

    def query_text(self) -> str:
        return "\n".join((FOLDER / path).read_text(encoding="utf-8") for path in self.queries)


@dataclass(frozen=True)
class Notation:
    """How names, member chains and types are written. These are read from the text, without a query."""

    separators: tuple[bytes, ...] = (b"?.", b".")  # between a receiver and its member, longest first
    name_marks: bytes = b""  # characters allowed in a name, besides letters, digits, `_` and `$`
    sigils: bytes = b""  # may stand before a name without being part of it
    type_noise: re.Pattern[str] | None = None  # what to ignore in a written type, such as `const`
    plain_type: Callable[[str], str] = lambda written: written  # rewrites a type that would be misread
    colon_labels: bool = True  # in `{a: b}` and `f(a: b)`, `a` is no variable
    # For structural search: a function to wrap a call pattern in, at `%s`, if the call alone would be misparsed.
    call_context: str = ""

    @lazy
    def name_bytes(self) -> frozenset[int]:
        """Those that a name may hold. One that is a separator is none of them."""
        separating = (each[0] for each in self.separators if len(each) == 1)
        return _NAME_BYTES.difference(separating).union(self.name_marks)


@dataclass(frozen=True)
class Keywords:
    """Names that mean something although nothing declares them."""

    null_names: frozenset[str] = words("null nil")
    self_names: frozenset[str] = words("this")  # the instance
    self_types: frozenset[str] = frozenset()  # the instance's type
    class_names: frozenset[str] = frozenset()  # parameters that by convention hold the class, such as `cls`
    super_names: frozenset[str] = words("super")
    path_keywords: frozenset[str] = frozenset()  # these start a path, and the `special_name` hook resolves them
    implicit_parameters: tuple[str, ...] = ()  # of a lambda that lists none, such as `it`
    constructor_names: frozenset[str] = frozenset()  # a query can also tag a method as `constructor`


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    family: str = ""  # shared by languages that can call each other
    is_code: bool = True  # otherwise it only has an outline
    is_prose: bool = False  # its text is for people, so nothing in it is a comment
    is_component: bool = False  # a file defines one thing, as `default`, which is known by the file's name
    assignments_declare: bool = False  # `a = 1` makes a variable
    receiver_is_parameter: bool = False  # a method's first parameter is its instance
    functions_construct: bool = False  # a capitalised function makes objects, and owns the fields that it assigns
    global_names: bool = False  # names live in namespaces, not in files
    recognition: Recognition = Recognition()
    parsing: Parsing = field(default_factory=Parsing)
    notation: Notation = Notation()
    keywords: Keywords = Keywords()

    @property
    def kin(self) -> str:
        """The same for all languages that can call each other."""
        return self.family or self.name


PLAIN_TEXT = Language(name="", is_code=False)
