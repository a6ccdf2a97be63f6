"""Definitions that nothing uses. Agents delete what this lists, so every doubt keeps a symbol alive.

A definition is listed only if it passes three tests, the cheapest first:

1. Its name stands nowhere else, in a file of any kind, except where it is certain to mean a namesake.
2. No code builds names that could be its name, as `"visit_" + kind` does.
3. Nothing uses it without naming it, as a framework or a test runner does. See `unnamed_use`.

The first two rest on every file having been read. If the time is up before that, nothing is listed.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct

from symhive.base.deadline import in_time, was_cut_short
from symhive.features.analysis.scan import PerFile, kept_with_view
from symhive.features.analysis.unnamed_use import UnnamedUses, has_special_name
from symhive.model.shard import TYPE_KINDS, Definition
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Leftover, Reference
from symhive.resolve.registry import all_rules
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_FILES_NAMING = 4  # with more, some use of the name is almost always unresolved, so it is not worth checking
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_AFTER_AN_ESCAPE = re.compile(rb"\\[nt](\w+)")  # in a notebook's JSON, a line of code can start there
_PLAIN_NAME = re.compile(r"#?([A-Za-z_]\w*)[?!]?", re.ASCII)
# Names that code puts together: `"visit_" + kind`, `f"{name}_handler"`, `startswith("do_")`.
_PREFIX = re.compile(rb"""["'`:]\.?([A-Za-z_]\w+)(?:%s|[$#]?\{|\$\w|(?<=_)["']|["'`]\s*(?:\+|\.[\s.$]))""")
_SUFFIX = re.compile(rb"""(?:%s|\}|[+.] ?["'])([A-Z_]\w+)["'`]""")


class Unused(NamedTuple):
    symbol: Symbol
    is_exported: bool  # code outside this repository may use it
    is_private: bool


class _Candidate(Struct, array_like=True, gc=False):
    """A definition of a sort that can be dead."""

    index: int
    name: str
    word: str  # the name without marks such as `#` and `?`
    is_top_level: bool
    is_named_in_file: bool  # outside its own body and doc
    is_distinct: bool  # the resolver can tell it from namesakes in other files


class _Survey(Struct, array_like=True):
    """All that the first two tests need to know of one file."""

    words: bytes  # each once, with spaces between
    candidates: list[_Candidate]
    prefixes: set[bytes]  # of names that it builds
    suffixes: set[bytes]
    searched_modules: set[bytes]  # in which it looks up names that it does not spell out


class _ComputedNames:
    """The names that code may put together, or look up without knowing them."""

    def __init__(self) -> None:
        self._prefixes: set[bytes] = set()
        self._suffixes: set[bytes] = set()
        self._modules: set[bytes] = set()

    def add(self, survey: _Survey) -> None:
        self._prefixes |= survey.prefixes
        self._suffixes |= survey.suffixes
        self._modules |= survey.searched_modules

    def include(self, file: File, candidate: _Candidate) -> bool:
        word, module = candidate.word.encode(), language_in(file).customs.module_name(file.path)
        if candidate.is_top_level and module.encode() in self._modules:
            return True
        # A single letter is taken for chance.
        return any(word[:size] in self._prefixes or word[-size:] in self._suffixes for size in range(2, len(word) + 1))


@kept_with_view
def unused_in(view: View) -> list[Unused]:
    """The private ones first. The members of a dead type are left out."""
    graph, is_library, found = view.derived(Graph), _is_library(view), []
    unnamed_uses, suspects = UnnamedUses(graph), _suspects(view)
    for file in fetched(suspects):
        for index, has_namesakes in in_time(suspects[file]):
            symbol = Symbol(file, index)
            if not (has_namesakes and _is_used_by_name(graph, symbol)) and not unnamed_uses.include(symbol):
                found.append(_unused(symbol, is_library))
        if was_cut_short():
            break
    dead = {each.symbol for each in found}
    kept = [each for each in found if each.symbol.parent not in dead]
    return sorted(kept, key=lambda each: (not each.is_private, each.symbol.path, each.symbol.index))


def _suspects(view: View) -> dict[File, list[tuple[int, bool]]]:
    """The definitions that the text alone does not keep alive: each one's index, and whether it has namesakes."""
    files, computed = [file for _, file in sorted(view.files.items())], _ComputedNames()
    candidates: dict[File, list[_Candidate]] = {}
    for file, survey in _surveys.of(files):
        candidates[file] = [each for each in survey.candidates if each.is_distinct or not each.is_named_in_file]
        computed.add(survey)
    if was_cut_short():
        return {}
    wanted = {each.word.encode() for in_file in candidates.values() for each in in_file}
    naming = Counter(word for _, survey in _surveys.of(files) for word in wanted.intersection(survey.words.split()))
    found = defaultdict(list)
    for file, in_file in in_time(candidates.items()):
        for each in in_file:
            count = naming[each.word.encode()]
            has_namesakes = each.is_distinct and 1 < count <= MAX_FILES_NAMING and len(view.defining[each.name]) > 1
            if (has_namesakes or (count <= 1 and not each.is_named_in_file)) and not computed.include(file, each):
                found[file].append((each.index, has_namesakes))
    return found


def _survey(file: File) -> _Survey:
    source, language = file.content.source, language_in(file)
    spaced = source.translate(_ONLY_WORDS)
    counts = Counter(spaced.split() + _AFTER_AN_ESCAPE.findall(source))
    survey = _Survey(b" ".join(counts), [], set(), set(), set())
    if not language.is_code:  # templates and settings name code too, but define none
        return survey
    survey.candidates = [] if is_generated(file) else list(_candidates(file, spaced, counts))
    survey.prefixes.update(_PREFIX.findall(source))
    survey.suffixes.update(_SUFFIX.findall(source))
    if pattern := language.customs.searched_module:
        survey.searched_modules.update(pattern.findall(source))
    for prefix, suffix in language.customs.glued_names(source):
        survey.prefixes.add(prefix)
        survey.suffixes.add(suffix)
    return survey


_surveys = PerFile(_survey, _Survey)


def _candidates(file: File, spaced: bytes, counts: Counter[bytes]) -> Iterator[_Candidate]:
    """`spaced` is the source with a space for all that is not a word, and `counts` counts its words."""
    for symbol in file.symbols():
        if word := _word_of(symbol):
            definition, written = symbol.definition, word.encode()
            own = sum(spaced[span.start : span.stop].split().count(written) for span in _own_spans(definition))
            # A namesake in the same file may be its companion or an overload.
            is_distinct = symbol.kind != "method" and len(file.content.indexes_by_name[symbol.name]) == 1
            yield _Candidate(symbol.index, symbol.name, word, definition.parent < 0, counts[written] > own, is_distinct)


def _own_spans(definition: Definition) -> list[range]:
    """The text that would be deleted with it."""
    code, doc = range(definition.start, definition.end), range(definition.doc_start, definition.doc_end)
    return [code] if doc.start in code else [code, doc]


def _word_of(symbol: Symbol) -> str | None:
    definition = symbol.definition
    if definition.kind not in ("function", "method") and definition.kind not in TYPE_KINDS:
        return None
    plain = _PLAIN_NAME.fullmatch(definition.name)
    is_bound_up = {"constructor", "declaration", "partial", "companion"}.intersection(definition.tags)
    return None if not plain or is_bound_up or has_special_name(symbol, plain[1]) else plain[1]


def _is_used_by_name(graph: Graph, symbol: Symbol) -> bool:
    """Whether any place outside it is bound to it, or may be."""
    account, own = graph.account(symbol), _own_spans(symbol.definition)
    uses: list[Reference | Leftover] = [*account.references, *account.leftovers]
    return not all(each.file is symbol.file and any(each.start in span for span in own) for each in uses)


def _is_library(view: View) -> bool:
    manifests = [each for rules in all_rules().values() for each in rules.customs.manifests]
    near_top = (file for path, file in view.files.items() if path.count("/") < 2)
    return any(
        fnmatchcase(file.path.rpartition("/")[2], name) and re.search(mark, file.content.source, re.MULTILINE)
        for file in near_top
        for name, mark in manifests
    )


def _unused(symbol: Symbol, is_library: bool) -> Unused:
    language = language_in(symbol.file)
    chain = [symbol]
    while (parent := chain[-1].parent) is not None and parent.kind != "module":
        chain.append(parent)
    is_local = any(each.kind in ("function", "method") for each in chain[1:])
    is_private = is_local or any(language.visibility(each) in ("private", "package") for each in chain)
    marks_exports = language.typing.is_typed or language.importing.marks_exports
    return Unused(symbol, not is_private and (marks_exports or is_library), is_private)
