"""The `kind`, `language` and `file_pattern` arguments, however an agent typed them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self, get_args

import re2
from pathspec import GitIgnoreSpec

from symhive.base.errors import InvalidError
from symhive.features.lookup import relative_path
from symhive.model.registry import languages_named
from symhive.model.shard import Kind
from symhive.snapshot.symbol import File
from symhive.snapshot.view import View

_KINDS = {kind: {kind} for kind in get_args(Kind)} | {
    "function": {"function", "method"},
    "func": {"function", "method"},
    "fn": {"function", "method"},
    "struct": {"class"},
    "trait": {"interface"},
    "protocol": {"interface"},
    "type": {"type", "class", "interface", "enum"},
    "namespace": {"module"},
    "const": {"constant"},
    "var": {"variable"},
    "property": {"field"},
}
_ALTERNATIVES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_COMMA = re.compile(r",\s*(?![^{]*\})")
_BRACKETS = re.compile(r"\[+[^][/]*\]+")
_ESCAPED_BRACKETS = re.compile(r"(?:\\\[)+[^][/\\]*(?:\\\])+")
MAX_GLOBS = 200


@dataclass(frozen=True)
class Filters:
    """A filter that is empty allows everything."""

    kinds: frozenset[str] = frozenset()
    languages: frozenset[str] = frozenset()
    paths: Callable[[str], bool] | None = None

    @classmethod
    def of(cls, view: View, kind: str = "", language: str = "", file_pattern: str = "") -> Self:
        return cls(
            frozenset(each for word in _listed(kind) for each in _kinds_named(word)),
            frozenset(each for word in _listed(language) for each in languages_named(word)),
            _matcher(tuple(_relative(view, glob) for glob in _listed(file_pattern))),
        )

    def has_file(self, file: File) -> bool:
        if self.languages and file.content.language not in self.languages:
            return False
        return self.paths is None or self.paths(file.path)

    def has_kind(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


def _listed(typed: str) -> list[str]:
    return [each for each in _COMMA.split(typed.strip()) if each]


def _kinds_named(typed: str) -> set[str]:
    word = typed.lower()
    for spelling in (word, word.removesuffix("s"), word.removesuffix("es")):
        if spelling in _KINDS:
            return _KINDS[spelling]
    raise InvalidError(f"Unknown kind {typed!r}. Use one of: {', '.join(get_args(Kind))}.")


def _relative(view: View, glob: str) -> str:
    if glob.startswith("!"):
        return f"!{_relative(view, glob[1:])}"
    path = relative_path(view, _ESCAPED_BRACKETS.sub(lambda each: each[0].replace("\\", ""), glob))
    # A real path is taken as it is written, brackets and all.
    if path in view.files and "/" in path:
        return "/" + _escaped(path)
    return _BRACKETS.sub(partial(_literal_if_named, view), path) or "*"


def _literal_if_named(view: View, brackets: re.Match[str]) -> str:
    """`[id]` is a set of letters, unless a file or a folder has it in its name."""
    written = brackets[0]
    return _escaped(written) if any(written in path for path in view.files) else written


def _escaped(text: str) -> str:
    return re.sub(r"[][*?]", r"\\\g<0>", text)


@lru_cache(maxsize=32)
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool] | None:
    if not globs:
        return None
    lines = ["*"] if all(glob.startswith("!") for glob in globs) else []
    waiting = list(reversed(globs))
    while waiting:
        glob = waiting.pop()
        if braces := _ALTERNATIVES.search(glob):
            waiting += [glob.replace(braces[0], each, 1) for each in braces[1].split(",")]
        else:
            lines.append(glob)
        if len(lines) + len(waiting) > MAX_GLOBS:
            raise InvalidError(f"file_pattern stands for more than {MAX_GLOBS} globs. Use wider ones.")
    try:
        wanted = GitIgnoreSpec.from_lines(each for each in lines if not each.startswith("!"))
        unwanted = GitIgnoreSpec.from_lines(each[1:] for each in lines if each.startswith("!"))
    except (ValueError, re2.error) as error:
        raise InvalidError(f"file_pattern: {error}. Write a glob such as src/**/*.py.") from None
    return lru_cache(maxsize=100_000)(lambda path: wanted.match_file(path) and not unwanted.match_file(path))
