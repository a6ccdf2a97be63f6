"""Groups of definitions that follow one template."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from symhive.features.analysis.scan import PerFile, code_files, kept_with_view
from symhive.features.search.filters import Filters
from symhive.model.shard import TYPE_KINDS
from symhive.resolve.files import header_of, syntax_of
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_EXAMPLES = 3
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PARAMETER_NOISE = re.compile(r"\b(?:self|cls)\b,? ?|\s*=[^,]*")
_PLAIN_DECORATORS = re.compile(r"property|staticmethod|classmethod|Override|inline|setter")


class DesignPattern(NamedTuple):
    template: str
    size: int
    examples: list[Symbol]


class _Templates(NamedTuple):
    is_generated: bool
    definitions: list[tuple[int, str, list[str]]]  # the index, the kind and the templates of each


def _read_templates(file: File) -> _Templates:
    found = [(each.index, each.kind, list(templates_of(each))) for each in file.symbols()]
    return _Templates(is_generated(file), [(index, kind, fitting) for index, kind, fitting in found if fitting])


_templates = PerFile(_read_templates, _Templates)


@kept_with_view
def patterns_in(view: View, kind: str, language: str, file_pattern: str) -> list[DesignPattern]:
    """Tests and generated files count only where `file_pattern` asks for them."""
    scope = Filters.of(view, kind)
    files = [file for file in code_files(view, language, file_pattern) if file_pattern or not is_test_path(file.path)]
    groups: dict[str, list[Symbol]] = defaultdict(list)
    for file, in_file in _templates.of(files):
        if file_pattern or not in_file.is_generated:
            for index, its_kind, templates in in_file.definitions:
                for template in templates if scope.has_kind(its_kind) else ():
                    groups[template].append(Symbol(file, index))
    # Of several templates that cover the same definitions, the longest is kept, since it says most.
    shared = sorted((template for template, members in groups.items() if len(members) > 1), key=len)
    distinct = {tuple(groups[template]): template for template in shared}
    found = [DesignPattern(each, len(groups[each]), groups[each][:MAX_EXAMPLES]) for each in distinct.values()]
    return sorted(found, key=lambda each: (-each.size, each.template))


def name_words(name: str) -> list[str]:
    return _WORD.findall(name)


def templates_of(symbol: Symbol) -> Iterator[str]:
    """The templates that it fits, such as `class *Error extending Exception` or `method clean_*(value)`."""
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
