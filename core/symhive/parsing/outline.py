"""Turns `@definition` matches into a file's definitions, nested and in order."""

from bisect import bisect_left
from operator import itemgetter
from typing import cast

from tree_sitter import Node

from symhive.languages.language import Language
from symhive.parsing.facts import Span
from symhive.parsing.grammar import Captures, Matches, Pattern
from symhive.parsing.shard import CALLABLE_KINDS, NO_PARENT, TYPE_KINDS, VALUE_KINDS, Definition, Kind
from symhive.parsing.surroundings import Surroundings
from symhive.parsing.written_type import parse_type
from symhive.text import decode

MAX_NAME_LENGTH = 200
MAX_NESTING = 64


class _Open:
    """Something that the sweep is inside of."""

    __slots__ = ("end", "is_local", "owner", "parent", "start")

    def __init__(self, start: int, end: int, parent: int, is_local: bool, owner: str = "") -> None:
        self.start, self.end, self.parent, self.is_local, self.owner = start, end, parent, is_local, owner


def definitions_in(
    matches: Matches, source: bytes, language: Language, imported: set[int]
) -> list[Definition]:
    """`imported` holds the offsets of names that imports bind, which are no definitions."""
    events: list[tuple[int, int, int, Pattern, Node, Captures]] = []
    taken = set(imported)
    for pattern, node, captures in matches.of("definition"):
        name_start = captures["name"][0].start_byte if "name" in captures else node.start_byte
        if name_start not in taken:  # the earlier pattern wins
            taken.add(name_start)
            start, end = node.byte_range
            events.append((start, -end, name_start, pattern, node, captures))
    if not events:
        return []
    for pattern, node, captures in matches.of("scope", "lambda", "extension"):
        start, end = node.byte_range
        events.append((start, -end, len(source), pattern, node, captures))
    events.sort(key=itemgetter(0, 1, 2))
    sweep = _Sweep(source, language, matches)
    for start, minus_end, name_start, pattern, node, captures in events:
        sweep.visit(start, -minus_end, name_start, pattern, node, captures)
    return sweep.found


class _Sweep:
    def __init__(self, source: bytes, language: Language, matches: Matches) -> None:
        self.found: list[Definition] = []
        self._source = source
        self._language = language
        self._surroundings = Surroundings(matches, source)
        self._tags = sorted(
            (node.start_byte, pattern.capture.removeprefix("tag.")) for pattern, node, _ in matches.of("tag")
        )
        self._stack = [_Open(0, len(source) + 1, NO_PARENT, False)]
        self._values: set[tuple[int, str]] = set()
        self._last_clause: tuple[int, str, int] | None = None

    def visit(
        self, start: int, end: int, name_start: int, pattern: Pattern, node: Node, captures: Captures
    ) -> None:
        stack = self._stack
        while stack[-1].end <= start and len(stack) > 1:
            stack.pop()
        around = stack[-1]
        if pattern.form == "extension":
            owner = "" if "anonymous" in pattern.settings else self._owner(captures)
            stack.append(_Open(start, end, around.parent, not owner, owner))
        elif pattern.form != "definition":
            if not around.is_local and not self._is_body_of(around.parent, start):
                stack.append(_Open(start, end, around.parent, True))
        elif len(stack) < MAX_NESTING:
            if (around.start, around.end) == (start, end) and len(stack) > 1:
                stack.pop()  # as in `int a, b`: siblings that share one statement
            if "open" in pattern.tags:
                self._close_open_ended(start)
            self._define(name_start, pattern, node, captures)

    def _is_body_of(self, index: int, start: int) -> bool:
        return index >= 0 and self.found[index].kind == "module" and self.found[index].body_start == start

    def _define(self, name_start: int, pattern: Pattern, node: Node, captures: Captures) -> None:
        around = self._stack[-1]
        kind = cast(Kind, pattern.capture[len("definition.") :])
        if around.is_local and kind in ("variable", "constant"):
            return
        if kind == "variable" and around.parent >= 0 and self.found[around.parent].kind in VALUE_KINDS:
            self._stack.pop()  # as in `a = b = 1`
            around = self._stack[-1]
        name, name_start = self._name(pattern, captures, name_start)
        parent = self._parent(around.parent, pattern.tags)
        if not name or parent is None:
            return
        owner = self._owner(captures, kind) if "owner" in captures else around.owner
        kind = self._kind(kind, name, parent, owner, around)
        if kind in VALUE_KINDS and not owner and (self._language.assignments_declare or kind == "field"):
            if (parent, name) in self._values:
                return
            self._values.add((parent, name))
        definition = self._measure(name, kind, name_start, node, captures)
        definition.parent, definition.owner, definition.tags = parent, owner, pattern.tags
        if self._tags:
            definition.tags += self._tags_of(definition)
        if kind == "method" and name in self._language.constructor_names:
            definition.tags += ("constructor",)
        if "clause" in pattern.tags and self._joins_last(definition, captures):
            return
        self._absorb_overloads(definition)
        self.found.append(definition)
        if "assigned" in pattern.tags and kind in VALUE_KINDS:
            return
        start, end = node.byte_range
        if "open" in pattern.tags:
            end = around.end
            self._end_before(definition, end - 1)
        self._stack.append(_Open(start, end, len(self.found) - 1, kind in CALLABLE_KINDS))

    def _name(self, pattern: Pattern, captures: Captures, start: int) -> tuple[str, int]:
        if "name" in pattern.settings:
            return pattern.settings["name"], start
        written = self._source[start : captures["name"][0].end_byte]
        bare = written.strip(b" \t\r\n\"'`")
        return decode(bare[:MAX_NAME_LENGTH]), start + written.find(bare)

    def _owner(self, captures: Captures, kind: Kind = "method") -> str:
        """A type keeps the whole path, as in `class A::B::C`."""
        start, end = captures["owner"][0].byte_range
        owner = parse_type(decode(self._source[start:end]), self._language.type_noise)
        return ".".join(owner.path) if kind in TYPE_KINDS or kind == "module" else owner.name

    def _parent(self, parent: int, tags: tuple[str, ...]) -> int | None:
        if "assigned" in tags:  # `self.x = ...` belongs to the class around the method
            while parent >= 0 and not self.found[parent].is_type:
                parent = self.found[parent].parent
            return parent if parent >= 0 else None
        if "outer" in tags and parent >= 0:
            around = self.found[parent]
            return around.parent if around.kind in TYPE_KINDS or "open" in around.tags else parent
        return parent

    def _kind(self, kind: Kind, name: str, parent: int, owner: str, around: _Open) -> Kind:
        is_member = bool(owner) or (not around.is_local and parent >= 0 and self.found[parent].is_type)
        if kind == "function" and is_member:
            return "method"
        if kind == "variable" and len(name) > 1 and name.isupper():
            return "constant"
        return "field" if kind == "variable" and is_member else kind

    def _measure(self, name: str, kind: Kind, name_start: int, node: Node, captures: Captures) -> Definition:
        source = self._source
        start, head_start, end, start_line, end_line = self._surroundings.extent(node, name_start)
        body = captures.get("body")
        body_start = min(body[0].start_byte, end) if body else end
        if not body and kind in VALUE_KINDS and (line_end := source.find(b"\n", name_start, end)) >= 0:
            body_start = line_end
        doc: Span = self._surroundings.doc(start, body_start, captures)
        if body and not source.startswith(b"{", body_start):
            body_start = self._surroundings.before_comments(body_start)
        line = start_line + source.count(b"\n", start, name_start)
        return Definition(
            name,
            kind,
            start,
            head_start,
            name_start,
            body_start,
            end,
            start_line,
            line,
            end_line,
            NO_PARENT,
            "",
            *doc,
        )

    def _joins_last(self, clause: Definition, captures: Captures) -> bool:
        """Neighbouring clauses with the same name and number of parameters are one function."""
        parameters = captures["arguments"][0].named_children if "arguments" in captures else []
        key = (clause.parent, clause.name, sum(not each.is_extra for each in parameters))
        if key != self._last_clause:
            self._last_clause = key
            return False
        if (last := self.found[-1]).name != clause.name:
            return False
        last.end, last.end_line = clause.end, clause.end_line
        self._stack.append(_Open(clause.start, clause.end, len(self.found) - 1, True))
        return True

    def _absorb_overloads(self, definition: Definition) -> None:
        """Signatures tagged `overload` are one symbol with the implementation that follows them."""
        last = self.found[-1] if self.found else None
        if (
            last
            and "overload" in last.tags
            and (last.name, last.parent) == (definition.name, definition.parent)
        ):
            self.found.pop()
            definition.start, definition.start_line = last.start, last.start_line
            if definition.doc_start == definition.doc_end:
                definition.doc_start, definition.doc_end = last.doc_start, last.doc_end

    def _close_open_ended(self, at: int) -> None:
        """A statement such as `namespace A;` holds all up to the next of its kind in the same block."""
        around = self._stack[-1]
        if around.parent >= 0 and not around.is_local and "open" in self.found[around.parent].tags:
            self._end_before(self.found[self._stack.pop().parent], at)

    def _end_before(self, definition: Definition, at: int) -> None:
        definition.end = max(len(self._source[:at].rstrip()), definition.body_start)
        definition.end_line = self._source.count(b"\n", 0, definition.end) + 1

    def _tags_of(self, definition: Definition) -> tuple[str, ...]:
        """A `@tag` capture marks the definition whose head holds it."""
        first, last = (bisect_left(self._tags, (at,)) for at in (definition.start, definition.body_start))
        return tuple(tag for _, tag in self._tags[first:last])
