"""Finds the file or symbol that an argument means, however an agent typed it."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from typing import get_args

from rapidfuzz import fuzz, process, utils

from symhive.base.errors import AmbiguousError, NotFoundError
from symhive.features.places import files_by_end, symbol_at_line
from symhive.indexes.cover import cover_of
from symhive.indexes.shelves import fold
from symhive.model.shard import TYPE_KINDS, Kind
from symhive.snapshot.components import Components
from symhive.snapshot.ids import split_id
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_CANDIDATES = 12
MAX_PLACE_LENGTH = 1000
_WORDS_IN_DOCUMENTS = ("key", "heading")
_KIND_SUFFIX = re.compile(rf"\A(.+)#({'|'.join(get_args(Kind))})(~\d+)?", re.DOTALL)
_SEPARATORS = re.compile(r"::|->|\\|(?<=\w)[#:](?=\w)")
_PLACE = re.compile(r"(?P<path>[^:#]+\.\w+)(?:[:#](?P<rest>.+))?")
# `path:12`, `path:12:5`, `path#L12`, `path(12,5)`, `path:line 12` and `File "path", line 12, in name`.
_FRAME = re.compile(
    r"""(?:File )?["'(]?(?P<path>.+?\.\w+)(?:"?,? line |:line |::?L?|#L|\((?=[\d, ]+\)$))"""
    r"(?P<line>\d{1,9})(?:[-:,] ?L?\d+)?\)?(?:(?::|,) ?(?:in .*)?)?"
)
_ON_A_DRIVE = re.compile(r"[A-Za-z]:/")
_LINES = re.compile(r"L?(\d{1,9})(?:[-:]L?\d+)?")
_ADORNED = re.compile(r"`?(?:(?:async|def|class|function|func|fn) )*(?P<name>[\w$.:#]+)(?:\(.*\))?`?")


class UnknownSymbolError(NotFoundError):
    """The repository has no symbol of the name, though a library may."""


def relative_path(view: View, typed: str) -> str:
    """`typed` as a path of the view: relative, with `/`, and empty for the root."""
    if typed in view.files:
        return typed
    if (inside := inside_folder(view.folder, typed)) is not None:
        return inside
    path = _with_slashes(typed)
    path = posixpath.normpath(path).lstrip("/")
    return "" if path == "." else path


def inside_folder(folder: str, typed: str) -> str | None:
    """An absolute path as a path from `folder`, or `None` if it is elsewhere. The folder may be on a Windows client."""
    path = _with_slashes(typed)
    if _ON_A_DRIVE.match(folder):
        path = posixpath.normpath(path.removeprefix("/"))  # a URL has a slash before the drive
        return path[len(folder) + 1 :] if f"{path}/"[: len(folder) + 1].lower() == f"{folder}/".lower() else None
    if folder and path.startswith("/") and "\0" not in path:
        for spelling in (posixpath.normpath(path), os.path.realpath(path)):
            if f"{spelling}/".startswith(f"{folder}/"):
                return spelling[len(folder) + 1 :]
    return None


def _with_slashes(typed: str) -> str:
    return typed.strip().removeprefix("file://").replace("\\", "/")


def is_folder(view: View, path: str) -> bool:
    return any(each.startswith(f"{path}/") for each in view.files)


def find_file(view: View, typed: str) -> File:
    path = relative_path(view, typed)
    for spelling in (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path)):
        if spelling in view.files:
            return view.files[spelling]
    if is_folder(view, path):
        raise NotFoundError(f"No file {typed!r} is indexed in {view.repo}: it is a folder. get_file_tree lists it.")
    name = "/" + posixpath.basename(path)
    near = sorted(each for each in view.files if f"/{each}".endswith(name)) or nearest_names(path, view.files)
    advice = f"Near: {', '.join(near[:5])}." if near else "get_file_tree lists the files."
    raise NotFoundError(f"No file {typed!r} is indexed in {view.repo}. {advice}")


def find_symbol(view: View, typed: str) -> Symbol:
    """Accepts all that `find_named_symbol` does, and `path:line`. A path may be one from another machine."""
    return find_named_symbol(view, _in_the_view(view, typed))


def symbols_meant(view: View, typed: str) -> list[Symbol]:
    """All that `find_symbol` would choose from, which may be none."""
    return _candidates(view, *_file_and_name(view, _in_the_view(view, typed)))


def _in_the_view(view: View, typed: str) -> str:
    """Puts an id for a line, and the view's own path for a foreign one."""
    text, frame = typed.strip(), _frame(typed)
    # A key in a data file may be a number, and its id then looks like a line.
    if frame and (file := _file_anywhere(view, frame["path"])) and not ("::" in text and file.named(frame["line"])):
        return _at_line(file, int(frame["line"])).id
    path, name = split_id(text, view.files)
    if name and "." in path and path not in view.files and (file := _file_anywhere(view, path)):
        return f"{file.path}::{name}"
    if frame and "::" not in text and not _matching(view, None, text):
        find_file(view, frame["path"])  # says which files are near
    return typed


def path_of_place(typed: str) -> str:
    """The path in `path:line`, or nothing if `typed` is no such place."""
    frame = _frame(typed)
    return frame["path"] if frame else ""


def _frame(typed: str) -> re.Match[str] | None:
    return _FRAME.fullmatch(typed.strip().strip("`")) if len(typed) <= MAX_PLACE_LENGTH else None


def _file_anywhere(view: View, typed: str) -> File | None:
    path = relative_path(view, typed)
    if path in view.files:
        return view.files[path]
    if inside_folder(view.folder, typed) is not None:  # it is not from elsewhere, so it is missing
        return None
    files = files_by_end(view, typed)
    if len(files) > 1:
        paths = ", ".join(each.path for each in files[:MAX_CANDIDATES])
        raise AmbiguousError(f"{typed!r} fits {len(files)} files. Use one of: {paths}.")
    return files[0] if files else None


def _at_line(file: File, line: int) -> Symbol:
    if symbol := symbol_at_line(file, line):
        return symbol
    nearest = min(file.symbols(), key=lambda each: abs(each.definition.line - line), default=None)
    advice = f"The nearest is {nearest.id}." if nearest else "get_file_content reads it."
    raise NotFoundError(f"No symbol holds line {line} of {file.path}. {advice}")


def find_named_symbol(view: View, typed: str) -> Symbol:
    """Accepts an id, `path::name`, `Class.method` or a bare name.

    Edits ask this way. A line may have been counted before an earlier edit, and a foreign path may be another checkout.
    """
    file, name = _file_and_name(view, typed)
    found = _candidates(view, file, name)
    if len(found) == 1:
        return found[0]
    if found:
        more = f", and {len(found) - MAX_CANDIDATES} more" if len(found) > MAX_CANDIDATES else ""
        ids = ", ".join(each.id for each in found[:MAX_CANDIDATES])
        raise AmbiguousError(f"{typed!r} names {len(found)} symbols. Pass one of: {ids}{more}.")
    without_kind = _KIND_SUFFIX.sub(r"\1", name)
    raise UnknownSymbolError(f"No symbol {typed!r} in {view.repo}. {_advice(view, file, without_kind)}")


def _file_and_name(view: View, typed: str) -> tuple[File | None, str]:
    file, name = _split_off_file(view, typed.strip())
    plain = unadorned(name)
    return file, plain if plain != name and not (file or view).named(name) else name


def _candidates(view: View, file: File | None, name: str) -> list[Symbol]:
    if file is not None and name in file.content.local_ids:
        return [Symbol(file, file.content.local_ids.index(name))]
    kind = None
    if with_kind := _KIND_SUFFIX.fullmatch(name):
        name, kind = with_kind[1], with_kind[2]
    found = [] if with_kind and with_kind[3] else _matching(view, file, name)
    return _preferred([each for each in found if each.kind == kind] or found)


def _split_off_file(view: View, typed: str) -> tuple[File | None, str]:
    if typed in view.files and "::" in typed:
        return view.files[typed], ""
    path, name = split_id(typed, view.files)
    if "::" in typed and (path in view.files or "/" in path or "." in path):
        return find_file(view, path), name
    place = _PLACE.fullmatch(typed)
    if place and (file := view.files.get(relative_path(view, place["path"]))) and not _matching(view, None, typed):
        return file, place["rest"] or ""
    return None, typed


def unadorned(name: str) -> str:
    """`def total(self)` and a name in backticks mean `total`."""
    adorned = _ADORNED.fullmatch(name)
    return adorned["name"] if adorned else name


def _matching(view: View, file: File | None, name: str) -> list[Symbol]:
    named = view.named if file is None else file.named
    if exact := named(name):
        # With a path, `run` is the top-level function before it is any class's method.
        return [each for each in exact if file and each.qualified_name == name] or exact
    if components := [each for each in view.derived(Components).named(name) if file in (None, each.file)]:
        return components
    dotted = _SEPARATORS.sub(".", name.removesuffix("()"))
    parts = dotted.split(".")
    tails = [each for at in range(len(parts)) for each in named(".".join(parts[at:]))]
    return [each for each in tails if f".{each.qualified_name}".endswith(f".{dotted}")] or [
        each for each in tails if any(path.endswith(f".{dotted}") for path in _dotted_paths(each))
    ]


def _dotted_paths(symbol: Symbol) -> Iterable[str]:
    """The symbol under its module's name, and under its folder's."""
    for outer in (posixpath.splitext(symbol.path)[0], posixpath.dirname(symbol.path)):
        yield f".{outer.replace('/', '.')}.{symbol.qualified_name}"


def _preferred(found: list[Symbol]) -> list[Symbol]:
    """Leaves out what only repeats another candidate: words in documents, prototypes and constructors."""
    found = [each for each in found if each.kind not in _WORDS_IN_DOCUMENTS] or found
    found = [each for each in found if "declaration" not in each.definition.tags] or found
    if any(each.kind in TYPE_KINDS for each in found):
        return [each for each in found if "constructor" not in each.definition.tags]
    return found


def _advice(view: View, file: File | None, name: str) -> str:
    if file and not name:
        return "That is a file; get_file_outline lists its symbols."
    if file and (line := _LINES.fullmatch(name)) and (around := symbol_at_line(file, int(line[1]))):
        return f"Line {line[1]} is in {around.id}."
    bare = _SEPARATORS.sub(".", name).rpartition(".")[2]
    near = (
        [each for close in nearest_names(bare, file.content.indexes_by_name) for each in file.named(close)]
        if file
        else []
    )
    near = near or [each for close in nearest_names(bare, _names_like(view, bare)) for each in view.named(close)[:2]]
    near.sort(key=lambda each: (each.kind in _WORDS_IN_DOCUMENTS, each.name != bare))
    return f"Near: {', '.join(each.id for each in near[:5])}." if near else "Try search_symbols."


def _names_like(view: View, name: str) -> list[str]:
    folded = fold(name[:200])
    return sorted(cover_of(view).names.alike(folded, slack=len(folded) // 2 + 1))


def nearest_names(typed: str, choices: Iterable[str]) -> list[str]:
    found = process.extract(
        typed[:200], list(choices), scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=60
    )
    return [choice for choice, _, _ in found]
