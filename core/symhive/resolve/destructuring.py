"""Follows a destructuring pattern, such as `(a, { b: c })` or `Some(x)`, down to one of its names."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symhive.model.facts import Fact, Span
from symhive.model.identifiers import words_in
from symhive.model.parsed.reading import items, opener_of, trimmed
from symhive.model.parsed.syntax import holds
from symhive.model.written_type import LIST, TUPLE
from symhive.resolve.files import header_of, language_in, parameters_of, syntax_of
from symhive.resolve.limits import MAX_PATTERN_DEPTH
from symhive.resolve.values import UNKNOWN, Foreign, Instance, Value, Want, either, symbols_of
from symhive.snapshot.symbol import File

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

_MARKS = re.compile(rb"(?:[&\s]|(?:ref|mut|let|var|val|const|box)\b)*")
_REST = re.compile(rb"\*\s*\w|\.\.\.")
_ALIAS = re.compile(rb"\w+\s*@\s*")
_KEY = re.compile(rb"""["']?([\w$]+)["']?\s*(?::|=>)(?!:)\s*""")


def destructure(resolver: Resolver, file: File, value: Value, fact: Fact, name_start: int) -> Value:
    syntax = syntax_of(file)
    span = fact.name or fact.span
    if language_in(file).typing.multiple_values:
        position = syntax.code.count(b",", (fact.span if fact.form == "definition" else span)[0], name_start)
        if isinstance(value, Foreign) and value.name == TUPLE:
            return resolver.libraries.item(value, position)
        return value if position == 0 or fact.type else UNKNOWN
    if span[0] == name_start and syntax.text(span).lstrip("$@%#").isidentifier():
        return value
    return _Pattern(resolver, file, name_start).follow(value, span, 0)


class _Pattern:
    def __init__(self, resolver: Resolver, file: File, name_start: int) -> None:
        self._resolver, self._file, self._name_start = resolver, file, name_start
        self._syntax = syntax_of(file)

    def follow(self, value: Value, span: Span, depth: int) -> Value:
        syntax, source = self._syntax, self._syntax.code
        if depth > MAX_PATTERN_DEPTH:
            return UNKNOWN
        span = trimmed(syntax, *span)
        if len(parts := items(syntax, span)) > 1 or source.endswith(b",", 0, span[1]):
            return self._positional(value, parts, depth)
        start, end = next((each for each in items(syntax, span, b"|") if holds(each, self._name_start)), span)
        if marks := _MARKS.match(source, start, self._name_start):
            start = marks.end()
        if start >= self._name_start:
            return value
        if alias := _ALIAS.match(source, start, end):
            return self.follow(value, (alias.end(), end), depth + 1)
        opener = opener_of(syntax, end) if source[end - 1] in b")]}" else -1
        if not start <= opener < self._name_start:
            return value if source[start : self._name_start].strip(b"*. \t\r\n") == b"" else UNKNOWN
        inner = (opener + 1, end - 1)
        if head := words_in(syntax.text((start, opener))):
            return self._constructed(value, head, opener, inner, depth)
        if source[opener] == ord("{"):
            return self._keyed(value, inner, depth)
        if source[opener] == ord("["):
            return self._positional(value, items(syntax, inner), depth)
        return self.follow(value, inner, depth + 1)

    def _positional(self, value: Value, parts: list[Span], depth: int) -> Value:
        libraries = self._resolver.libraries
        for position, part in enumerate(parts):
            if holds(part, self._name_start):
                if _REST.match(self._syntax.code, part[0]):
                    return Foreign(LIST, (libraries.fill("E", value, self._file),))
                is_counted = not any(_REST.match(self._syntax.code, each[0]) for each in parts[:position])
                item = libraries.item(value, position if is_counted else None, self._file)
                return self.follow(item, part, depth + 1)
        return UNKNOWN

    def _keyed(self, value: Value, inner: Span, depth: int) -> Value:
        syntax, resolver = self._syntax, self._resolver
        part = next((each for each in items(syntax, inner) if holds(each, self._name_start)), None)
        if part is None or _REST.match(syntax.code, part[0]):
            return UNKNOWN
        key = _KEY.match(syntax.code, *part)
        name = syntax.text(key.span(1)) if key else words_in(syntax.text((self._name_start, part[1])))[0]
        member = resolver.variables.settle(resolver.extensions.member(self._file, value, name, Want.VALUE))
        return self.follow(member, (key.end(), part[1]), depth + 1) if key else member

    def _constructed(self, value: Value, head: tuple[str, ...], opener: int, inner: Span, depth: int) -> Value:
        resolver, syntax = self._resolver, self._syntax
        variant = resolver.members.ours(value, head[0], Want.VALUE) if isinstance(value, Instance) else None
        symbols = [each for each in symbols_of(variant) if "variant" in each.definition.tags]
        symbols = symbols or symbols_of(resolver.names.path(self._file, head, opener, Want.VALUE))
        if symbols and syntax.code[opener] == ord("{"):
            return self._keyed(Instance(symbols[0]), inner, depth)
        if symbols:
            given = resolver.types.given_to(symbols[0], value)
            written = [each.type for each in parameters_of(symbols[0])] or [header_of(symbols[0]).type]
            parts = tuple(resolver.types.written(symbols[0].file, each, given) for each in written)
            payload = parts[0] if len(parts) == 1 else Foreign(TUPLE, parts)
        else:
            template = language_in(self._file).library.patterns.get(head[-1])
            payload = either(resolver.libraries.fill(template, each, self._file) for each in value.options if template)
        return self.follow(payload, inner, depth + 1)
