"""Every `Language` that a folder of `languages/` exports, and which of them a file is in."""

import hashlib
import posixpath
import re
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import TypeVar

from symhive.base.errors import InvalidError
from symhive.model.language import FOLDER, PLAIN_TEXT, Language

T = TypeVar("T")


def exported(module: str, kind: type[T]) -> list[T]:
    """Imports `module` from each language's folder that has it, and returns its values of this kind."""
    folders = sorted(path.parent.name for path in FOLDER.glob(f"*/{module}.py"))
    loaded = [import_module(f"symhive.languages.{folder}.{module}") for folder in folders]
    return [value for each in loaded for value in vars(each).values() if isinstance(value, kind)]


LANGUAGES = {each.name: each for each in exported("syntax", Language)}
_BY_EXTENSION = {extension: each.name for each in LANGUAGES.values() for extension in each.recognition.extensions}
_BY_FILENAME = {name: each.name for each in LANGUAGES.values() for name in each.recognition.filenames}
_BY_INTERPRETER = {name: each.name for each in LANGUAGES.values() for name in each.recognition.interpreters}
_CLAIMANTS = [(each.name, each.recognition.claims) for each in LANGUAGES.values() if each.recognition.claims]
_IMPORT = re.compile(r"from symhive\.([\w.]+) import (\([^)]*|.*)")
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#! *(?:\S*/)?(?:env +(?:-\S+ +|\w+=\S* +)*)?([A-Za-z-]+)")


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
    named = {name for name, each in LANGUAGES.items() if word == name or word in each.recognition.aliases}
    if by_extension := _BY_EXTENSION.get("." + word.lstrip(".")):
        named = named or {by_extension}
    if not named:
        raise InvalidError(f"Unknown language {typed!r}. Use one of: {', '.join(sorted(LANGUAGES))}.")
    return frozenset(named)


@cache
def extractor_version() -> str:
    """A hash of all that decides a shard's content. When an upgrade changes it, every file is parsed again."""
    digest = hashlib.sha256()
    own_packages = [each.parsing.package for each in LANGUAGES.values() if each.parsing.package]
    for package in ("tree-sitter", "tree-sitter-language-pack", *own_packages):
        digest.update(metadata.version(package).encode())
    for path in extractor_files():
        digest.update(path.read_bytes())
    return digest.hexdigest()[:8]


def extractor_files() -> list[Path]:
    """The queries, and the code that extraction imports. The rules for secrets count, as they change what is stored.

    Imports are followed in the text, because a server must not load the grammars.
    """
    core = FOLDER.parent
    found = [*core.glob("extract/**/*.py"), *core.glob("base/privacy/*.py"), *FOLDER.glob("*/syntax.py")]
    for path in found:
        for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
            stem = core.joinpath(*module.split("."))
            # Where the module is a package, the names may be modules in it.
            inner = [stem / f"{name}.py" for name in re.findall(r"\w+", names)] if stem.is_dir() else []
            found += [each for each in (stem.with_suffix(".py"), *inner) if each not in found and each.is_file()]
    return sorted({*found, *FOLDER.rglob("*.scm")})
