"""A survey is what only a pass over a whole repository can tell: where its imports lead, and what it leans on.

The indexer writes one as a file after the first publish, and again now and then. So a view nearly always reads a
survey of an earlier version, or of the base of its worktree, together with the list of the paths that differ since.
`importance.py` lets the ranking lag behind these. `imports.py` makes up for them, and is exact.
"""

import hashlib
import sys
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import NamedTuple

import msgspec
from msgspec import Struct

from symhive.base.deadline import checkpoint
from symhive.base.lazy import Once, lazy
from symhive.base.limits import MB
from symhive.base.text import compress, decompress
from symhive.indexes.links import LinkTable, LinkWriter, Rows, resolved_links
from symhive.indexes.ranks import Ranks, RankWriter
from symhive.indexes.segment import IndexPendingError
from symhive.indexes.table import Stretch, joined, sections_of, whole
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File, fetched
from symhive.snapshot.view import Change, View

# Both count bytes of code. Surveying takes about a tenth of a second for each megabyte.
SMALL_BYTES = 1 * MB  # a question surveys this much itself, and the indexer does not
HUGE_BYTES = 128 * MB  # a question never surveys more, even without an indexer
NEAR_SHARE = 0.1  # of the files; a survey from which more differ is of another repository, or long out of date


class Basis(Struct, array_like=True):
    """What the imports depended on besides the paths and the code."""

    manifests: list[str]
    folder_name: str | None  # of the root, if that mattered


class Outline(Struct, array_like=True):
    """What is kept of a file to tell later whether a change to it matters to other files."""

    definitions: bytes  # a digest of their names, kinds and nesting
    declarations: bytes  # a digest of the text outside the bodies of its functions
    namespaces: list[str]

    @classmethod
    def of(cls, file: File) -> "Outline":
        if not language_in(file).is_code:
            return cls(b"", b"", [])
        source, definitions, outside, at = file.content.source, file.content.definitions, [], 0
        for each in definitions:
            if each.kind in CALLABLE_KINDS and each.body_start >= at:
                outside.append(source[at : each.body_start])
                at = each.end
        shapes = [(each.name, each.kind, each.parent, each.owner, each.tags) for each in definitions]
        declarations = _digest(file.content.language, outside, source[at:])
        return cls(_digest(shapes), declarations, file.content.summary().namespaces)


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).digest()[:12]


def _version(file: File) -> str:
    return file.content.id or file.content.blob_id


class Survey:
    NAME = "survey"

    def __init__(self, data: Stretch) -> None:
        sections = sections_of(data)
        self.paths = list(map(sys.intern, msgspec.msgpack.decode(decompress(sections["paths"].read()))))
        self.basis = msgspec.msgpack.decode(sections["basis"].read(), type=Basis)
        self.links, self.ranks = LinkTable(sections["links"]), Ranks(sections["ranks"])
        self._versions, self._outlines = sections["versions"], Rows(sections["outlines"])

    @lazy
    def numbers(self) -> Mapping[str, int]:
        return {path: number for number, path in enumerate(self.paths)}

    def outline(self, number: int) -> Outline:
        return msgspec.msgpack.decode(self._outlines[number], type=Outline)

    def differing(self, files: Mapping[str, File]) -> frozenset[str]:
        """The paths that were added, removed or changed since."""
        versions = zip(self.paths, msgspec.msgpack.decode(self._versions.read()), strict=True)
        changed = [path for path, version in versions if not (file := files.get(path)) or _version(file) != version]
        return frozenset(changed) | (files.keys() - self.paths)


def surveyed(view: View) -> Generator[None, None, bytes]:
    """Yields after each file, so that its caller can do other work, and returns the bytes of a `Survey`."""
    files, graph = [file for _, file in sorted(view.files.items())], view.derived(Graph)
    links, ranks, outlines = LinkWriter(view), RankWriter(view, files), []
    code = fetched(file for file in files if language_in(file).is_code)
    for file in files:
        if language_in(file).is_code:
            next(code)
        links.add(resolved_links(graph, file, keep=False))
        ranks.add(file)
        outlines.append(msgspec.msgpack.encode(Outline.of(file)))
        yield
    table, project = links.finish(), graph.project
    del links
    return joined(
        {
            "ranks": (yield from ranks.finish(LinkTable(whole(table)))),
            "links": table,
            "paths": compress(msgspec.msgpack.encode([file.path for file in files])),
            "versions": msgspec.msgpack.encode(list(map(_version, files))),
            "outlines": Rows.build(outlines),
            "basis": msgspec.msgpack.encode(Basis(sorted(project.manifests.copy()), project.name_if_read)),
        }
    )


def survey_now(view: View) -> Survey:
    steps = surveyed(view)
    try:
        while True:
            checkpoint()
            next(steps)
    except StopIteration as done:
        return Survey(whole(done.value))


def code_bytes(files: Iterable[File]) -> int:
    return sum(file.content.size for file in files if language_in(file).is_code)


class Compared(NamedTuple):
    survey: Survey
    differing: frozenset[str]

    @property
    def is_near(self) -> bool:
        return len(self.differing) <= NEAR_SHARE * len(self.survey.paths)

    def has_other_outlines(self, view: View) -> bool:
        versions = ((self.survey.numbers.get(path), view.files.get(path)) for path in self.differing)
        return any(
            number is None or file is None or self.survey.outline(number) != Outline.of(file)
            for number, file in versions
        )


class _SurveyPendingError(IndexPendingError):
    def __init__(self, surveys: "Surveys", view: View) -> None:
        super().__init__([])
        self._surveys, self.files = surveys, len(view.files)

    def stop_waiting(self) -> None:
        self._surveys.is_awaited = False


class Surveys:
    """Gives a view its survey: the indexer's if there is one, or else one made in memory."""

    def __init__(self, view: View) -> None:
        self.stored: Callable[[], Survey | None] | None = None  # set by whoever loads views, if there is an indexer
        self.is_awaited = True
        self._size = code_bytes(view.files.values())
        self._of_indexer: Compared | None = None
        self._own: Compared | None = None
        self._made = Once()

    def after(self, view: View, changes: list[Change]) -> "Surveys":
        following = Surveys.__new__(Surveys)
        following.stored, following.is_awaited, following._made = self.stored, self.is_awaited, Once()
        befores, afters = ([file for each in changes if (file := each[side])] for side in (0, 1))
        following._size = self._size - code_bytes(befores) + code_bytes(afters)
        paths = {file.path for file in befores + afters}
        following._of_indexer, following._own = (
            each and Compared(each.survey, each.differing | paths) for each in (self._of_indexer, self._own)
        )
        return following

    @property
    def is_small(self) -> bool:
        return self._size <= SMALL_BYTES

    def of(self, view: View, current_if_small: bool = False) -> Compared:
        """`current_if_small`: where it is cheap, the survey lags behind nothing but edits inside functions."""
        is_small = self.is_small
        if not is_small and self.stored and (stored := self.stored()):
            compared, self._own = self._of_indexer, None
            if compared is None or compared.survey is not stored:
                compared = self._of_indexer = Compared(stored, stored.differing(view.files))
            return compared
        own = self._own
        if own and own.is_near and not (is_small and current_if_small and own.has_other_outlines(view)):
            return own
        if not is_small and self.stored and self.is_awaited:
            raise _SurveyPendingError(self, view)
        own = self._own = self._made.get(Survey, lambda: self._in_memory(view))
        return own

    def _in_memory(self, view: View) -> Compared:
        if self._size > HUGE_BYTES:  # to a survey of nothing, every file is new
            return Compared(survey_now(view.overlaid(dict.fromkeys(view.files))), frozenset(view.files))
        return Compared(survey_now(view), frozenset())
