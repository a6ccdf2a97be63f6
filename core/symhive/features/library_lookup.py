"""Finds the file or symbol that an argument means, in the repository or else in a library that it uses."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from symhive.base.errors import AmbiguousError, NotFoundError, UnavailableError
from symhive.features.lookup import (
    MAX_CANDIDATES,
    find_file,
    find_symbol,
    inside_folder,
    nearest_names,
    path_of_place,
    unadorned,
)
from symhive.indexes.cover import view_in_memory
from symhive.libraries.ecosystem import Package, ecosystems
from symhive.libraries.lookup import called_as, imported_as, in_packages, is_known, module_file, parsed
from symhive.libraries.outside import Outside, OutsideCode
from symhive.libraries.wide import WideResolver
from symhive.model.registry import detect_language
from symhive.resolve.files import language_in, syntax_of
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
    """The repository's own symbol, or else what the name means in one library, at each of its versions."""
    try:
        own = find_symbol(view, typed)
    except NotFoundError:
        if not (found := _outside(view, typed)):
            _require_packages(view)
            raise
    else:
        if not (found := shadowing(view, typed, own)):
            return own
    if len({(each.kin, _package_name(each)) for each in found}) > 1:
        raise _ambiguous(typed, found)
    return found


def shadowing(view: View, typed: str, own: Symbol) -> list[Outside]:
    """Where the code imports a library `jwt`, `jwt.decode` is that one's, though `auth/jwt.py` has a `decode` too."""
    name = parsed(unadorned(typed.strip()))
    is_by_module = name and len(name.words) > 1 and not f".{own.qualified_name}".endswith(".".join(("", *name.words)))
    if not name or not is_by_module or "/" in typed or own.path in typed:
        return []
    return [
        each
        for each in imported_as(view.derived(OutsideCode), name)
        if each.sure and each.kin == language_in(own.file).kin
    ]


def find_definition(view: View, typed: str) -> Located:
    """For a library that cannot be read, the error says why, and which version the repository asks for."""
    meant = find_meant(view, typed)
    if isinstance(meant, Symbol):
        return Located(meant)
    if len(meant) > 1 and meant[0].symbols:
        raise _ambiguous(typed, meant)
    if not (outside := meant[0]).symbols:
        _require_packages(view)
        raise NotFoundError(description(view, outside))
    notes = _version_notes(view, outside)
    if others := [each.id for each in outside.symbols[1:MAX_CANDIDATES]]:
        notes.append(f"It is also defined as: {', '.join(others)}.")
    if not outside.sure:
        notes.append("This is the likely definition; the package's source does not prove it.")
    return Located(outside.symbols[0], outside, notes)


def find_any_file(view: View, typed: str) -> tuple[File, Package | None]:
    """A library's file goes by its path, or by the name of its module."""
    try:
        return find_file(view, typed), None
    except NotFoundError:
        if found := _installed_file(view, typed) or _file_of_module(view, typed.strip()):
            return found
        _require_packages(view)
        raise


def description(view: View, outside: Outside) -> str:
    """What it is, and why its source is missing if it is."""
    libraries, written = view.derived(OutsideCode), outside.written
    if outside.symbols:
        return " ".join(
            [f"{written} is {outside.symbols[0].id}, in {outside.package}.", *_version_notes(view, outside)]
        )
    assert outside.name is not None
    if file := module_file(libraries, outside):
        where = f"{libraries.package_of(file)}; get_file_outline lists {file.path}"
        names = [*file.content.indexes_by_name, *passed_on(file)]
        near = [each for each in nearest_names(outside.name.words[-1], names) if each != outside.name.words[-1]]
        advice = f" Near: {', '.join(near)}." if near else ""
        return f"No definition of {written} was found in {where}. It may be a module, be compiled or not exist.{advice}"
    module, ecosystem = outside.name.module, ecosystems().get(outside.kin)
    if ecosystem and ecosystem.is_standard(module):
        return f"{written} is from the standard library, {ecosystem.missing_standard}."
    locked = libraries.locked(outside)
    if libraries.failure:
        state = f"whose source is missing. {libraries.failure.rstrip('.')}"
    elif not ecosystem:
        state = "whose source is not read for this language"
    elif not view.root:
        state = "which is not installed where the server can read it, as this is not a folder on its host"
    else:
        state = f"{ecosystem.missing} for {view.repo}"
    version = f" {locked.path} names {locked.package}." if locked else " No lock file names it." * bool(ecosystem)
    return f"{written} is from {locked.package.name if locked else module}, {state}.{version}"


def passed_on(file: File) -> list[str]:
    """The names that a module offers without defining them. A package's entry often holds nothing else."""
    exports_all, ecosystem = language_in(file).importing.imports_are_exported, ecosystems().get(language_in(file).kin)
    imports = (each for each in syntax_of(file).imports if each.module and (exports_all or "export" in each.tags))
    imports = (each for each in imports if not (ecosystem and ecosystem.is_standard(each.module)))
    names = (
        f"* from {each.module}" if each.alias == "*" else each.alias
        for each in imports
        if each.name or each.alias == "*"
    )
    return [name for name in dict.fromkeys(names) if name and not name.startswith("_")]


def _outside(view: View, typed: str) -> list[Outside]:
    if found := _by_path(view, typed):
        return [found]
    libraries, name = view.derived(OutsideCode), parsed(unadorned(typed.strip()))
    if name is None or split_id(typed, view.files)[0] in view.files:
        return []
    imported = imported_as(libraries, name)
    if len(name.words) == 1:  # it may as well be something of the repository's that has been deleted
        return [each for each in imported if each.symbols or is_known(libraries, each)]
    if any(each.symbols for each in imported):
        return imported
    called = called_as(libraries, name)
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


def _version_notes(view: View, outside: Outside) -> list[str]:
    """An environment that is out of date would teach the wrong API."""
    if not (outside.package and outside.name):
        return []
    locked = view.derived(OutsideCode).locked_as(outside.kin, outside.package.name, outside.importer)
    is_exact = locked and re.fullmatch(r"v?\d+\.\d+[\w.+-]*", locked.package.version)
    differs = locked and is_exact and not f"{outside.package.version}.".startswith(f"{locked.package.version}.")
    return [f"{locked.path} names {locked.package}, which is not the installed version."] if locked and differs else []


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
