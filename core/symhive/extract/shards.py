"""Builds a file's shard. This runs a grammar, so only a worker's parser child may call it."""

from collections.abc import Sequence
from itertools import accumulate

import msgspec

from symhive.base.text import decode
from symhive.extract.formats import outline_only
from symhive.extract.grammar import grammar_of
from symhive.extract.imports import imports_of
from symhive.extract.matches import Group, Matches
from symhive.extract.outline import definitions_in
from symhive.extract.problems import worded
from symhive.extract.routes.outline import with_routes
from symhive.model.facts import GLOBAL, Facts, Import, Span, Table
from symhive.model.identifiers import compact, container_paths, words_in
from symhive.model.language import Language, Preload
from symhive.model.registry import LANGUAGES
from symhive.model.shard import Definition, Shard, Summary, pack

MINIFIED_BYTES = 10_000
MINIFIED_LINE_LENGTH = 1_000
# These forms are only used to build the outline and the imports, so they are not stored.
_UNSTORED_FORMS = frozenset({"wrapper", "decorator", "docstring", "tag", "import", "package", "misread"})


def preload(moment: Preload) -> None:
    for name, language in LANGUAGES.items():
        if language.parsing.preload == moment:
            grammar_of(name)


def extract(source: bytes, language: str) -> Shard:
    if len(source) > max(MINIFIED_BYTES, MINIFIED_LINE_LENGTH * (source.count(b"\n") + 1)):
        return Shard(problem="Minified, so it has no outline; search_text still covers it.")
    if not LANGUAGES[language].is_code:
        return outline_only(source, LANGUAGES[language])
    grammar = grammar_of(language)
    matches, problems, is_contained = grammar.read(source)
    imports = imports_of(matches, source, grammar.language)
    bound = {each.alias_start for each in imports if each.module}
    definitions = definitions_in(matches, source, grammar.language, bound)
    package = ".".join(compact(decode(matches.written(source, span))) for span in matches.spans("package"))
    tables = [
        _table(each) for form, groups in matches.by_form.items() if form not in _UNSTORED_FORMS for each in groups
    ]
    facts = Facts(tables, imports, package)
    added_to = _added_to(matches, source, definitions)
    inherited = {word for base in _texts(matches, "base", source) for word in words_in(base)}
    summary = Summary(
        defined=[each.name for each in definitions],
        called=_texts(matches, "call", source),
        imported=_imported(imports),
        extended=sorted(added_to | inherited),
        namespaces=_namespaces(grammar.language, package, definitions),
        problems=problems,
        kinds=sorted({each.kind for each in definitions}),
        only_inherited=sorted(inherited - added_to),
    )
    shard = Shard(len(definitions), worded(problems, is_contained), pack(summary), pack(definitions), pack(facts))
    return with_routes(shard, summary, source, language)


def _table(group: Group) -> Table:
    pattern, matches, spans = group
    columns: dict[str, Sequence[Span | None]] = {"span": spans}
    for role in pattern.roles:
        columns[role] = [captures[role][0].byte_range if role in captures else None for captures in matches]
    return Table(pattern.form, pattern.settings, msgspec.Raw(msgspec.msgpack.encode(columns)))


def _texts(matches: Matches, form: str, source: bytes) -> list[str]:
    return sorted(map(decode, {source[start:end] for start, end in matches.spans(form)}))


def _imported(imports: list[Import]) -> list[str]:
    renamed = {each.name for each in imports if each.name and each.alias not in (each.name, "*")}
    return sorted(renamed | {GLOBAL for each in imports if GLOBAL in each.tags})


def _added_to(matches: Matches, source: bytes, definitions: list[Definition]) -> set[str]:
    """The names of the types that get members or bases from outside their own definitions."""
    names = {each.owner for each in definitions}
    for _, _, captures in matches.of("extension"):
        start, end = captures["owner"][0].byte_range
        names.update(words_in(decode(source[start:end])))
    return names - {""}


def _namespaces(language: Language, package: str, definitions: list[Definition]) -> list[str]:
    if not language.global_names:
        return []
    paths = {*container_paths(package, definitions).values()}
    return sorted({prefix for path in paths for prefix in accumulate(path, "{}.{}".format)})
