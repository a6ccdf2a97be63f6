"""Groups of definitions that follow one template."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from symhive.features.analysis.analysis import Steps, code_files
from symhive.features.search.filters import Filters
from symhive.model.shard import TYPE_KINDS
from symhive.resolve.files import header_of, syntax_of
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PARAMETER_NOISE = re.compile(r"\b(?:self|cls)\b,? ?|\s*=[^,]*")
_PLAIN_DECORATORS = re.compile(r"property|staticmethod|classmethod|Override|inline|setter")


class DesignPattern(NamedTuple):
    template: str
    members: list[Symbol]


def patterns_in(view: View, kind: str, language: str, file_pattern: str) -> Steps[list[DesignPattern]]:
    scope = Filters.of(view, kind)
    groups: dict[str, list[Symbol]] = defaultdict(list)
    for file in code_files(view, language, file_pattern):
        if file_pattern or not (is_test_path(file.path) or is_generated(file)):
            for symbol in file.symbols():
                for template in templates_of(symbol) if scope.has_kind(symbol.kind) else ():
                    groups[template].append(symbol)
        yield
    # Where templates cover the same definitions, the one that says most stands for them.
    distinct = {tuple(members): template for template, members in sorted(groups.items(), key=lambda pair: len(pair[0]))}
    found = [DesignPattern(template, list(members)) for members, template in distinct.items() if len(members) > 1]
    return sorted(found, key=lambda each: (-len(each.members), each.template))


def name_words(name: str) -> list[str]:
    return _WORD.findall(name)


def templates_of(symbol: Symbol) -> Iterator[str]:
    definition = symbol.definition
    if definition.kind not in ("function", "method", *TYPE_KINDS) or "constructor" in definition.tags:
        return
    syntax, kind, words = syntax_of(symbol.file), definition.kind, name_words(definition.name)
    decorator = re.match(r"\W*[\w.:]+", symbol.decorators)
    if decorator and not _PLAIN_DECORATORS.search(decorator[0]):
        yield f"{kind} with {decorator[0]}"
    if kind in TYPE_KINDS:
        bases = syntax.within("base", (definition.start, definition.body_start))
        extends = f" extending {syntax.text(bases[0].span)}" if bases else ""
        if extends:
            yield f"{kind}{extends}"
        if len(words) > 1:
            yield f"{kind} *{words[-1]}{extends}"
        return
    listed = header_of(symbol).arguments
    parameters = (
        _PARAMETER_NOISE.sub("", " ".join(syntax.text(listed).strip("()").split())).strip(", ") if listed else ""
    )
    if parameters and not definition.name.startswith("__"):
        if len(words) > 1:
            yield f"{kind} {definition.name[: definition.name.index(words[1], len(words[0]))]}*({parameters})"
            yield f"{kind} *{definition.name[definition.name.rindex(words[-1]) :]}({parameters})"
        yield f"{kind} {definition.name}({parameters})"
