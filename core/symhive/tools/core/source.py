"""The exact source of a symbol or of a file."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from msgspec import Meta, structs

from symhive.base.access import Caller
from symhive.base.errors import InvalidError
from symhive.base.text import BOM, blob_id_of, decode
from symhive.base.wording import counted
from symhive.features.library_lookup import find_any_file, find_definition
from symhive.libraries.ecosystem import Package
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import syntax_of
from symhive.runtime.answer import Answer, Detail, SymbolRow
from symhive.runtime.disk import Disk
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View
from symhive.tools.budget import most_that_fit
from symhive.tools.registry import tool
from symhive.tools.tokens import is_within

LONG_PATH = 60
Count = Annotated[int, Meta(ge=0)]


class SourceRow(SymbolRow, kw_only=True):
    source: str
    doc: str = ""
    before: str = ""  # the lines of context, or else the first line's indentation
    after: str = ""
    imports: tuple[str, ...] = ()
    package: str = ""  # where it is a library's
    version: str = ""

    @classmethod
    def read(
        cls, symbol: Symbol, context_lines: int = 0, imports: tuple[str, ...] = (), package: Package | None = None
    ) -> "SourceRow":
        content, found = symbol.file.content, symbol.definition
        starts = content.line_starts
        before = content.source[starts[max(found.start_line - context_lines, 1) - 1] : found.start]
        after = b""
        if (
            package and found.doc_start < found.doc_end <= found.start
        ):  # of a declaration, that is most of what there is
            before = max(before, content.source[starts[content.line_at(found.doc_start) - 1] : found.start], key=len)
        if context_lines:
            beyond = found.end_line + context_lines
            after = content.source[found.end : starts[beyond] if beyond < len(starts) else None]
        elif before.rpartition(b"\n")[2].strip():
            before = b""
        return cls.of(
            symbol,
            source=decode(symbol.source),
            doc=symbol.doc,
            before=decode(before),
            after=decode(after),
            imports=imports,
            **package_fields(package),
        )

    def lines(self, detail: Detail, label: str = "") -> Iterator[str]:
        first, last = self.start_line, self.end_line
        if detail is Detail.SOURCE:
            first -= self.before.count("\n")
            last += self.after.removesuffix("\n").count("\n")
            yield from self.imports
        yield f"{label or self.path}:{first}-{last}{package_label(self.package, self.version)}"
        if detail is Detail.SOURCE:
            yield self.before + self.source + self.after.removesuffix("\n")
        else:
            yield self.signature if detail is Detail.SIGNATURE else self.name


class SymbolSource(Answer, kw_only=True):
    symbol: SourceRow
    label: str  # the path, or only the file's name where the caller gave a long path
    verified: bool | None = None

    def render(self, detail: Detail) -> Iterator[str]:
        yield from self.symbol.lines(detail, self.label)
        if detail is not Detail.SOURCE:
            yield "get_file_content reads it in parts."

    def within(self, max_tokens: int) -> Self:
        """Part of a symbol could be taken for all of it, so the source comes whole or not at all."""
        row = self.symbol
        if is_within("".join((*row.imports, row.before, row.source, row.after)), max_tokens):
            return self
        bare = structs.replace(row, source="", doc="", before="", after="", imports=())
        note = "The source is left out to fit; raise max_tokens, or read it in parts with get_file_content."
        return structs.replace(self, symbol=bare, notes=[*self.notes, note])


class FileContent(Answer, kw_only=True):
    path: str
    start_line: int
    end_line: int
    total_lines: int
    content: str
    package: str = ""  # where it is a library's
    version: str = ""

    def render(self, detail: Detail) -> Iterator[str]:
        place = f"{self.path}:{self.start_line}-{self.end_line} of {self.total_lines}"
        yield place + package_label(self.package, self.version)
        yield self.content.removeprefix(decode(BOM)).removesuffix("\n")

    def within(self, max_tokens: int) -> Self:
        if is_within(self.content, max_tokens):
            return self
        lines = [f"{line}\n" for line in self.content.split("\n")]
        count = most_that_fit(len(lines), lambda count: "".join(lines[:count]), max_tokens)
        following = self.start_line + count
        note = f"Cut to fit; raise max_tokens, or go on with start_line={following}."
        return structs.replace(self, content="".join(lines[:count]), end_line=following - 1, notes=[*self.notes, note])


def package_fields(package: Package | None) -> dict[str, Any]:
    return {"package": package.name, "version": package.version} if package else {}


def package_label(package: str, version: str) -> str:
    return f" ({Package(package, version)})" if package else ""


def encoding_notes(*quoted: bytes) -> list[str]:
    if all(decode(data).encode() == data for data in quoted):
        return []
    return ["Bytes that are not UTF-8 show as U+FFFD."]


def import_statements(file: File) -> tuple[str, ...]:
    """The file's imports as they are written, without those inside functions."""
    spans = dict.fromkeys((each.start, each.end) for each in syntax_of(file).imports if each.module)
    return tuple(
        decode(file.content.source[start:end])
        for start, end in spans
        if not ((around := file.symbol_at(start)) and around.kind in CALLABLE_KINDS)
    )


def _verification(view: View, caller: Caller, file: File) -> tuple[bool, str]:
    """Whether the source is verified, and against what. A server may never have seen the caller's own file."""
    if blob_id_of(file.content.source) != file.content.blob_id:
        return False, "Could not be verified: the stored copy is damaged."
    if caller.staleness(view.repo):
        return False, "Not verified: the server cannot see your checkout. Read the file yourself."
    if view.folder and not view.root:
        return True, "Verified: your client compared the file with this copy just before it asked."
    if not view.root:
        return True, "The server's copy of the pushed code is intact. No file on disk was read."
    if file.path not in view.files:
        return True, "Verified: the installed file is unchanged since it was read."
    if view.derived(Disk).differing([file.path]):
        return False, "Could not be verified against the file."
    if caller.checkout and caller.checkout.repo == view.repo:
        return True, "Matches the server's own folder. Your file was not read."
    return True, "Verified against the file."


@tool("core", max_tokens=20_000)
def get_symbol(
    view: View,
    caller: Caller,
    symbol_id: str,
    context_lines: Count = 0,
    include_imports: bool = False,
    verify: bool = False,
) -> SymbolSource:
    """Read one symbol's exact source, or that of an installed library's, such as `jwt.decode`.

    `verify` hashes the stored file and, in a folder, the one on disk, and says whether both match the index.
    """
    found = find_definition(view, symbol_id)
    symbol = found.symbol
    imports = import_statements(symbol.file) if include_imports else ()
    verified, verdict = _verification(view, caller, symbol.file) if verify else (None, "")
    is_echo = len(symbol.path) > LONG_PATH and symbol.path in symbol_id
    return SymbolSource(
        label=symbol.path.rpartition("/")[2] if is_echo else symbol.path,
        symbol=SourceRow.read(symbol, context_lines, imports, found.package),
        verified=verified,
        notes=[*found.notes, *filter(None, [verdict]), *encoding_notes(symbol.source)],
    )


@tool("core", max_tokens=20_000)
def get_file_content(view: View, file_path: str, start_line: Count = 1, end_line: Count | None = None) -> FileContent:
    """Read a file, or a range of its lines."""
    file, package = find_any_file(view, file_path)
    starts = file.content.line_starts
    total = len(starts) - (starts[-1] == file.content.size)
    first = max(start_line, 1)
    if first > max(total, 1):
        raise InvalidError(f"{file.path} has {counted(total, 'line')}. Ask for a line within them.")
    if end_line is not None and end_line < first:
        raise InvalidError(f"end_line {end_line} is before start_line {first}. Lines count from 1.")
    last = min(end_line or total, total)
    data = file.content.lines(first, last)
    return FileContent(
        path=file.path,
        start_line=first,
        end_line=last,
        total_lines=total,
        content=decode(data),
        notes=encoding_notes(data),
        **package_fields(package),
    )
