"""How a repository's code is usually written: each habit is counted, and the commonest is reported."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median_low

from msgspec import Struct

from symhive.features.analysis.imports import imports_of
from symhive.features.analysis.scan import PerFile, code_files, kept_with_view
from symhive.resolve.files import header_of, language_in
from symhive.snapshot.origin import is_generated, is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_FILES = 400  # of one language; past this, an evenly spread sample is read
MIN_CASES = 2
_STYLES = {
    "UPPER_SNAKE": r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]{4,}",
    "snake_case": r"[a-z][a-z\d]*(?:_[a-z\d]+)+",
    "camelCase": r"[a-z][a-z\d]*(?:[A-Z][a-z\d]*)+",
    "PascalCase": r"[A-Z]\w*[a-z][^_]*",
    "kebab-case": r"[a-z][a-z\d]*(?:-[a-z\d]+)+",
}
_GROUPS = {"function": "function", "method": "function", "class": "type", "interface": "type", "enum": "type"}
_GROUPS |= {"type": "type", "constant": "constant", "field": "field"}
_INDENT = re.compile(rb"[{:]\r?\n(\t| +)\S")
_FAILURE = re.compile(rb"\b(?:raise|throw new|throw) ([A-Z]\w+)|\b(fmt\.Errorf|errors\.New|Err|panic|bail!|die)\(")
_TEST_NAME = re.compile(r"^test_|[._-](?:test|spec)s?\.|(?:Tests?|Spec)\.")


class Convention(Struct):
    language: str
    topic: str
    usual: str
    share: float  # of the cases counted
    cases: int
    others: list[str]


def style_of(name: str) -> str:
    """Empty for a name, such as one lower-case word, that fits several styles."""
    bare = name.strip("_#$@?!")
    return next((style for style, pattern in _STYLES.items() if re.fullmatch(pattern, bare)), "")


class _Habits(Struct, array_like=True):
    counts: dict[str, dict[str, int]] = {}  # by topic, how often each value was seen
    function_lengths: list[int] = []
    is_generated: bool = False


def _read_habits(file: File) -> _Habits:
    if is_generated(file):
        return _Habits(is_generated=True)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for topic, value in _observations(file):
        counts[topic][value] += bool(value)
    functions = (each for each in file.content.definitions if _GROUPS.get(each.kind) == "function")
    return _Habits(dict(counts), [each.end_line - each.line + 1 for each in functions])


_habits = PerFile(_read_habits, _Habits)


@kept_with_view
def conventions_in(view: View, language: str, file_pattern: str) -> list[Convention]:
    by_language: dict[str, list[File]] = defaultdict(list)
    for file in code_files(view, language, file_pattern):
        by_language[file.content.language].append(file)
    found = []
    for name, files in sorted(by_language.items(), key=lambda pair: -len(pair[1])):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        lengths: list[int] = []
        sample = files[:: len(files) // MAX_FILES + 1]
        written_here = {file: habits for file, habits in _habits.of(sample) if not habits.is_generated}
        for habits in written_here.values():
            lengths += habits.function_lengths
            for topic, values in habits.counts.items():
                counts[topic].update(values)
        for file, imports in imports_of(view, list(written_here)):
            counts["test imports" if is_test_path(file.path) else "outside imports"].update(imports.packages)
        found += [_summed(name, topic, +seen) for topic, seen in sorted(counts.items()) if seen.total() >= MIN_CASES]
        if lengths:
            found.append(Convention(name, "median function", f"{median_low(lengths)} lines", 1, len(lengths), []))
    return found


def _summed(language: str, topic: str, seen: Counter[str]) -> Convention:
    (usual, count), *others = sorted(seen.items(), key=lambda pair: (-pair[1], pair[0]))[:6]
    return Convention(
        language, topic, usual, round(count / seen.total(), 2), seen.total(), [name for name, _ in others]
    )


def _observations(file: File) -> Iterator[tuple[str, str]]:
    """Pairs of a topic and a value. An empty value says nothing, and is not counted."""
    source, name = file.content.source, file.path.rpartition("/")[2]
    if is_test_path(file.path):
        mark = _TEST_NAME.search(name)
        yield "test file names", (f"{mark[0]}*" if mark.start() == 0 else f"*{mark[0]}*") if mark else ""
        yield (
            "test location",
            "beside the source" if not is_test_path(file.path.rpartition("/")[0] + "/") else "own folder",
        )
        return
    yield "file names", style_of(name.partition(".")[0])
    if indent := _INDENT.search(source):
        yield "indentation", "tabs" if indent[1] == b"\t" else f"{len(indent[1])} spaces"
    yield "line ends", "CRLF" if b"\r\n" in source[:2000] else "LF"
    yield from (("errors", (b"".join(each)).decode()) for each in _FAILURE.findall(source))
    for symbol in file.symbols():
        yield from _of_symbol(symbol)


def _of_symbol(symbol: Symbol) -> Iterator[tuple[str, str]]:
    definition, language = symbol.definition, language_in(symbol.file)
    group = _GROUPS.get(definition.kind)
    if group is None or "constructor" in definition.tags:
        return
    yield f"{group} names", style_of(definition.name)
    if decorator := re.match(r"\W*[\w.]+", symbol.decorators):
        yield "decorators", decorator[0]
    if group in ("function", "type") and language.visibility(symbol) == "public":
        yield (f"public {group}s", "documented" if definition.doc_end > definition.doc_start else "undocumented")
    if group == "function":
        yield "function style", "async" if "async" in symbol.modifiers else "synchronous"
        if language.customs.optional_return_types:
            yield "return types", "annotated" if header_of(symbol).type else "not annotated"
