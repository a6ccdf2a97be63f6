"""The names of topics, queues and events that an expression may spell."""

import re

from symhive.extract.routes.constants import Constants
from symhive.extract.routes.written import list_items
from symhive.features.links.across_files import AcrossFiles
from symhive.features.links.messages.origins import MAX_ALIASES, declarations, is_plain_name, name_ending
from symhive.model.facts import Span
from symhive.model.parsed.reading import items, labelled, receiver_end, trimmed
from symhive.model.parsed.syntax import Syntax
from symhive.resolve.files import syntax_of
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import File

MIN_LITERAL = 3  # letters that a pattern must have, or it would meet nearly every key

_PLAIN = re.compile(rb"""(["'`])([^"'`$#{}\\*>]+)\1|:(\w+)""")
# A list or a pointer around the names, and what only changes their type.
_WRAPPED = re.compile(
    rb"""(?:[\w.]*(?:[lL]ist|[sS]et|\.of|singleton|Of|String|string|from|[Ff]reeze)\(|(?:new\s*\w*\s*\[\]|\[\]\w+)\s*\{)(.*)[)}]
    |&(.+)
    |(.+?)(?:\.(?:to_s|freeze|value|toString\(\)|to_string\(\)|into\(\)|name\(\))|\s+as\s+\w+|!)""",
    re.VERBOSE | re.DOTALL,
)
_SETTING = re.compile(
    r"""(?:(?i:env|environ|environmentvariable)\w*(?:\.get|\.fetch|::var)?[(\[]\s*["']|\benv\.)(\w+)["']?[)\]]?
    (?:\s*(?:,|\|\||\?[?:]|or\b)\s*["']([^"']+))?""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"""["']\\?\$\{([\w.-]+)(?::([^}]*))?\}["']""")
_HOLE = re.compile(r"[$#]\{[^}]*\}|%[sdv]|(?<=[./:])[>#+](?=$|[./])")


def literal_at(syntax: Syntax, span: Span) -> str:
    """What a plain string spells, or an empty one if the span is anything else."""
    found = _PLAIN.fullmatch(syntax.code, *span)
    return syntax.text(found.span(found.lastindex or 0)) if found else ""


def keys_at(graph: Graph, file: File, span: Span, depth: int = 0) -> list[str]:
    """A part that only the running program knows is `*`. A setting gives `$` with its name, and its default."""
    syntax = syntax_of(file)
    if literal := literal_at(syntax, span):
        return [literal]
    if depth > MAX_ALIASES:
        return []
    wrapped = _WRAPPED.fullmatch(syntax.code, *span)
    parts = items(syntax, trimmed(syntax, *wrapped.span(wrapped.lastindex or 0))) if wrapped else list_items(file, span)
    if parts:
        return [key for part in parts for key in keys_at(graph, file, part, depth + 1)]
    if setting := _setting_in(syntax.text(span)):
        return setting
    if is_plain_name(file, span):
        return _named(graph, file, span[1], depth)
    key = _HOLE.sub("*", Constants(AcrossFiles(graph)).string(file, span))
    return [key] if sum(map(str.isalnum, key)) >= MIN_LITERAL else []


def _setting_in(text: str) -> list[str]:
    found = _PLACEHOLDER.search(text) or _SETTING.search(text)
    return [f"${found[1]}", *filter(None, [found[2]])] if found else []


def _named(graph: Graph, file: File, end: int, depth: int) -> list[str]:
    """A constant's value. Where that is not known, its name may still be the same on both sides."""
    syntax, name = syntax_of(file), name_ending(file, end)
    for declared in declarations(graph, file, end):
        if declared.value:
            if keys := keys_at(graph, declared.file, declared.value, depth + 1):
                return keys
        elif setting := _setting_in(declared.text):
            return setting
    word, owner_end = (syntax.text(name), receiver_end(syntax, name[0])) if name else ("", None)
    for owner in declarations(graph, file, owner_end) if owner_end and owner_end > 0 else ():
        if value := _property(owner.file, owner.value, word):
            return keys_at(graph, owner.file, value, depth + 1)
    return [f"${word}"] if word.isupper() else []


def _property(file: File, span: Span | None, name: str) -> Span | None:
    """Of an object that is written in place."""
    syntax = syntax_of(file)
    while span and (wrapped := _WRAPPED.fullmatch(syntax.code, *span)):
        span = trimmed(syntax, *wrapped.span(wrapped.lastindex or 0))
    properties = (labelled(syntax, item) for item in (list_items(file, span) if span else ()))
    return next((value for label, value in properties if label == name), None)
