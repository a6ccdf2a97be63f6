"""The start of a new definition, shaped like its nearest neighbours."""

import re
import textwrap
from heapq import nlargest

from symhive.base.text import decode
from symhive.features.analysis.lookalikes import name_words
from symhive.resolve.files import language_in
from symhive.resolve.project import folder_of
from symhive.snapshot.symbol import File, Symbol, fetched

MAX_EXAMPLES = 3
_COMMENT = re.compile(r"\s*(///?|#|--|/\*\*)")
_CALL_ARGUMENTS = re.compile(r"\(.*\)", re.DOTALL)


def nearest_to(name: str, kinds: frozenset[str], files: list[File], home: str) -> list[Symbol]:
    """The definitions whose names share most words with `name`. Those in or beside the file `home` rank higher."""
    words = [each.lower() for each in name_words(name)] or [name]

    def likeness(symbol: Symbol) -> tuple[float, int]:
        theirs = [each.lower() for each in name_words(symbol.name)] or [symbol.name]
        score = 3 * (theirs[0] == words[0]) + 2 * (theirs[-1] == words[-1]) + len(set(theirs) & set(words))
        score += 4 * (symbol.path == home) + (folder_of(symbol.path) == folder_of(home))
        return score, symbol.definition.start - symbol.definition.end

    candidates = (
        each
        for file in fetched(files)
        for each in file.symbols()
        if each.kind in kinds
        and each.definition.body_start < each.definition.end
        and "constructor" not in each.definition.tags
    )
    return nlargest(MAX_EXAMPLES, candidates, key=likeness)


def scaffold_like(example: Symbol, name: str, purpose: str) -> str:
    """The example's decorators and head under the new name, with a doc where it has one and an empty body."""
    definition, content = example.definition, example.file.content
    source = content.source
    margin = re.match(rb"[ \t]*", content.lines(definition.start_line, definition.start_line))
    before = source[definition.head_start : definition.name_start]
    after = source[definition.name_start + len(definition.name.encode()) : definition.body_start]
    decorators = [
        _CALL_ARGUMENTS.sub("(...)", each) for each in re.split(r"\n\s*(?=[@#\[])", example.decorators) if each
    ]
    head = decode((margin[0] if margin else b"") + before) + name + decode(after)
    head = textwrap.dedent(head.replace("\r\n", "\n")).rstrip()
    step = _indent_step(example)
    doc = decode(source[definition.doc_start : definition.doc_end])
    purpose = " ".join(purpose.split()) or "TODO: say what it does."
    customs = language_in(example.file).customs
    if customs.indented_body and head.endswith(":"):
        body = customs.indented_body(example, purpose if doc else "")
        return "\n".join([*decorators, head, *(step + line for line in body)])
    todo = f"{step}{customs.line_comment} TODO"
    mark = _COMMENT.match(doc)
    above = [f"/** {purpose.replace('*/', '* /')} */" if mark[1] == "/**" else f"{mark[1]} {purpose}"] if mark else []
    if example.source.endswith(b"end"):
        opener = " do" if source.startswith(b"do", definition.body_start) else ""
        return "\n".join([*above, *decorators, head + opener, todo, "end"])
    closer = "};" if example.source.endswith(b";") else "}"
    return "\n".join([*above, *decorators, f"{head.rstrip(' {')} {{", todo, closer])


def _indent_step(example: Symbol) -> str:
    definition, content = example.definition, example.file.content
    lines = decode(content.lines(definition.line, definition.end_line)).split("\n")
    first, *others = (line[: len(line) - len(line.lstrip())] for line in lines if line.strip())
    return min((each[len(first) :] for each in others if len(each) > len(first)), key=len, default="    ")
