"""The files and symbols that differ between two versions of a repository."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from symhive.base.lazy import lazy
from symhive.features.changes.symbol_diff import SymbolChange, diff_files
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol

Contents = Mapping[str, Content | None]


@dataclass
class Diff:
    base: str
    target: str
    before: Mapping[str, File | None]
    after: Mapping[str, File | None]
    notes: list[str] = field(default_factory=list)

    @lazy
    def paths(self) -> list[str]:
        paths = self.before.keys() | self.after.keys()
        return sorted(path for path in paths if not _is_same(self.before.get(path), self.after.get(path)))

    @lazy
    def changes(self) -> list[SymbolChange]:
        before, after = (filter(None, map(side.get, self.paths)) for side in (self.before, self.after))
        return diff_files(before, after)

    def paths_without_changes(self) -> list[str]:
        touched = {symbol.path for each in self.changes for symbol in (each.before, each.after) if symbol}
        return [path for path in self.paths if path not in touched]

    def doubts(self) -> list[str]:
        """The notes, with a warning about files that did not parse, since those may only seem to have lost symbols."""
        files = (side.get(path) for path in self.paths for side in (self.before, self.after))
        broken = sorted({file.path for file in files if file and file.content.shard.problem})
        more = f" and {len(broken) - 5} more" if len(broken) > 5 else ""
        doubt = f"Not fully parsed, so changes there may be misread: {', '.join(broken[:5])}{more}."
        return [*self.notes, doubt] if broken else self.notes


def _is_same(before: File | None, after: File | None) -> bool:
    """Line ends do not count: git may convert them on checkout."""
    if before is None or after is None:
        return before is after
    old, new = before.content, after.content
    return old.blob_id == new.blob_id or old.source.splitlines() == new.source.splitlines()


def twin_in(files: Mapping[str, File | None], symbol: Symbol) -> Symbol | None:
    """The one with the same id in another version."""
    file = files.get(symbol.path)
    return next((each for each in file.named(symbol.name) if each.id == symbol.id), None) if file else None


def files_of(contents: Contents) -> dict[str, File | None]:
    return {path: File(path, content) if content else None for path, content in contents.items()}
