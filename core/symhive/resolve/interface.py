"""Tells whether an edit can change what names in *other* files mean.

Most saves touch only the inside of a function, and then all that was resolved in other files still holds. A file's
interface is everything that such a resolution may read: all of its text outside function bodies, and the part of each
body that inference looks at. That part is what the function returns (unless its declared type says enough), what it
defines or imports, what it assigns to fields and to outer variables, and every local that these rest on.

The invariant is one-sided. Where two versions are said to have the same interface, they have the same definitions in
the same order, and every other file resolves alike with either. Whatever is not understood here counts as a change.

Nothing is stored for this. The two versions are compared when a file changes, and only the bodies that differ are
looked into, so indexing pays nothing.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from symhive.base.errors import UnavailableError
from symhive.model.facts import ROLES, Fact, Span
from symhive.model.parsed.syntax import Syntax, call_end, holds
from symhive.model.shard import NO_PARENT, Definition
from symhive.resolve.files import is_vague_result, language_in, syntax_of
from symhive.resolve.growing import grown_names
from symhive.resolve.limits import MAX_COMPARED_FILES
from symhive.resolve.registry import rules_of
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change

_BLANK_LINES = re.compile(rb"(?:\s*\n)?")
_WORD = re.compile(rb"[\w\x80-\xff]+")
# The forms of facts, by when they matter to other files. A form that is not listed always does.
# when something that matters uses their name
_BINDINGS = ("parameter", "generic", "local", "assignment", "narrow", "definition")
_RESULTS = ("return", "yield")  # when the function declares no result type, or a vague one
_REGIONS = ("scope", "branch", "loop", "lambda", "exit")  # when they decide which binding is seen
_EXPRESSIONS = (
    "call", "typed", "either", "applied", "group", "root", "computed", "label", "shorthand", "cascade", "uncalled",
    "evaluated", "comment", "string",
)  # fmt: skip
_LISTED = frozenset((*_BINDINGS, *_RESULTS, *_REGIONS, *_EXPRESSIONS))


def keeps_interfaces(changes: Iterable[Change]) -> bool:
    """Whether no path was added or removed, and each changed file kept its interface and its definitions.

    The caller must check manifests, such as `tsconfig.json`, itself. `Project` knows which files those are.
    """
    first: dict[str, File] = {}
    last: dict[str, File] = {}
    for before, after in changes:
        if before is None or after is None:
            return False
        first.setdefault(before.path, before)
        last[after.path] = after
    try:
        return len(last) <= MAX_COMPARED_FILES and all(_has_same_interface(first[path], last[path]) for path in last)
    except UnavailableError:  # the older version has been collected
        return False


@lru_cache(maxsize=16)  # everything that is carried over a save asks this of the same files
def _has_same_interface(before: File, after: File) -> bool:
    old, new = before.content, after.content
    if old is new:
        return True
    if old.language != new.language or list(map(_shape, old.definitions)) != list(map(_shape, new.definitions)):
        return False
    if not (old.shard.syntax or new.shard.syntax):  # a document or data, of which only the outline is read
        return True
    # A syntax error can change how distant code is read.
    if old.shard.problem or new.shard.problem or language_in(after).hooks.search_bodies:
        return False
    if not language_in(after).typing.is_typed and old.derived(grown_names) != new.derived(grown_names):
        return False
    one, other = syntax_of(before), syntax_of(after)
    bodies, other_bodies = function_bodies(before), function_bodies(after)
    if bodies.keys() != other_bodies.keys() or _outside(one, bodies) != _outside(other, other_bodies):
        return False
    for index, body in bodies.items():
        if one.source[slice(*body)] != other.source[slice(*other_bodies[index])]:
            exposed = _exposed(one, index, bodies)
            if exposed is None or exposed != _exposed(other, index, other_bodies):
                return False
    return True


def _shape(definition: Definition) -> Hashable:
    return definition.name, definition.kind, definition.parent, definition.owner, definition.tags


def function_bodies(file: File) -> dict[int, Span]:
    """The bodies of the functions that stand directly in the file or in its types, by definition, in order."""
    return file.content.derived(_bodies)


def _bodies(content: Content) -> dict[int, Span]:
    syntax = content.derived(Syntax)
    # Inference reads all the words of an allocator, to see whether it may make an instance of another class.
    allocator = rules_of(content.language).library.allocator
    found: dict[int, Span] = {}
    containers, reached = {NO_PARENT}, 0
    for index, each in enumerate(syntax.definitions):
        if each.parent not in containers:
            continue
        if each.is_type or each.kind == "module":
            containers.add(index)
        elif each.kind == "function" or (each.kind == "method" and (each.owner or each.parent != NO_PARENT)):
            function = _function_of(syntax, each)
            body = function and function.body
            if body and body[0] >= reached and each.name != allocator:
                found[index], reached = body, body[1]
    return found


def _function_of(syntax: Syntax, definition: Definition) -> Fact | None:
    """The fact that has the function's body and result type. `None`: inference may read all of its value."""
    header = syntax.headers.get(definition.name_start)
    if header is None or header.value is None:
        return header
    function = syntax.expressions.get(header.value)
    if function is None or function.form != "lambda":
        return header if header.type and header.arguments else None
    if function.body is None or function.body in syntax.expressions:
        return None
    return function if syntax.source.startswith(b"{", function.body[0]) else None


def outside_of(syntax: Syntax, bodies: dict[int, Span]) -> list[Span]:
    """The text around the bodies, without the blank lines that follow each or that end the file."""
    blanks = (_BLANK_LINES.match(syntax.source, end) for _, end in bodies.values())
    starts = [0, *(each.end() for each in blanks if each)]
    ends = [*(start for start, _ in bodies.values()), len(syntax.source.rstrip())]
    return list(zip(starts, ends, strict=True))


def _outside(syntax: Syntax, bodies: dict[int, Span]) -> Hashable:
    texts = tuple(syntax.source[start:end].rstrip() for start, end in outside_of(syntax, bodies))
    return texts, syntax.package, tuple((each.module, each.name, each.alias, each.tags) for each in syntax.imports)


def _exposed(syntax: Syntax, index: int, bodies: dict[int, Span]) -> Hashable | None:
    """What inference can read of one body, in a form that does not depend on offsets. `None`: maybe all of it."""
    definition, body = syntax.definitions[index], bodies[index]
    function = _function_of(syntax, definition)
    if function is None or _is_in_expression(syntax, definition):
        return None
    lambdas = [each for each in syntax.within("lambda", body) if each is not function]
    facts = [each for form in sorted(syntax.forms - _LISTED) for each in syntax.within(form, body)]
    facts += filter(_may_be_member, syntax.within("definition", body))
    is_inferred = function.type is None or is_vague_result(syntax, function.type)
    results = [each for form in _RESULTS for each in syntax.within(form, body)] if is_inferred else []
    results = [each for each in results if not any(holds(inner.span, each.span[0] - 1) for inner in lambdas)]
    facts += [each for each in results if not _is_unknown(syntax, each.span)]
    kinds_of_results = tuple((each.form, _is_unknown(syntax, each.span)) for each in results)
    if assignments := syntax.within("assignment", body):
        outer_names = _outer_names(syntax, bodies)
        facts += [each for each in assignments if not outer_names.isdisjoint(_bound(syntax, each))]

    declarations = _declarations(syntax, index, body)
    spans = [span for each in facts for span in _read_spans(each)] + declarations
    for binding in _bindings_behind(syntax, spans, body):
        facts.append(binding)
        spans += _read_spans(binding)
    # What is bound in a lambda or in a call's arguments can get its type from the call and its receiver.
    around = [each.span for each in lambdas] + [(each.span[0], call_end(each)) for each in syntax.within("call", body)]
    spans = _merged(spans)
    if any(outer[0] <= start and end <= outer[1] and outer != (start, end) for outer in around for start, end in spans):
        return None
    if declarations or any(each.form in _BINDINGS for each in facts):
        facts += _regions_around(syntax, spans, body)
    lines = _merged(_whole_lines(syntax.source, span, body) for span in spans)
    texts = [tuple(syntax.source[start:end] for start, end in each) for each in (spans, lines)]
    return *texts, kinds_of_results, tuple(function.settings.items()), _layout(facts, spans)


def _is_unknown(syntax: Syntax, span: Span) -> bool:
    """Whether the query says that the expression has no known type, so that inference never looks inside it."""
    fact = syntax.expressions.get(span)
    return (
        fact is not None and fact.form == "typed" and not (fact.type or fact.value or fact.settings.keys() - {"prefix"})
    )


def _may_be_member(definition: Fact) -> bool:
    """Whether the definition may be a field. Queries also capture plain local variables as definitions."""
    return definition.owner is not None or "tags" in definition.settings


def _is_in_expression(syntax: Syntax, definition: Definition) -> bool:
    """Whether the function is inside an expression.

    The resolver looks back a limited way, so then its length matters.
    """
    before, at = (0, definition.start), definition.name_start
    if any(at < call_end(each) for each in syntax.within("call", before)):
        return True
    if any(holds(each.span, at) for form in ("lambda", "typed") for each in syntax.within(form, before)):
        return True
    forms = ("definition", "local", "assignment")
    return any(holds(each.value, at) for form in forms for each in syntax.within(form, before))


def _outer_names(syntax: Syntax, bodies: dict[int, Span]) -> set[bytes]:
    """The words that are declared outside the functions, where an assignment in any body may reach them."""
    names = [each.name for each in syntax.definitions if each.kind != "method"]
    words = set(_WORD.findall(" ".join([*names, *(each.alias for each in syntax.imports)]).encode()))
    edges = [0, *(edge for index, body in bodies.items() for edge in (syntax.definitions[index].start, body[1]))]
    for gap in zip(edges[::2], [*edges[1::2], len(syntax.source)], strict=True):
        for form in _BINDINGS:
            words.update(word for each in syntax.within(form, gap) for word in _bound(syntax, each))
    return words


def _declarations(syntax: Syntax, index: int, body: Span) -> list[Span]:
    """The definitions in a body, with their comments, and its imports."""
    inner = [each for at, each in enumerate(syntax.definitions) if at != index and holds(body, each.start)]
    return [
        *((each.start, each.end) for each in inner),
        *((each.doc_start, each.doc_end) for each in inner if each.doc_end),
        *((each.start, each.end) for each in syntax.imports if holds(body, each.start)),
    ]


def _bindings_behind(syntax: Syntax, spans: list[Span], body: Span) -> list[Fact]:
    """Whatever in the body binds a word of these spans, or a word of such a binding, and so on."""
    by_word: dict[bytes, list[Fact]] = {}
    for each in (each for form in _BINDINGS for each in syntax.within(form, body)):
        for word in _bound(syntax, each):
            by_word.setdefault(word, []).append(each)
    found: dict[Fact, None] = {}
    pending = list(spans)
    for span in pending:
        for each in (each for word in _WORD.findall(syntax.source, *span) for each in by_word.pop(word, ())):
            if each not in found:
                found[each] = None
                pending += _read_spans(each)
    return list(found)


def _bound(syntax: Syntax, binding: Fact) -> list[bytes]:
    return _WORD.findall(syntax.source, *(binding.name or binding.span))


def _read_spans(fact: Fact) -> list[Span]:
    """The spans of a fact that inference reads. A variable's `body` is not one: it only says where it is visible."""
    is_variable = fact.form in _BINDINGS and fact.form != "definition"
    roles = (role for role in ROLES if role != "body" or not is_variable)
    return list(filter(None, (fact.span, *(getattr(fact, role) for role in roles))))


def _regions_around(syntax: Syntax, spans: list[Span], body: Span) -> Iterator[Fact]:
    """Every exit, and each block, loop and choice that has an exit or one of the spans in it."""
    touched = [*spans, *(each.span for each in syntax.within("exit", body))]
    for each in (each for form in _REGIONS for each in syntax.within(form, body)):
        first, last = each.owner or each.span
        if any(start < max(last, each.span[1]) and min(first, each.span[0]) < end for start, end in touched):
            yield each


def _layout(facts: list[Fact], spans: list[Span]) -> Hashable:
    """The facts, with each offset replaced by its rank. That keeps what comes first and what holds what."""
    rows = [[each.span, *(getattr(each, role) for role in ROLES)] for each in facts]
    offsets = sorted({offset for row in [*rows, spans] for span in row if span for offset in span})
    rank = {offset: position for position, offset in enumerate(offsets)}
    ranked = tuple(tuple(span and (rank[span[0]], rank[span[1]]) for span in row) for row in [*rows, spans])
    return ranked, tuple((each.form, *each.settings.items()) for each in facts)


def _whole_lines(source: bytes, span: Span, body: Span) -> Span:
    """Widens the span to whole lines, since the resolver also reads the marks and keywords beside a fact."""
    start, end = source.rfind(b"\n", body[0], span[0]), source.find(b"\n", span[1], body[1])
    return max(start + 1, body[0]), body[1] if end < 0 else end


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
