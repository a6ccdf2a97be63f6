"""The import aliases that a bundler's configuration declares.

That configuration is a program. Only its plain forms are read: an `alias` object, or a list of `find` and
`replacement`, whose paths are put together from strings.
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
        for block in _ALIASES.finditer(code):
            tokens = (each[0] for each in _TOKEN.finditer(code, block.end() + 1))
            found += [_alias(name, written, folder_of(path)) for name, written in _entries(tokens)]
    return found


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
