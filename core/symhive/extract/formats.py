"""The shard of a file that is not code: an outline, kept small enough not to drown the code's."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import partial

from symhive.base.text import decode
from symhive.extract.grammar import grammar_of
from symhive.extract.outline import MAX_NAME_LENGTH, MAX_NESTING, definitions_in
from symhive.extract.problems import syntax_problems, worded
from symhive.model.language import Language, ScannedDefinition
from symhive.model.shard import NO_PARENT, Definition, Shard, Summary, pack

MAX_BYTES_A_SYMBOL = 1000  # a file over `max_symbols` times this size counts as data, and is not parsed
_STILL_SEARCHED = "search_text still covers all of it."
_TEMPLATE = re.compile(rb"\{[{%]|<%")


def outline_only(source: bytes, language: Language) -> Shard:
    limit = language.parsing.max_symbols
    if len(source) > limit * MAX_BYTES_A_SYMBOL:
        size = f" of over {limit * MAX_BYTES_A_SYMBOL // 1000} kB" if limit else ""
        return Shard(problem=f"A {language.name} file{size} has no outline; {_STILL_SEARCHED}")
    if language.parsing.scan:
        definitions, problems = _nested(language.parsing.scan(source), source), []
    else:
        grammar = grammar_of(language.name)
        tree = grammar.parse(source)
        definitions = definitions_in(grammar.match(tree, source), source, language, set())
        problems = syntax_problems(tree.root_node, source)
    note = worded(problems)
    if problems and _TEMPLATE.search(source):
        note, problems = f"A template, so symbols near line {problems[0].line} may be missing.", []
    if (total := len(definitions)) > limit:
        definitions = _outermost(definitions, limit)
        cut = f"The outline holds {len(definitions)} of {total} symbols (the limit is {limit})"
        note = f"{note} {cut}; {_STILL_SEARCHED}".lstrip()
    summary = Summary(
        defined=[each.name for each in definitions],
        problems=problems,
        kinds=sorted({each.kind for each in definitions}),
    )
    return Shard(len(definitions), note, pack(summary), pack(definitions))


def _nested(entries: Iterable[ScannedDefinition], source: bytes) -> list[Definition]:
    lines_before = partial(bisect_left, [each.start() for each in re.finditer(b"\n", source)])
    found: list[Definition] = []
    around: list[int] = []
    for written, kind, start, name_start, body_start, end in sorted(entries, key=_outer_first):
        while around and found[around[-1]].end < end:
            around.pop()
        name = " ".join(decode(written[:MAX_NAME_LENGTH]).split())
        if name and len(around) < MAX_NESTING:
            first, line, last = (lines_before(at) + 1 for at in (start, name_start, end - 1))
            parent = around[-1] if around else NO_PARENT
            around.append(len(found))
            found.append(Definition(name, kind, start, start, name_start, body_start, end, first, line, last, parent))
    return found


def _outer_first(entry: ScannedDefinition) -> tuple[int, int]:
    return entry.start, -entry.end


def _outermost(definitions: list[Definition], limit: int) -> list[Definition]:
    """Cuts an outline down to `limit`. It keeps the first record of each list, then as many whole levels as fit."""
    depths = {NO_PARENT: 0}
    firsts: dict[tuple[int, str, str], int] = {}
    for index, each in enumerate(definitions):
        if each.parent in depths and firsts.setdefault((each.parent, each.owner, each.name), index) == index:
            depths[index] = depths[each.parent] + 1
    ranked = sorted(firsts.values(), key=depths.__getitem__)
    too_deep = max(depths[ranked[limit]], 2) if len(ranked) > limit else MAX_NESTING
    kept = sorted(index for index in ranked[:limit] if depths[index] < too_deep)
    moved = {old: new for new, old in enumerate(kept)}
    for index in kept:
        definitions[index].parent = moved.get(definitions[index].parent, NO_PARENT)
    return [definitions[index] for index in kept]
