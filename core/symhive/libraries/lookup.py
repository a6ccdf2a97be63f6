"""Finds what a `symbol_id` means among the libraries, and says what is known of it."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from symhive.base.deadline import checked
from symhive.libraries.ecosystem import ecosystems
from symhive.libraries.meanings import member_at, module_named, value_named
from symhive.libraries.names import OutsideName, split_name
from symhive.libraries.outside import Outside, OutsideCode, defined_by
from symhive.libraries.wide import WideResolver
from symhive.model.identifiers import words_in
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.modules import DEFAULT
from symhive.resolve.resolver import Resolver
from symhive.resolve.values import Module, Value, Want, symbols_of
from symhive.snapshot.symbol import File, fetched

MAX_WORDS = 12
_NAME = re.compile(r"(?P<module>[\w$@][\w$@./:-]*?)(?:::(?P<path>[\w$.:]+))?")
_AFTER_LAST_FOLDER = re.compile(r"(.*/[^/.]*)\.([\w$.]+)")


def parsed(typed: str) -> OutsideName | None:
    """Takes `a.b.c`, `package::b.c` and `host.org/package.Name`."""
    if not (found := _NAME.fullmatch(typed) if len(typed) < 300 else None):
        return None
    module, path = found["module"], found["path"] or ""
    if not path and (split := _AFTER_LAST_FOLDER.fullmatch(module)):
        module, path = split.groups()
    name = OutsideName(module, split_name(path))
    return name if len(name.words) <= MAX_WORDS and all(map(words_in, name.words)) else None


def imported_as(libraries: OutsideCode, name: OutsideName) -> list[Outside]:
    """What the name is in the files that import its first word, or a module that it starts with."""
    head, *rest = name.words
    found: list[Outside] = []
    used: list[Outside] = []  # by a file that also holds the last word
    for file in _code_naming(libraries, words_in(head)[-1]):
        kin = language_in(file).kin
        for index, each in enumerate(syntax_of(file).imports):
            # After `from datetime import datetime`, `datetime.datetime` still starts with the module.
            is_module = each.name == each.module == head and rest[:1] in ([head], [DEFAULT])
            if each.module and each.alias == head and not is_module:
                outside = libraries.asked(file, partial(_through_import, file, index, rest))
            elif split_name(each.module)[:1] == (head,) and libraries.leaves(file, index):
                outside = _by_module(libraries, kin, name, file.path)
            else:
                continue
            if outside:
                (used if name.words[-1].encode() in file.content.source else found).append(outside)
    return _distinct([*used, *(each for each in found if each.symbols)] or found)


def called_as(libraries: OutsideCode, name: OutsideName, is_imported: bool) -> list[Outside]:
    """What is called where the code writes just this, as in `session.get`.

    If it starts with a package, a call that has this name counts too. Asking that of every typo would be slow.
    """
    view, written = libraries.view, ".".join(name.words).encode()
    before = re.compile(rb"(?<![\w$])%b\Z" % re.escape(written))
    wanted = structs.replace(name, is_member=True)
    found = []
    for file in checked(fetched(view.files[path] for path in sorted(view.calling[name.words[-1]]))):
        for call in syntax_of(file).calls_named(name.words[-1]):
            is_written = before.search(file.content.source, max(call.span[1] - len(written) - 1, 0), call.span[1])
            outside = libraries.at(file, call.span) if is_written or is_imported or name.path else None
            if outside and (is_written or _is_called(outside, wanted)):
                found.append(outside)
    return _distinct(found)


def _is_called(outside: Outside, name: OutsideName) -> bool:
    is_like = outside.name is not None and name.is_like(outside.name)
    return is_like or parsed(outside.written) == OutsideName(name.module, name.path)


def in_packages(libraries: OutsideCode, name: OutsideName) -> list[Outside]:
    """What the name is in a package that is installed or locked, whether or not any file imports it."""
    found = []
    for kin, ecosystem in ecosystems().items():
        manifests = (path for each in ecosystem.manifests for path in libraries.own.project.ending(each))
        for importer in ("_", *manifests):
            outside = _by_module(libraries, kin, name, importer)
            if is_known(libraries, outside):
                found.append(outside)
    return _distinct([each for each in found if each.symbols] or found)


def _distinct(found: list[Outside]) -> list[Outside]:
    """Where a language has a definition of it, a mere name adds nothing."""
    defined = {each.kin for each in found if each.symbols}
    kept: dict[object, Outside] = {}
    for each in (each for each in found if each.symbols or each.kin not in defined):
        kept.setdefault((each.kin, each.symbols or (each.name and each.name.words)), each)
    return list(kept.values())


def is_known(libraries: OutsideCode, outside: Outside) -> bool:
    """Whether its package is installed, or is one that the repository asks for."""
    return bool(outside.symbols or module_file(libraries, outside) or libraries.locked(outside))


def module_file(libraries: OutsideCode, outside: Outside, whole: bool = False) -> File | None:
    """The installed file of the module that the name starts with, or with `whole` of the one that it is."""

    def find(name: OutsideName, wide: WideResolver) -> File | None:
        module, rest = module_named(wide, name, outside.importer)
        paths = sorted(module.paths) if isinstance(module, Module) else [each.path for each in symbols_of(module)]
        return None if whole and rest else next(iter(wide.installed.files(paths)), None)

    return libraries.with_packages(outside.kin, partial(find, outside.name)) if outside.name else None


def _by_module(libraries: OutsideCode, kin: str, name: OutsideName, importer: str) -> Outside:
    name = OutsideName(name.module, ()) if name.path == (DEFAULT,) else name

    def defined(wide: WideResolver) -> Outside | None:
        return defined_by(wide, value_named(wide, name, importer), importer, name)

    return libraries.with_packages(kin, defined) or Outside(kin, importer, _split(libraries, kin, name, importer))


def _split(libraries: OutsideCode, kin: str, name: OutsideName, importer: str) -> OutsideName:
    """Finds where the module ends in `a.b.c`, which no rule tells where a package's own name may hold a dot."""
    ecosystem, words = ecosystems().get(kin), name.words
    if name.path or not ecosystem or ecosystem.reached_by != "import":
        return name
    for end in range(len(words), 0, -1):
        module = ".".join(words[:end])
        if ecosystem.is_standard(module) or libraries.locked_as(kin, module, importer):
            return OutsideName(module, words[end:])
    return name


def _through_import(file: File, index: int, path: list[str], resolver: Resolver) -> Value:
    return member_at(resolver, resolver.modules.imported(file, index, Want.VALUE), path)


def _code_naming(libraries: OutsideCode, word: str) -> Iterator[File]:
    return checked(fetched(each for each in libraries.view.naming(word) if language_in(each).is_code))
