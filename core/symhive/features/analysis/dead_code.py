"""Definitions that nothing uses. Agents delete what this lists, so every doubt keeps a symbol alive."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from symhive.features.analysis.analysis import Steps, code_files
from symhive.features.analysis.unnamed_use import has_special_name, is_used_unnamed
from symhive.model.shard import TYPE_KINDS
from symhive.resolve.accounting import whole_words
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Leftover, Reference
from symhive.snapshot.origin import is_generated
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_FILES_NAMING = 4  # past this, some namesake's use is too likely to be unresolved
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_PLAIN_NAME = re.compile(r"#?([A-Za-z_]\w*)[?!]?", re.ASCII)
# Names that code puts together: `"visit_" + kind`, `f"{name}_handler"`, `startswith("do_")`, `sys_##name`.
_PREFIX = re.compile(rb"""["'`:]\.?([A-Za-z_]\w+)(?:%s|[$#]?\{|\$\w|(?<=_)["']|["'`]\s*(?:\+|\.[\s.$]))""")
_SUFFIX = re.compile(rb"""(?:%s|\}|[+.] ?["'])([A-Z_]\w+)["'`]""")
_SHELL_PREFIX = re.compile(rb"\b(\w+_)\$")  # needs no quotes
_SEARCHED_MODULE = re.compile(rb"""(?:getattr|getmembers|dir|vars)\((?:\w+\.)*(\w+)(?:\)|,(?!\s*["']\w+["']\s*[,)]))""")
_PASTED = re.compile(rb"(\w*) ?## ?(\w*)")
_MANIFESTS = re.compile(r"(?:^|/)(?:setup\.py|pyproject\.toml|[^/]+\.(?:gemspec|rockspec)|Makefile\.PL|dist\.ini)$")
_PUBLISHES = re.compile(rb"\[build-system\]|setup\(|Gem::|rockspec|package =|WriteMakefile|^name ", re.MULTILINE)


class Unused(NamedTuple):
    symbol: Symbol
    is_exported: bool  # code outside this repository may use it
    is_private: bool


def unused_in(view: View) -> Steps[list[Unused]]:
    candidates: dict[str, list[Symbol]] = defaultdict(list)
    for file in code_files(view):
        if not is_generated(file):
            for symbol in file.symbols():
                if word := _word_of(symbol):
                    candidates[word].append(symbol)
        yield
    naming, computed = yield from _mentions(view, candidates.keys())
    graph, found, is_library = view.derived(Graph), [], _is_library(view)
    for word, symbols in candidates.items():
        if len(naming[word]) <= MAX_FILES_NAMING:
            for symbol in symbols:
                if computed.reach(symbol, word):
                    continue
                if _is_never_named(graph, symbol, word, naming[word]) and not is_used_unnamed(graph, symbol):
                    found.append(_unused(symbol, is_library))
            yield
    dead = {each.symbol for each in found}
    kept = [each for each in found if each.symbol.parent not in dead]
    return sorted(kept, key=lambda each: (not each.is_private, each.symbol.path, each.symbol.index))


def _word_of(symbol: Symbol) -> str | None:
    definition = symbol.definition
    if definition.kind not in ("function", "method") and definition.kind not in TYPE_KINDS:
        return None
    plain = _PLAIN_NAME.fullmatch(definition.name)
    is_bound_up = {"constructor", "declaration", "partial", "companion"}.intersection(definition.tags)
    return None if not plain or is_bound_up or has_special_name(symbol, plain[1]) else plain[1]


class _Computed(NamedTuple):
    """The names that code may put together, or look up without knowing them."""

    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]
    modules: frozenset[str]

    def reach(self, symbol: Symbol, word: str) -> bool:
        module = PurePosixPath(symbol.path.removesuffix("/__init__.py")).stem
        is_searched = symbol.parent is None and module in self.modules
        return is_searched or word.startswith(self.prefixes) or word.endswith(self.suffixes)


def _mentions(view: View, wanted: Iterable[str]) -> Steps[tuple[dict[str, list[File]], _Computed]]:
    """The files of any kind that hold each word, since templates and settings name code too."""
    encoded = {word.encode() for word in wanted}
    naming: dict[str, list[File]] = defaultdict(list)
    prefixes: set[bytes] = set()
    suffixes: set[bytes] = set()
    modules: set[bytes] = set()
    for file in list(view.files.values()):
        source = file.content.source
        for word in encoded.intersection(source.translate(_ONLY_WORDS).split()):
            naming[word.decode()].append(file)
        if language_in(file).is_code:
            prefixes.update(_PREFIX.findall(source))
            suffixes.update(_SUFFIX.findall(source))
        if language_in(file).name == "python":
            modules.update(_SEARCHED_MODULE.findall(source))
        if language_in(file).name == "bash":
            prefixes.update(_SHELL_PREFIX.findall(source))
        if language_in(file).importing.includes_files and b"##" in source:
            pasted = _PASTED.findall(source)
            prefixes.update(before for before, _ in pasted)
            suffixes.update(after for _, after in pasted)
        yield
    starts, ends = (tuple(each.decode() for each in found if len(each) > 1) for found in (prefixes, suffixes))
    return naming, _Computed(starts, ends, frozenset(each.decode() for each in modules))


def _is_never_named(graph: Graph, symbol: Symbol, word: str, files: list[File]) -> bool:
    """Outside itself, its name stands only where it is certain to mean a namesake."""
    has_namesakes = len(graph.view.defining[symbol.name]) > 1 and symbol.kind != "method"
    has_namesakes &= len(symbol.file.named(symbol.name)) == 1  # one beside it may be its companion or an overload
    if len(files) > 1 and not has_namesakes:
        return False
    definition = symbol.definition
    places: Iterable[tuple[File, int]]
    if has_namesakes:
        account = graph.account(symbol)
        uses: list[Reference | Leftover] = [*account.references, *account.leftovers]
        places = ((each.file, each.start) for each in uses)
    else:
        places = ((symbol.file, start) for start in whole_words(symbol.file.content.source, word))
    own = (range(definition.start, definition.end), range(definition.doc_start, definition.doc_end))
    return all(file is symbol.file and any(start in span for span in own) for file, start in places)


def _is_library(view: View) -> bool:
    manifests = (file for path, file in view.files.items() if path.count("/") < 2 and _MANIFESTS.search(path))
    return any(_PUBLISHES.search(file.content.source) for file in manifests)


def _unused(symbol: Symbol, is_library: bool) -> Unused:
    language = language_in(symbol.file)
    chain = [symbol]
    while (parent := chain[-1].parent) is not None and parent.kind != "module":
        chain.append(parent)
    is_local = any(each.kind in ("function", "method") for each in chain[1:])
    is_private = is_local or any(language.visibility(each) in ("private", "package") for each in chain)
    marks_exports = language.typing.is_typed or language.importing.marks_exports
    return Unused(symbol, not is_private and (marks_exports or is_library), is_private)
