"""The names of topics, queues and events that an expression may spell. They are worked out as URLs are."""

import re
from collections.abc import Iterator

from symhive.features.links.http.evaluation import Evaluator
from symhive.features.links.http.reading import entries
from symhive.features.links.http.request import HOLE
from symhive.features.links.http.things import Expression, Record, texts_in
from symhive.features.links.messages.origins import MAX_ALIASES, declarations
from symhive.model.facts import Span
from symhive.model.parsed.reading import items, trimmed
from symhive.model.parsed.syntax import Syntax
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File

MIN_LITERAL = 3  # letters; a pattern with fewer would meet nearly every key

_PLAIN = re.compile(rb"""(["'`])([^"'`$#{}\\*>+]+)\1|:(\w+)""")
# What makes a list of the names, or gives the value of an enum's member.
_WRAPPED = re.compile(
    rb"""[\w.]*(?:[lL]ist|[sS]et|\.of|singleton|Of)\((.*)\)|(?:new\s*\w*\s*\[\]|\[\]\w+)\s*\{(.*)\}|(.+)\.value""",
    re.DOTALL,
)
_PLACEHOLDER = re.compile(r"""["']\\?\$\{([\w.-]+)(?::([^}]*))?\}["']""")  # of a setting, which is injected
_WILDCARD = re.compile(rf"{HOLE.pattern}|(?<=[./:])[>#+](?=$|[./])")


def literal_at(syntax: Syntax, span: Span) -> str:
    """What a plain string spells, or an empty one if the span is anything else."""
    found = _PLAIN.fullmatch(syntax.code, *span)
    return syntax.text(found.span(found.lastindex or 0)) if found else ""


def keys_at(graph: Graph, file: File, span: Span) -> list[str]:
    """A part that only the running program knows is `*`. A setting gives `$` with its name, and its default."""
    literal = literal_at(syntax_of(file), span)
    return [literal] if literal else list(dict.fromkeys(_keys(graph, Expression(file, span), 0)))


def _keys(graph: Graph, place: Expression, depth: int) -> Iterator[str]:
    syntax, span = syntax_of(place.file), place.span
    if depth > MAX_ALIASES:
        return
    if wrapped := _WRAPPED.fullmatch(syntax.code, *span):
        for part in items(syntax, trimmed(syntax, *wrapped.span(wrapped.lastindex or 0))):
            yield from _keys(graph, place.at(part), depth + 1)
        return
    written = (syntax.text(span), *(each.text for each in declarations(graph, place.file, span[1])))
    if setting := next(filter(None, map(_PLACEHOLDER.search, written)), None):
        yield from filter(None, (f"${setting[1]}", setting[2]))
        return
    for thing in Evaluator(graph).of(place):
        if isinstance(thing, Record):
            inside = thing.brackets
            listed = (span for label, span in entries(syntax_of(inside.file), inside.span) if not label)
            yield from (key for each in listed for key in _keys(graph, inside.at(each), depth + 1))
        elif key := _key(texts_in((thing,))[0]):
            yield key


def _key(text: str) -> str:
    if unknown := HOLE.fullmatch(text):
        # Where the value of a constant or a setting is not known, its name may still be the same on both sides.
        name = unknown[1].rpartition(".")[2]
        return f"${name}" if name.isupper() else ""
    key = _WILDCARD.sub("*", text)
    return key if sum(map(str.isalpha, key)) >= MIN_LITERAL else ""
