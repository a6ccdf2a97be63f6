"""Turns `@definition` matches into a file's definitions, nested and in order.

The matches are sorted by position and swept once, with a stack of the definitions and blocks that are open. The top of
the stack gives each definition its parent, and says whether a variable is local and so left out. The invariant, on
which readers of an outline rely, is that a parent is listed before its children.
"""

from operator import itemgetter

from msgspec import Struct

from symhive.base.text import decode
from symhive.extract.matches import Matches, QueryPattern
from symhive.extract.surroundings import Surroundings
from symhive.model.facts import Span
from symhive.model.identifiers import compact
from symhive.model.language import Captures, Language
from symhive.model.shard import CALLABLE_KINDS, NO_PARENT, TYPE_KINDS, VALUE_KINDS, Definition, Kind
from symhive.model.written_type import parse_type

MAX_NAME_LENGTH = 200
MAX_NESTING = 64
_LOCAL_KINDS = ("variable", "constant")

# Where it starts, where it ends (negated, so that the outer sorts first), and where its name starts.
_Event = tuple[int, int, int, QueryPattern, Captures]


class _Open(Struct, gc=False):
    """A definition or block that the sweep is currently inside."""

    start: int
    end: int
    parent: int
    is_local: bool
    owner: str = ""


def definitions_in(matches: Matches, source: bytes, language: Language, imported: set[int]) -> list[Definition]:
    """`imported` holds the offsets of names that imports bind, which are no definitions."""
    named: dict[int, _Event] = {}
    for pattern, group, spans in reversed(matches.by_form.get("definition", ())):  # the earlier pattern wins
        for (start, end), captures in zip(reversed(spans), reversed(group), strict=True):
            at = captures["name"][0].start_byte if "name" in captures else start
            named[at] = (start, -end, at, pattern, captures)
    events = [event for at, event in named.items() if at not in imported]
    if not events:
        return []
    for form in ("scope", "lambda", "extension"):
        for pattern, group, spans in matches.by_form.get(form, ()):
            blocks = zip(spans, group, strict=True)
            events += [(start, -end, len(source), pattern, captures) for (start, end), captures in blocks]
    events.sort(key=itemgetter(0, 1, 2))
    return _Sweep(source, language, matches).run(events)


class _Sweep:
    def __init__(self, source: bytes, language: Language, matches: Matches) -> None:
        self._found: list[Definition] = []
        self._source, self._matches = source, matches
        self._language = language
        self._surroundings = Surroundings(matches, source)
        self._stack = [_Open(0, len(source) + 1, NO_PARENT, False)]
        self._values: set[tuple[int, str]] = set()
        self._last_clause: tuple[int, str, int] | None = None

    def run(self, events: list[_Event]) -> list[Definition]:
        stack = self._stack
        for start, minus_end, name_start, pattern, captures in events:
            while stack[-1].end <= start:
                stack.pop()
            around, end = stack[-1], -minus_end
            if pattern.form == "definition":
                if not (around.is_local and pattern.detail in _LOCAL_KINDS) and len(stack) < MAX_NESTING:
                    self._define((start, end), name_start, pattern, captures)
            elif pattern.form == "extension":
                owner = "" if "anonymous" in pattern.settings else self._owner(captures, "method")
                stack.append(_Open(start, end, around.parent, not owner, owner))
            elif not around.is_local and not self._is_body_of(around.parent, start, pattern.form):
                stack.append(_Open(start, end, around.parent, True))
        return self._found

    def _is_body_of(self, index: int, start: int, form: str) -> bool:
        """Whether the block holds members: a module's, or those of a class that a call makes from a lambda."""
        if index < 0 or self._found[index].body_start != start:
            return False
        return self._found[index].kind == "module" or (form == "lambda" and self._found[index].kind == "class")

    def _define(self, span: Span, name_start: int, pattern: QueryPattern, captures: Captures) -> None:
        kind, tags = pattern.detail, pattern.tags
        around = self._home(span, kind, tags)
        name, name_start = self._name(pattern, captures, name_start)
        parent = self._parent(around.parent, tags) if tags else around.parent
        if not name or parent is None:
            return
        owner = self._owner(captures, kind) if "owner" in captures else around.owner
        if kind in ("function", "variable"):
            is_member = bool(owner) or (not around.is_local and parent >= 0 and self._found[parent].is_type)
            kind = _kind_of(kind, name, is_member)
        if kind in VALUE_KINDS and not owner and (self._language.assignments_declare or kind == "field"):
            if (parent, name) in self._values:
                return
            self._values.add((parent, name))
        definition = self._surroundings.measure(name, kind, name_start, span, captures)
        definition.parent, definition.owner, definition.tags = parent, owner, tags + definition.tags
        if kind == "method" and name in self._language.keywords.constructor_names:
            definition.tags += ("constructor",)
        if "clause" not in tags or not self._joins_last(definition, captures):
            self._add(definition, span, around)

    def _home(self, span: Span, kind: Kind, tags: tuple[str, ...]) -> _Open:
        """What encloses the definition. A sibling that only seems to, as in `int a, b` or `a = b = 1`, is popped."""
        around = self._stack[-1]
        if around.parent < 0:
            return around
        outer = self._found[around.parent]
        is_chained = kind == "variable" or (kind == "constant" and around.end == span[1])
        if (around.start, around.end) == span or (is_chained and outer.kind in VALUE_KINDS):
            self._stack.pop()
        elif "open" in tags and "open" in outer.tags and not around.is_local:
            self._end_before(self._found[self._stack.pop().parent], span[0])
        return self._stack[-1]

    def _add(self, definition: Definition, span: Span, around: _Open) -> None:
        found, (start, end) = self._found, span
        if found and "overload" in found[-1].tags:
            self._absorb_overload(definition)
        found.append(definition)
        if "open" in definition.tags:  # `namespace A;` extends to the next one, or to the block's end
            end = around.end
            self._end_before(definition, end - 1)
        if "assigned" not in definition.tags or definition.kind not in VALUE_KINDS:
            self._stack.append(_Open(start, end, len(found) - 1, definition.kind in CALLABLE_KINDS))

    def _name(self, pattern: QueryPattern, captures: Captures, start: int) -> tuple[str, int]:
        if "name" in pattern.settings:
            return pattern.settings["name"], start
        written = self._source[start : captures["name"][0].end_byte]
        if "compact" in pattern.settings and b" " in written:
            return compact(self._written(captures, "name"))[:MAX_NAME_LENGTH], start
        bare = written.strip(b" \t\r\n\"'`")
        return decode(bare[:MAX_NAME_LENGTH]), start if bare is written else start + written.find(bare)

    def _written(self, captures: Captures, role: str) -> str:
        return decode(self._matches.written(self._source, captures[role][0].byte_range))

    def _owner(self, captures: Captures, kind: Kind) -> str:
        """The name of the definition's owner. A type keeps its owner's whole path, as in `class A::B::C`."""
        owner = parse_type(self._written(captures, "owner"), self._language.notation.type_noise)
        return ".".join(owner.path) if kind in TYPE_KINDS or kind == "module" else owner.name

    def _parent(self, parent: int, tags: tuple[str, ...]) -> int | None:
        if "assigned" in tags:  # `self.x = ...` belongs to the class around the method
            while parent >= 0 and not self._holds_fields(self._found[parent]):
                parent = self._found[parent].parent
            return parent if parent >= 0 else None
        if "outer" in tags and parent >= 0:
            around = self._found[parent]
            return around.parent if around.kind in TYPE_KINDS or "open" in around.tags else parent
        return parent

    def _holds_fields(self, definition: Definition) -> bool:
        is_maker = self._language.functions_construct and definition.kind == "function" and definition.name[0].isupper()
        return definition.is_type or is_maker

    def _joins_last(self, clause: Definition, captures: Captures) -> bool:
        """Neighbouring clauses with the same name and number of parameters are one function."""
        parameters = captures["arguments"][0].named_children if "arguments" in captures else []
        key = (clause.parent, clause.name, sum(not each.is_extra for each in parameters))
        is_same, self._last_clause = key == self._last_clause, key
        if not is_same or (last := self._found[-1]).name != clause.name:
            return False
        last.end, last.end_line = clause.end, clause.end_line
        self._stack.append(_Open(clause.start, clause.end, len(self._found) - 1, True))
        return True

    def _absorb_overload(self, definition: Definition) -> None:
        """A signature tagged `overload` is one symbol with the implementation that follows it."""
        last = self._found[-1]
        if (last.name, last.parent) == (definition.name, definition.parent):
            self._found.pop()
            definition.start, definition.start_line = last.start, last.start_line
            if definition.doc_start == definition.doc_end:
                definition.doc_start, definition.doc_end = last.doc_start, last.doc_end

    def _end_before(self, definition: Definition, at: int) -> None:
        definition.end = max(len(self._source[:at].rstrip()), definition.body_start)
        definition.end_line = self._surroundings.line_at(definition.end)


def _kind_of(kind: Kind, name: str, is_member: bool) -> Kind:
    if kind == "function":
        return "method" if is_member else kind
    if len(name) > 1 and name.isupper():
        return "constant"
    return "field" if is_member else kind
