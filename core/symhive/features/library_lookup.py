"""Finds the file or symbol that an argument means, in the repository or else in a library that it uses."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from symhive.base.errors import AmbiguousError, NotFoundError, UnavailableError
from symhive.features.library_notes import description, version_notes
from symhive.features.lookup import MAX_CANDIDATES, find_file, find_symbol, inside_folder, path_of_place, unadorned
from symhive.indexes.cover import view_in_memory
from symhive.libraries.ecosystem import Package, ecosystems
from symhive.libraries.lookup import called_as, imported_as, in_packages, is_known, module_file, parsed
from symhive.libraries.outside import Outside, OutsideCode
from symhive.libraries.wide import WideResolver
from symhive.model.registry import detect_language
from symhive.resolve.files import language_in
from symhive.resolve.project import join
from symhive.snapshot.ids import split_id
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

_SOURCE_ENDING = re.compile(r"(?:/__init__|/index)?(?:\.d)?\.\w+$")


class Located(NamedTuple):
    symbol: Symbol
    outside: Outside | None = None  # where it is a library's
    notes: Sequence[str] = ()

    @property
    def package(self) -> Package | None:
        return self.outside.package if self.outside else None


def find_meant(view: View, typed: str) -> Symbol | list[Outside]:
    """The repository's own symbol, or else what the name means in one library of each language, at each version."""
    try:
        own = find_symbol(view, typed)
    except NotFoundError:
        if not (found := _outside(view, typed)):
            _require_packages(view)
            raise
    else:
        if not (found := shadowing(view, typed, own)):
            return own
    if len({(each.kin, _package_name(each)) for each in found}) > len({each.kin for each in found}):
        raise _ambiguous(typed, found)
    return found


def shadowing(view: View, typed: str, own: Symbol) -> list[Outside]:
    """Where the code imports a library `jwt`, `jwt.decode` is that one's, though `auth/jwt.py` has a `decode` too."""
    name = parsed(unadorned(typed.strip()))
    is_by_module = name and len(name.words) > 1 and not f".{own.qualified_name}".endswith(".".join(("", *name.words)))
    if not name or not is_by_module or "/" in typed or own.path in typed:
        return []
    libraries, kin = view.derived(OutsideCode), language_in(own.file).kin
    return [each for each in imported_as(libraries, name) if each.kin == kin and is_known(libraries, each)]


def find_definition(view: View, typed: str) -> Located:
    """For a library that cannot be read, the error says why, and which version the repository asks for."""
    meant = find_meant(view, typed)
    if isinstance(meant, Symbol):
        return Located(meant)
    defined = [each for each in meant if each.symbols]
    missing = [description(view, each) for each in meant if not each.symbols]
    if len(defined) > 1:
        raise _ambiguous(typed, defined)
    if not defined:
        _require_packages(view)
        raise NotFoundError(" ".join(missing))
    outside = defined[0]
    notes = [*version_notes(view, outside), *missing]
    if others := [each.id for each in outside.symbols[1:MAX_CANDIDATES]]:
        notes.append(f"It is also defined as: {', '.join(others)}.")
    if not outside.sure:
        notes.append("This is the likely definition; the package's source does not prove it.")
    return Located(outside.symbols[0], outside, notes)


def refuse_library_name(view: View, typed: str) -> None:
    """For a tool that takes only the repository's own symbols. Its usual advice, a search, would find nothing."""
    if found := _outside(view, typed):
        raise NotFoundError(
            f"{found[0].written} is a library's, and this tool takes only the symbols of {view.repo}. "
            "get_callers and find_references list its uses, and get_symbol reads it."
        )


def find_any_file(view: View, typed: str) -> tuple[File, Package | None]:
    """A library's file goes by its path, or by the name of its module."""
    try:
        return find_file(view, typed), None
    except NotFoundError:
        if found := _installed_file(view, typed) or _file_of_module(view, typed.strip()):
            return found
        _require_packages(view)
        raise


def _outside(view: View, typed: str) -> list[Outside]:
    if found := _by_path(view, typed):
        return [found]
    libraries, name = view.derived(OutsideCode), parsed(unadorned(typed.strip()))
    if name is None or split_id(typed, view.files)[0] in view.files:
        return []
    imported = imported_as(libraries, name)
    if len(name.words) == 1:  # it may as well be something of the repository's that has been deleted
        return [each for each in imported if is_known(libraries, each)]
    if any(each.symbols for each in imported):
        return imported
    called = called_as(libraries, name, bool(imported))
    return (called if any(each.symbols for each in called) else imported or called) or in_packages(libraries, name)


def _by_path(view: View, typed: str) -> Outside | None:
    """An id or a line in an installed file."""
    path = path_of_place(typed) or split_id(typed.strip())[0]
    if not (found := _installed_file(view, path) if path != typed.strip() else None):
        return None
    file, package = found
    alone = view_in_memory(str(package), {file.path: file.content})
    symbol = Symbol(file, find_symbol(alone, typed.replace(path, file.path, 1)).index)
    return Outside(language_in(file).kin, file.path, None, (symbol,), package)


def _installed_file(view: View, typed: str) -> tuple[File, Package] | None:
    def read(path: str, wide: WideResolver) -> tuple[File, Package] | None:
        for file in wide.installed.files([path]):
            return file, wide.installed.packages[path]
        if reason := wide.installed.skipped.get(path):
            raise NotFoundError(f"{path} is not read: {reason}.")
        return None

    path = join(inside_folder(view.folder, typed) or typed.strip())
    found = (
        view.derived(OutsideCode).with_packages(kin, partial(read, path))
        for kin in ecosystems()
        if "/" in path and path.isprintable()
    )
    return next(filter(None, found), None)


def _file_of_module(view: View, typed: str) -> tuple[File, Package | None] | None:
    """Takes `jwt.api_jwt`, and also `jwt/api_jwt.py`."""
    libraries, stem = view.derived(OutsideCode), _SOURCE_ENDING.sub("", typed) if "/" in typed else typed
    names = filter(None, map(parsed, dict.fromkeys((typed, stem, stem.replace("/", ".")))))
    known = [each for name in names for each in in_packages(libraries, name)]
    for file in filter(None, (module_file(libraries, each, whole=True) for each in known)):
        return file, libraries.package_of(file)
    # With an ending it is rather a file of the repository's that is missing.
    if known and not (libraries.failure or detect_language(typed, b"") or module_file(libraries, known[0])):
        raise NotFoundError(description(view, known[0]))
    return None


def _package_name(outside: Outside) -> str:
    return outside.package.name if outside.package else outside.name.words[0] if outside.name else ""


def _ambiguous(typed: str, found: Sequence[Outside]) -> AmbiguousError:
    ids = [
        each.symbols[0].id if each.symbols or not each.name else f"{each.name.module}::{'.'.join(each.name.path)}"
        for each in found[:MAX_CANDIDATES]
    ]
    return AmbiguousError(f"{typed!r} names {len(found)} symbols of libraries. Pass one of: {', '.join(ids)}.")


def _require_packages(view: View) -> None:
    """What could not be looked for must not be called missing."""
    if failure := view.derived(OutsideCode).failure:
        raise UnavailableError(failure)
