"""Definitions that nothing uses. Agents delete what this lists, so every doubt keeps a symbol alive."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from symhive.architecture.analysis import Steps, code_files
from symhive.graph.files import language_in
from symhive.graph.graph import Graph
from symhive.graph.values import Foreign, Instance
from symhive.languages.language import words
from symhive.parsing.shard import TYPE_KINDS
from symhive.routes.index import Routes
from symhive.view.origin import is_generated, is_test
from symhive.view.symbol import File, Symbol
from symhive.view.view import View

MAX_FILES_NAMING = 4  # past this, some namesake's use is too likely to be unresolved
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_PLAIN_NAME = re.compile(r"#?(?!__\w+__$|Test|Benchmark|Example|Fuzz)([A-Za-z_]\w*)[?!]?", re.ASCII)
# Names that code puts together: `"visit_" + kind`, `f"{name}_handler"`, `startswith("do_")`, `sys_##name`.
_PREFIX = re.compile(rb"""["'`:]\.?([A-Za-z_]\w+)(?:%s|[$#]?\{|(?<=_)["']|["'`]\s*[+.]\s)""")
_SUFFIX = re.compile(rb"""(?:%s|\}|[+.] ["'])([A-Z_]\w+)["'`]""")
_PASTED = re.compile(rb"(\w*) ?## ?(\w*)")
_CALLED_BY_THE_RUNTIME = words("""
    main init default constructor finalize readObject writeObject readResolve writeReplace readObjectNoData
    method_missing respond_to_missing included extended inherited prepended toString toJSON valueOf to_s to_str
    each deinit DESTROY AUTOLOAD import unimport BUILD setup Main Dispose
""")
_HARMLESS_DECORATORS = re.compile(r"@(?:staticmethod|classmethod)|#\[inline(?:\(\w+\))?\]|\s+")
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
    naming, affixes = yield from _mentions(view, candidates.keys())
    graph, found, is_library = view.derived(Graph), [], _is_library(view)
    for word, symbols in candidates.items():
        if len(naming[word]) <= MAX_FILES_NAMING and not affixes.build(word):
            for symbol in symbols:
                if _is_never_named(graph, symbol, word, naming[word]) and not _is_reached_otherwise(graph, symbol):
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
    return None if not plain or is_bound_up or plain[1] in _CALLED_BY_THE_RUNTIME else plain[1]


class _Affixes(NamedTuple):
    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]

    def build(self, word: str) -> bool:
        return word.startswith(self.prefixes) or word.endswith(self.suffixes)


def _mentions(view: View, wanted: Iterable[str]) -> Steps[tuple[dict[str, list[File]], _Affixes]]:
    """The files of any kind that hold each word, since templates and settings name code too."""
    encoded = {word.encode() for word in wanted}
    naming: dict[str, list[File]] = defaultdict(list)
    prefixes: set[bytes] = set()
    suffixes: set[bytes] = set()
    for file in list(view.files.values()):
        source = file.content.source
        for word in encoded.intersection(source.translate(_ONLY_WORDS).split()):
            naming[word.decode()].append(file)
        if language_in(file).is_code:
            prefixes.update(_PREFIX.findall(source))
            suffixes.update(_SUFFIX.findall(source))
        if language_in(file).includes_files and b"##" in source:
            pasted = _PASTED.findall(source)
            prefixes.update(before for before, _ in pasted)
            suffixes.update(after for _, after in pasted)
        yield
    starts, ends = (tuple(each.decode() for each in found if len(each) > 1) for found in (prefixes, suffixes))
    return naming, _Affixes(starts, ends)


def _is_never_named(graph: Graph, symbol: Symbol, word: str, files: list[File]) -> bool:
    """Outside itself, its name stands only where it is certain to mean a namesake."""
    definition, written = symbol.definition, re.compile(rb"(?<![\w])%b(?![\w])" % word.encode())
    has_namesakes = len(graph.view.defining[symbol.name]) > 1 and symbol.kind != "method"
    if len(files) > 1 and not has_namesakes:
        return False
    for file in files:
        for found in written.finditer(file.content.source):
            at = found.start()
            if file is symbol.file and (
                definition.start <= at < definition.end or definition.doc_start <= at < definition.doc_end
            ):
                continue
            if not has_namesakes or not language_in(file).is_code:
                return False
            meant = graph.resolver.binder.occurrence(file, found.span())
            if (
                meant is None
                or meant.confidence != "high"
                or not graph.resolver.binder.same_as(symbol).isdisjoint(meant.targets)
            ):
                return False
    return True


def _is_reached_otherwise(graph: Graph, symbol: Symbol) -> bool:
    """By a test runner, a framework, a base class that we cannot see, or whoever is handed the value."""
    if is_test(symbol) or _HARMLESS_DECORATORS.sub("", symbol.decorators) or "override" in symbol.modifiers:
        return True
    if graph.view.derived(Routes).handled_by(symbol) or _is_handed_over(symbol):
        return True
    if symbol.kind in TYPE_KINDS:
        is_nested = symbol.parent is not None and symbol.parent.kind in TYPE_KINDS  # as a `Meta` is
        has_hooks = any(each.decorators or each.name in ("main", "Main") for each in symbol.children)
        return is_nested or has_hooks or bool(graph.hierarchy.bases(Instance(symbol)))
    if symbol.kind != "method":
        return False
    container = graph.resolver.members.container_of(symbol)
    if container is None or container.kind not in TYPE_KINDS or container.kind == "interface":
        return True
    if _HARMLESS_DECORATORS.sub("", container.decorators) and not language_in(symbol.file).is_typed:
        return True
    above = graph.hierarchy.ancestry(Instance(container))
    return any(isinstance(each, Foreign) and each.name not in ("object", "ABC", "Generic") for each in above)


def _is_handed_over(symbol: Symbol) -> bool:
    """A named function expression, such as a callback, is used where it stands."""
    before = symbol.file.content.source[max(symbol.definition.start - 80, 0) : symbol.definition.start]
    return before.rstrip().endswith((b"(", b",", b"=", b"return", b"[", b"?", b"|", b"&", b"!", b"default")) or (
        before.rstrip(b" ").endswith(b":") or "hidden" in symbol.definition.tags
    )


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
    marks_exports = language.is_typed or language.object_literals
    return Unused(symbol, not is_private and (marks_exports or is_library), is_private)
