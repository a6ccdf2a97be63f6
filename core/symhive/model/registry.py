"""Every `Language` that a folder here exports, and which of them a file is in."""

import hashlib
import pkgutil
import posixpath
import re
from functools import cache
from importlib import import_module, metadata

from symhive.base.errors import InvalidError
from symhive.model.language import FOLDER, PLAIN_TEXT, Language

LANGUAGES = {
    value.name: value
    for module in pkgutil.iter_modules([str(FOLDER)], "symhive.languages.")
    if module.ispkg
    for value in vars(import_module(module.name)).values()
    if isinstance(value, Language)
}
_BY_EXTENSION = {extension: each.name for each in LANGUAGES.values() for extension in each.extensions}
_BY_FILENAME = {name: each.name for each in LANGUAGES.values() for name in each.filenames}
_BY_INTERPRETER = {name: each.name for each in LANGUAGES.values() for name in each.interpreters}
_CLAIMANTS = [(each.name, each.claims) for each in LANGUAGES.values() if each.claims]
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#! *(?:\S*/)?(?:env +(?:-\S+ +|\w+=\S* +)*)?([a-z-]+)")


def detect_language(path: str, data: bytes) -> str:
    """The language's name, or empty for plain text."""
    for name, claims in _CLAIMANTS:
        if claims(path, data):
            return name
    filename = posixpath.basename(path)
    extension = filename[filename.rfind(".") :].lower() if "." in filename else ""
    if known := _BY_FILENAME.get(filename) or _BY_EXTENSION.get(extension):
        return known
    shebang = _SHEBANG.match(data, 0, 200)
    return _BY_INTERPRETER.get(shebang[1].decode(), "") if shebang else ""


def language_of(name: str) -> Language:
    return LANGUAGES.get(name, PLAIN_TEXT)


def languages_named(typed: str) -> frozenset[str]:
    """The languages that an argument such as `Python`, `py` or `C#` means. TypeScript includes TSX."""
    word = typed.strip().lower()
    named = {name for name, each in LANGUAGES.items() if word == name or word in each.aliases}
    if by_extension := _BY_EXTENSION.get("." + word.lstrip(".")):
        named = named or {by_extension}
    if not named:
        raise InvalidError(f"Unknown language {typed!r}. Use one of: {', '.join(sorted(LANGUAGES))}.")
    return frozenset(named)


@cache
def extractor_version() -> str:
    """Changes whenever a shard could, so that an upgrade parses again by itself."""
    digest = hashlib.sha256()
    for package in ("tree-sitter", "tree-sitter-language-pack"):
        digest.update(metadata.version(package).encode())
    # Routes are found with the resolver, on a view of their one file. New rules for secrets change what is stored.
    for folder in map(
        FOLDER.parent.joinpath,
        ("languages", "model", "extract", "features/links", "resolve", "snapshot", "base/privacy"),
    ):
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.scm")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:8]
