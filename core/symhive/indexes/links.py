"""What each file imports, and where each import leads: read from the resolver, or from a table of its answers."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec import Struct, structs

from symhive.base.text import compress, decompress
from symhive.indexes.table import Stretch, joined, sections_of
from symhive.model.facts import Import, unpack_facts
from symhive.model.identifiers import words_in
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.modules import DEFAULT
from symhive.resolve.reference import Dependency
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

# The keys of links that a change to any file's interface, or to any code at all, may lead elsewhere.
ANY_INTERFACE, ANY_CODE = "(interface)", "(code)"
MAX_DECODED_GROUPS = 2000
_NUMBER_BITS = 32


class Target(NamedTuple):
    """A symbol, named in a way that outlasts edits to the rest of its file."""

    path: str
    name: str
    namesakes_before: int

    @classmethod
    def of(cls, symbol: Symbol) -> "Target":
        return cls(symbol.path, symbol.name, symbol.file.content.indexes_by_name[symbol.name].index(symbol.index))


class Link(Struct, array_like=True, frozen=True, gc=False):
    """One imported name or module. The first four fields are those of its `Import`."""

    module: str
    name: str
    alias: str
    tags: tuple[str, ...]
    line: int
    is_eager: bool  # it runs when the file loads, rather than in a function
    symbols: tuple[Target, ...]
    located: tuple[str, ...] | None  # the files that the module's name means. `None`: it is a namespace
    paths: tuple[str, ...]  # the files that it imports. With none, it is not of this repository
    used: tuple[str, ...]  # the same, but of a package only the files that the importer seems to use

    @property
    def reached(self) -> set[str]:
        """The files that it leads to, directly or through a re-export."""
        return {*self.paths, *(each.path for each in self.symbols)}

    @property
    def statement(self) -> Import:
        return Import(self.module, self.name, self.alias, 0, 0, 0, 0, self.tags)

    def keys(self, view: View) -> set[str]:
        """The names whose meaning in other files decides where it leads. With none, only paths decide."""
        if self.located is not None and not (self.located and self.name):
            return set()
        words = [*(words_in(self.module) if self.located is None else ()), *filter(None, [self.name])]
        keys = {*words, *map(as_last, words[-1:])}
        if self.located is None:  # it may name a member that a type inherits
            holders = (symbol for word in words[-2:-1] for symbol in view.named(word))
            return keys | {ANY_INTERFACE} if any(each.definition.is_type for each in holders) else keys
        # It may name a property of whatever object the module exports, which takes inference to tell.
        modules = filter(None, map(view.files.get, self.located))
        return keys | {ANY_CODE} if self.name != DEFAULT and any(map(_may_export_an_object, modules)) else keys


def _may_export_an_object(module: File) -> bool:
    return module.content.noted(_has_default)


def _has_default(content: Content) -> bool:
    imports = unpack_facts(content.shard.syntax).imports
    defines_it = any(content.definitions[each].parent < 0 for each in content.indexes_by_name.get(DEFAULT, ()))
    return defines_it or any(each.alias == DEFAULT for each in imports)


def as_last(word: str) -> str:
    """The key of the links that end in this word."""
    return f".{word}"


def resolved_links(graph: Graph, file: File, keep: bool = True) -> list[Link]:
    found = graph.imports_of(file, keep) if language_in(file).is_code else []
    definers = _definers(graph.view, file) if any(_is_package(file, each.paths) for each in found) else set()
    return [_link(graph, file, each, definers) for each in found]


def _link(graph: Graph, file: File, dependency: Dependency, definers: set[str]) -> Link:
    each, paths, symbols = dependency.statement, dependency.paths, dependency.symbols
    located = graph.meanings.located(file, each)
    return Link(
        *(each.module, each.name, each.alias, each.tags),
        line=file.content.line_at(each.start),
        is_eager=_is_eager(file, each),
        symbols=tuple(map(Target.of, symbols)),
        located=None if located is None else tuple(located),
        paths=paths,
        used=_used(file, paths, definers),
    )


def with_current_use(view: View, file: File, links: list[Link]) -> list[Link]:
    """For links that lead where they did, to packages whose files now define other names."""
    if not any(_is_package(file, each.paths) for each in links):
        return links
    definers = _definers(view, file)
    return [structs.replace(each, used=_used(file, each.paths, definers)) for each in links]


def _definers(view: View, file: File) -> set[str]:
    summary = file.content.summary()
    return {path for name in (*summary.called, *summary.extended) for path in view.defining[name]}


def _is_package(file: File, paths: Sequence[str]) -> bool:
    language = language_in(file)
    return len(paths) > 1 and bool(language.importing.package_files or language.global_names)


def _used(file: File, paths: tuple[str, ...], definers: set[str]) -> tuple[str, ...]:
    return (tuple(path for path in paths if path in definers) or paths[:1]) if _is_package(file, paths) else paths


def _is_eager(file: File, statement: Import) -> bool:
    around = file.symbol_at(statement.start)
    if around and around.kind in CALLABLE_KINDS:
        return False
    return not language_in(file).customs.defers_import(file.content.source, statement.start)


# A link as it is stored. Its three lists of paths are numbers of groups, since thousands of files import one package.
_Stored = tuple[Link, int | None, int, int]
_links_decoder = msgspec.msgpack.Decoder(list[_Stored])
_group_decoder = msgspec.msgpack.Decoder(tuple[str, ...])


class LinkTable:
    """The links of a list of files, each known by its number in the list."""

    def __init__(self, data: Stretch) -> None:
        sections = sections_of(data)
        self._links, groups = Rows(sections["links"]), Rows(sections["groups"])
        self._group = lru_cache(MAX_DECODED_GROUPS)(lambda number: _group_decoder.decode(groups[number]))
        self._groups_by_path, self._files_by_group, self._files_by_key = (
            sections[name].numbers("Q") for name in ("groups by path", "files by group", "files by key")
        )

    def __getitem__(self, number: int) -> list[Link]:
        group, row = self._group, self._links[number]
        return [
            structs.replace(
                link, located=None if located is None else group(located), paths=group(paths), used=group(used)
            )
            for link, located, paths, used in (_links_decoder.decode(decompress(row)) if row else ())
        ]

    def mentioning(self, path: str) -> set[int]:
        """The files that have a link to this path, and rarely a few more."""
        groups = _paired_with(self._groups_by_path, checksum(path))
        return {number for group in groups for number in _paired_with(self._files_by_group, group)}

    def keyed(self, key: str) -> Iterator[int]:
        """The files that have a link with this key, and rarely a few more."""
        return _paired_with(self._files_by_key, checksum(key))


class LinkWriter:
    """Takes the links of one file after another, and keeps only their bytes."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._rows: list[bytes] = []
        self._groups: dict[tuple[str, ...], int] = {}
        self._files_by_group, self._files_by_key = array("Q"), array("Q")

    def add(self, links: Sequence[Link]) -> None:
        number, group = len(self._rows), self._group
        stored = [
            (
                structs.replace(each, located=None, paths=(), used=()),
                None if each.located is None else group(each.located),
                group(each.paths),
                group(each.used),
            )
            for each in links
        ]
        self._rows.append(compress(msgspec.msgpack.encode(stored)) if stored else b"")
        mentioned = {paths for each in links for paths in (each.paths, each.located) if paths}
        mentioned |= {(symbol.path,) for each in links for symbol in each.symbols}
        self._files_by_group.extend(group(paths) << _NUMBER_BITS | number for paths in sorted(mentioned))
        keys = {key for each in links for key in each.keys(self._view)}
        self._files_by_key.extend(checksum(key) << _NUMBER_BITS | number for key in keys)

    def finish(self) -> bytes:
        by_path = (checksum(path) << _NUMBER_BITS | number for paths, number in self._groups.items() for path in paths)
        return joined(
            {
                "links": Rows.build(self._rows),
                "groups": Rows.build(list(map(msgspec.msgpack.encode, self._groups))),
                "groups by path": array("Q", sorted(by_path)).tobytes(),
                "files by group": array("Q", sorted(self._files_by_group)).tobytes(),
                "files by key": array("Q", sorted(self._files_by_key)).tobytes(),
            }
        )

    def _group(self, paths: tuple[str, ...]) -> int:
        return self._groups.setdefault(paths, len(self._groups))


class Rows:
    """A list of byte strings, read where it lies."""

    def __init__(self, data: Stretch) -> None:
        sections = sections_of(data)
        self._data, self._starts = sections["data"], sections["starts"].numbers("I")

    @staticmethod
    def build(rows: Sequence[bytes]) -> bytes:
        return joined({"data": b"".join(rows), "starts": array("I", accumulate(map(len, rows), initial=0)).tobytes()})

    def __getitem__(self, number: int) -> bytes:
        return self._data.read(self._starts[number], self._starts[number + 1])


def checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _paired_with(pairs: Sequence[int], first: int) -> Iterator[int]:
    """`pairs` is sorted, and each holds two numbers: the first in its high bits, the second in its low bits."""
    start, end = (bisect_left(pairs, each << _NUMBER_BITS) for each in (first, first + 1))
    return (pair & (1 << _NUMBER_BITS) - 1 for pair in pairs[start:end])
