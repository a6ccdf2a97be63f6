"""What one name means at the place where it is written, for a reader who points at it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from symhive.base.errors import NotFoundError
from symhive.model.facts import Span
from symhive.model.parsed.reading import is_name_byte, receiver_end
from symhive.resolve.files import language_in, scopes_of, syntax_of
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.resolve.values import Module, Want
from symhive.snapshot.symbol import File, Symbol

# definition  it is the name in a symbol's own definition
# certain     it is proven to mean its targets
# likely      its targets are a guess
# local       it is a variable or a parameter, which has no symbol
# module      it names files
# outside     it seems to be built in or a library's
# text        it is in a comment, a string, or a file that is not code
# unknown     nothing could be told
Verdict = Literal["definition", "certain", "likely", "local", "module", "outside", "text", "unknown"]


class Meaning(NamedTuple):
    name: str
    verdict: Verdict
    targets: Sequence[Symbol] = ()
    paths: Sequence[str] = ()  # of a module
    bound_on: int = 0  # the line that first gives a local variable its value


def meaning_of(graph: Graph, file: File, line: int, word: str, earlier: int = 0) -> Meaning:
    """`earlier` is how often the line holds `word` before the place that is meant.

    A column would say the same, but would silently mean another name once the file has changed.
    """
    written = word.encode(errors="replace")
    parts = file.content.lines(line, line).split(written)
    if len(parts) <= earlier + 1:
        raise NotFoundError(f"Line {line} of {file.path} no longer holds {word!r}. Reload the page.")
    start = file.content.line_starts[line - 1] + len(written.join(parts[: earlier + 1]))
    if not (language_in(file).is_code and file.content.shard.syntax):  # it has an outline at most
        defined = [each for each in file.symbols() if _is_named_at(each, start)]
        return Meaning(defined[0].name, "definition", defined) if defined else Meaning(word, "text")
    span = _whole_name(file, start, start + len(written))
    name = syntax_of(file).text(span)
    found = next((each for each in graph.meanings.places_named(file, name) if each.start == span[0]), None)
    if found and found.targets:
        return _bound(found)
    if found and found.usage == "text":
        return Meaning(name, "text")
    if paths := _module_at(graph, file, span):
        return Meaning(name, "module", paths=paths)
    if not found and (bound_on := _first_binding(file, name, span[0])):
        return Meaning(name, "local", bound_on=bound_on)
    return Meaning(name, "outside" if found and found.doubt == "outside" else "unknown")


def _is_named_at(symbol: Symbol, offset: int) -> bool:
    return 0 <= offset - symbol.definition.name_start < len(symbol.name.encode())


def _whole_name(file: File, start: int, end: int) -> Span:
    """A name may have marks that a word lacks, as `@total` and `valid?` do."""
    syntax = syntax_of(file)
    if function := syntax.function_names.covering(end - 1):
        return function
    sigils = syntax.language.notation.sigils
    while is_name_byte(syntax, start - 1) and syntax.source[start - 1] not in sigils:
        start -= 1
    return start + (syntax.source[start] in sigils and end - start > 1), end


def _bound(found: Reference) -> Meaning:
    # A call of a class also reaches its constructor, but the name is the class's.
    targets = [each for each in found.targets if each.name == found.name] or found.targets
    if found.usage == "definition":
        return Meaning(found.name, "definition", targets)
    is_certain = all(found.towards(each).confidence == "high" for each in targets)
    return Meaning(found.name, "certain" if is_certain else "likely", targets)


def _module_at(graph: Graph, file: File, span: Span) -> list[str]:
    if isinstance(value := graph.meanings.denoted(file, span, Want.VALUE), Module):
        return sorted(value.paths)
    name = syntax_of(file).text(span)
    around = (each for each in graph.imports_of(file) if each.statement.start <= span[0] < each.statement.end)
    # In `from shop.cart import total`, only the last part of the module's name means the file.
    named = (each for each in around if each.statement.module.rstrip("\"'").endswith(name))
    return sorted({path for each in named for path in each.paths})


def _first_binding(file: File, name: str, start: int) -> int:
    starts_a_path = file.content.source.startswith(b"::", start + len(name.encode()))
    if starts_a_path or receiver_end(syntax_of(file), start) is not None:
        return 0
    scopes = scopes_of(file)
    declared = scopes.declared(name)
    nearest = next((declared[scope] for scope in scopes.at(start).outwards() if scope in declared), None)
    return file.content.line_at(nearest.bindings[0].at) if nearest and nearest.bindings else 0
