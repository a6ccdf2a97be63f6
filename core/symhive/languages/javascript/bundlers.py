"""The import aliases that a bundler's configuration declares.

That configuration is a program. Only its plain forms are read: an `alias` object, a list of `find` and
`replacement`, or aliases that are set one by one, whose paths are put together from strings and constants.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symhive.resolve.project import Project, folder_of, join

_CONFIG = re.compile(
    r"(?:^|[/.])(?:vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|vue|craco|astro|next|babel)"
    r"\.[.\w]+\.[cm]?[jt]s$"
)
_STRING = r"""'[^'\n]*'|"[^"\n]*"|`[^`]*`"""
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*[\s\S]*?\*/")
_TOKEN = re.compile(rf"{_STRING}|[\w$.]+|\S")
_ALIASES = re.compile(r"""\balias["']?\s*[:=]\s*(?=[{\[])""")
# `alias["@"] = ...`, `alias.ui = ...`, and webpack-chain's `alias.set("@", ...).set(...)`.
_ASSIGNED = re.compile(rf"\balias(?:\[({_STRING})\]|\.([\w$]+))\s*=(?!=)([^;\n]+)")
_CHAIN = re.compile(r"\balias\s*(?=\.set\()")
_CONSTANT = re.compile(r"^const (?!__dirname)([\w$]+) = ([^;\n]+)", re.MULTILINE)
_KIT_LIBRARY = re.compile(rf"\bfiles\s*:\s*\{{[^{{}}]*\blib\s*:\s*({_STRING})")
# What may stand around the strings of a path that starts in the configuration's own folder.
_FROM_HERE = re.compile(
    r"[(),+]|new|URL|fileURLToPath|__dirname|process\.cwd|import\.meta\.(?:url|dirname)|\.pathname"
    r"|(?:path\.)?(?:resolve|join)"
)


class Alias(NamedTuple):
    name: str
    target: str
    is_plain: bool  # otherwise a part of the path is computed, and the target is a guess

    def apply(self, spec: str) -> str | None:
        """Webpack ends a name in `$` where it matches only a whole import."""
        if spec == self.name.removesuffix("$"):
            return self.target
        prefix = self.name.removesuffix("*").removesuffix("/") + "/"
        return join(self.target, spec.removeprefix(prefix)) if spec.startswith(prefix) else None


def aliases_in(project: Project, folder: str) -> list[Alias]:
    """Those of the configurations in one folder, in the order in which they are tried."""
    found = []
    for path in filter(_CONFIG.search, project.files_in(folder)):
        code = _COMMENT.sub(lambda each: each[1] or "", project.text(path))
        constants = {name: _TOKEN.findall(value) for name, value in _CONSTANT.findall(code)}
        for name, written in _declared(code, path):
            spelled_out = [part for each in written for part in _path_in(constants.get(each, [])) or [each]]
            found.append(_alias(name, spelled_out, folder_of(path)))
    return found


def _declared(code: str, path: str) -> Iterator[tuple[str, list[str]]]:
    def tokens_from(start: int) -> Iterator[str]:
        return (each[0] for each in _TOKEN.finditer(code, start))

    for block in _ALIASES.finditer(code):
        yield from _entries(tokens_from(block.end() + 1))
    for each in _ASSIGNED.finditer(code):
        yield _unquoted(each[1] or each[2]), _TOKEN.findall(each[3])
    for chain in _CHAIN.finditer(code):
        tokens = tokens_from(chain.end())
        while next(tokens, "") == ".set" and next(tokens, "") == "(":
            if len(arguments := list(_items(tokens))) == 2:
                yield _unquoted(arguments[0][0]), arguments[1]
    if "svelte.config." in path and (library := _KIT_LIBRARY.search(code)):
        yield "$lib", [library[1]]


def _path_in(written: list[str]) -> list[str]:
    """The tokens, if they are a path that starts in the configuration's folder."""
    return written if all(each[0] in "'\"`" or _FROM_HERE.fullmatch(each) for each in written) else []


def _entries(tokens: Iterator[str]) -> Iterator[tuple[str, list[str]]]:
    """Each name with the tokens of its path."""
    for item in _items(tokens):
        if item[0] == "{":
            fields = dict(_entries(iter(item[1:])))
            if len(name := fields.get("find", [])) == 1 and "replacement" in fields:
                yield _unquoted(name[0]), fields["replacement"]
        elif item[1:2] == [":"]:
            yield _unquoted(item[0]), item[2:]


def _items(tokens: Iterator[str]) -> Iterator[list[str]]:
    """What stands between the commas of an object or list whose opening bracket has been read."""
    item, depth = list[str](), 0
    for token in tokens:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0 or (depth == 0 and token == ","):
            if item:
                yield item
            if depth < 0:
                return
            item = []
        else:
            item.append(token)


def _alias(name: str, written: list[str], folder: str) -> Alias:
    parts = [_unquoted(each).removeprefix("${__dirname}").strip("/*") for each in written if each[0] in "'\"`"]
    rest = [each for each in written if each[0] not in "'\"`"]
    return Alias(name, join(folder, *parts), bool(parts) and all(map(_FROM_HERE.fullmatch, rest)))


def _unquoted(token: str) -> str:
    return token.strip("'\"`")
