"""How code is written here, and how to write more like it."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated

from msgspec import Meta, Struct

from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.wording import counted
from symhive.features.analysis.conventions import Convention, conventions_in
from symhive.features.analysis.lookalikes import patterns_in
from symhive.features.analysis.scaffold import nearest_to, scaffold_like
from symhive.features.analysis.scan import code_files
from symhive.features.lookup import find_symbol, relative_path
from symhive.features.search.filters import Filters
from symhive.model.registry import detect_language
from symhive.resolve.project import nearest
from symhive.runtime import llm
from symhive.runtime.answer import Answer, Detail, Listing, Page, SymbolRow
from symhive.runtime.call import Call
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View
from symhive.tools.registry import tool

MAX_FILES_COMPARED = 300
SCAFFOLD_PROMPT = (
    "Write `{name}` in the style of the examples. Reply with its code alone.\n"
    "What it does: {description}\n\nAn outline to adapt:\n{outline}\n\nExamples:\n{examples}"
)
_FENCED = re.compile(r"^```[^\n]*\n(.*?)\n```", re.DOTALL | re.MULTILINE)


class Conventions(Listing, kw_only=True):
    ROWS = "conventions"
    conventions: list[Convention]

    def render(self, detail: Detail) -> Iterator[str]:
        if not self.total:
            yield "Too little code to tell its conventions."
        for language, rows in groupby(self.conventions, lambda row: row.language):
            yield language
            for row in rows:
                share = f" {row.share:.0%}" if row.share < 1 else ""
                others = f"; also {', '.join(row.others)}" if row.others and detail > Detail.NAME else ""
                yield f" {row.topic}: {row.usual}{share}{others}"


@tool("architecture", max_results=100)
def extract_conventions(view: View, page: Page, language: str = "", file_pattern: str = "") -> Conventions:
    """Each language's naming, layout, docs, typing, errors, tests and frameworks, with how usual each is.

    Where a language has over 400 files, it counts an even sample of them.
    """
    found = conventions_in(view, language, file_pattern)
    return Conventions(conventions=page.cut(found), total=len(found))


class PatternRow(Struct):
    template: str
    size: int
    examples: list[SymbolRow]


class Patterns(Listing, kw_only=True):
    ROWS = "patterns"
    patterns: list[PatternRow]

    def render(self, detail: Detail) -> Iterator[str]:
        yield counted(self.total, "pattern")
        for row in self.patterns:
            yield f"{row.size}x {row.template}"
            yield from (f" {each.id}" for each in row.examples[: detail - 1])


@tool("architecture", max_results=20)
def detect_patterns(
    view: View,
    page: Page,
    kind: str = "",
    language: str = "",
    file_pattern: str = "",
    min_group_size: Annotated[int, Meta(ge=2)] = 3,
) -> Patterns:
    """Groups of definitions with the same base, decorator, or form of name and parameters, largest first."""
    found = patterns_in(view, kind, language, file_pattern)
    large = [each for each in found if each.size >= min_group_size]
    rows = [
        PatternRow(each.template, each.size, [SymbolRow.of(one) for one in each.examples]) for each in page.cut(large)
    ]
    return Patterns(patterns=rows, total=len(large))


class Scaffold(Answer, kw_only=True):
    scaffold: str
    examples: list[SymbolRow]  # the first is the one that it follows

    def render(self, detail: Detail) -> Iterator[str]:
        yield self.scaffold
        yield f"Follows {', '.join(row.id for row in self.examples)}"


@tool("architecture")
async def scaffold_symbol(
    call: Call,
    name: Annotated[str, Meta(pattern=r"^[\w$#-]+[?!]?$", max_length=200)],
    kind: str = "function",
    file_path: str = "",
    like: str = "",
    description: Annotated[str, Meta(max_length=10_000)] = "",
    use_model: bool = False,
) -> Scaffold:
    """The start of a new function or type, shaped like the nearest existing ones. It writes nothing.

    `file_path` is where it will go, and need not exist. `like` names the symbol to follow. With `use_model`,
    the examples are sent to the configured model, which writes the body too.
    """

    def outlined(view: View) -> tuple[Scaffold, str]:
        examples = _examples(view, name, kind, file_path, like)
        outline = scaffold_like(examples[0], name, description)
        answer = Scaffold(scaffold=outline, examples=[SymbolRow.of(each) for each in examples])
        code = "\n".join(map(llm.quoted, examples))
        return answer, SCAFFOLD_PROMPT.format(name=name, description=description, outline=outline, examples=code)

    answer, prompt = await call.read(outlined)
    if use_model:
        [text], answer.notes = await llm.written(call, [prompt])
        answer.scaffold = next(iter(_FENCED.findall(text or "")), text or answer.scaffold)
    return answer


def _examples(view: View, name: str, kind: str, file_path: str, like: str) -> list[Symbol]:
    if like:
        examples = [find_symbol(view, like)]
        if examples[0].definition.body_start == examples[0].definition.end:
            raise InvalidError(f"{examples[0].id} has no body. Pass a function or a class as `like`.")
    else:
        home = relative_path(view, file_path) if file_path else ""
        files = {file.path: file for file in code_files(view, detect_language(home, b"")) if file.content.symbols}
        near = dict.fromkeys([*(nearest([*files], home) if home else []), *files])
        compared = [files[path] for path in [*near][:MAX_FILES_COMPARED]]
        examples = nearest_to(name, Filters.of(view, kind).kinds, compared, home)
    if not examples:
        raise NotFoundError(f"There is no {kind} here to follow. Pass `like`, or another kind.")
    return examples
