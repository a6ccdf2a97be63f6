"""A repository's folders and files."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import shorten
from typing import Annotated

from msgspec import Meta, Struct

from symhive.base.errors import NotFoundError
from symhive.base.text import BOM, decode
from symhive.base.wording import counted
from symhive.features.lookup import relative_path
from symhive.model.registry import language_of
from symhive.model.shard import NO_PARENT, TYPE_KINDS
from symhive.runtime.answer import Detail, Listing, Page
from symhive.snapshot.content import Content
from symhive.snapshot.prose import prose_of
from symhive.snapshot.symbol import fetched
from symhive.snapshot.view import View
from symhive.tools.registry import tool

SUMMARY_LENGTH = 100
SUMMARY_NAMES = 4
_OPENING_REMARK = re.compile(r"""(?:#!.*\n)?\s*(r?("{3}|'{3})[\s\S]*?\2|/\*[\s\S]*?\*/|(?:(?://|# |-- ).*\n)+)""")
_BOILERPLATE = re.compile(r"copyright|licen[cs]e|-\*-|^go:|^\+build|eslint|@ts-|^<reference", re.IGNORECASE)


class TreeRow(Struct, omit_defaults=True):
    path: str  # a folder that is not opened ends in `/`
    files: int = 0  # in such a folder
    language: str = ""
    size: int = 0
    symbols: int = 0
    summary: str = ""


class Tree(Listing, kw_only=True):
    ROWS = "files"
    files: list[TreeRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "entry")
        opened: list[str] = []
        for row in self.files:
            *folders, name = row.path.rstrip("/").split("/")
            for depth, folder in enumerate(folders):
                if opened[: depth + 1] != folders[: depth + 1]:
                    yield f"{' ' * depth}{folder}/"
            opened = folders
            summary = f": {row.summary}" if row.summary and detail is Detail.SOURCE else ""
            yield " " * len(folders) + (f"{name}/ ({counted(row.files, 'file')})" if row.files else name + summary)


def summary_of(content: Content) -> str:
    """What the file's opening comment says of it, or else its main definitions."""
    if not content.language:
        return ""
    has_comments = not language_of(content.language).is_prose
    opening = has_comments and _OPENING_REMARK.match(decode(content.source[:4000].removeprefix(BOM)))
    if opening and (remark := prose_of(opening[1])) and not _BOILERPLATE.search(remark):
        sentence = re.split(r"(?<=\.)\s|\n\s*\n", remark, maxsplit=1)[0]
        return shorten(sentence, SUMMARY_LENGTH, placeholder="…")
    outermost = [each for each in content.definitions if each.parent == NO_PARENT]
    outermost.sort(key=lambda each: (each.kind not in TYPE_KINDS, each.start - each.end))
    names = list(dict.fromkeys(each.name for each in outermost))
    more = f" +{len(names) - SUMMARY_NAMES}" if len(names) > SUMMARY_NAMES else ""
    return ", ".join(names[:SUMMARY_NAMES])[:SUMMARY_LENGTH] + more


def _entries(paths: list[str], depth: int) -> Counter[str]:
    """The paths, with whatever lies deeper than `depth` counted under its folder."""
    return Counter(path if path.count("/") < depth else path.removesuffix(path.split("/", depth)[-1]) for path in paths)


def _deepest_fit(paths: list[str], depth: int, room: int) -> int:
    deepest = max((path.count("/") + 1 for path in paths), default=depth)
    if len(paths) <= room:
        return deepest
    while len(_entries(paths, depth + 1)) <= room:
        depth += 1
    return depth


def _row(view: View, path: str, files: int) -> TreeRow:
    if path.endswith("/"):
        return TreeRow(path, files)
    content = view.files[path].content
    return TreeRow(path, 0, content.language, content.size, content.symbols, summary_of(content))


@tool("explore", max_results=200)
def get_file_tree(
    view: View, page: Page, path_prefix: str = "", max_depth: Annotated[int, Meta(ge=1)] | None = None
) -> Tree:
    """List a folder's files, each with a one-line summary.

    Without `max_depth`, folders are opened as deep as `max_results` allows, and the rest are counted.
    """
    folder = relative_path(view, path_prefix)
    paths = sorted(path for path in view.files if not folder or f"{path}/".startswith(f"{folder}/"))
    if folder and not paths:
        raise NotFoundError(f"No folder {path_prefix!r} is indexed in {view.repo}. Leave out path_prefix.")
    above = folder.count("/") + bool(folder)
    depth = above + max_depth if max_depth else _deepest_fit(paths, above + 1, page.max_results)
    entries = list(_entries(paths, depth).items())
    shown = page.cut(entries)
    list(fetched(file for path, _ in shown if (file := view.files.get(path)) and file.content.language))
    rows = [_row(view, path, files) for path, files in shown]
    notes = ["Open a folder with path_prefix."] if any(row.files for row in rows) else []
    return Tree(files=rows, total=len(entries), notes=notes)
