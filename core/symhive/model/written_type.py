"""Reads a type as any of the languages writes it, keeping only what decides a member lookup.

Pointers and references vanish. Syntax for arrays, tuples, unions and functions becomes
the names below, with the parts as arguments; a function's last argument is its result, and each
argument of a record is a field's name around its type.
"""

import re
from functools import lru_cache

from msgspec import Struct, structs

from symhive.model.identifiers import unspaced

LIST, MAP, TUPLE, UNION, FUNCTION, RECORD = "[]", "{}", "()", "|", "->", "{:}"
ROOT = ""  # starts a path such as `::a::B`
MAX_TOKENS = 240  # bounds the recursion too

_TOKEN = re.compile(r"[\w$]+|::|->|=>|\.\.\.|\S")
_IGNORED_MARKS = frozenset({"*", "&", "^", "?", "!", ":", "~", "->", "::", "\\", "|", "-"})
_PATH_SEPARATORS = frozenset({".", "::", "\\"})
_CLOSERS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_FUNCTION_WORDS = frozenset({"func", "fn", "Fn", "FnMut", "FnOnce"})


class WrittenType(Struct, frozen=True):
    path: tuple[str, ...]
    arguments: tuple["WrittenType", ...] = ()
    is_optional: bool = False
    receiver: "WrittenType | None" = None  # of a function type, as in `A.() -> B`

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""


NOTHING = WrittenType(())


def _shape(name: str, *parts: WrittenType) -> WrittenType:
    return WrittenType((name,), parts)


@lru_cache(maxsize=20_000)
def parse_type(text: str, noise: re.Pattern[str] | None = None) -> WrittenType:
    """`noise` matches the words of a language that say nothing of members, such as `const`."""
    text = unspaced(" ".join(filter(None, text.split(" "))))  # so that the noise need not allow for spacing
    return _Reader(_TOKEN.findall(noise.sub(" ", text) if noise else text)[:MAX_TOKENS]).union()


def _is_word(token: str) -> bool:
    return token[:1].isalnum() or token[:1] in ("_", "$")


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._ahead = tokens[::-1]

    def _peek(self, further: int = 0) -> str:
        return self._ahead[-1 - further] if len(self._ahead) > further else ""

    def _take(self, *wanted: str) -> bool:
        if self._peek() in wanted:
            self._ahead.pop()
            return True
        return False

    def _starts_type(self, further: int = 0) -> bool:
        return _is_word(self._peek(further)) or self._peek(further) in ("*", "[", "(", "...")

    def union(self) -> WrittenType:
        options = [self._suffixed()]
        while self._take("|", "&", "+"):
            options.append(self._suffixed())
        if self._take("=>"):  # a function of one parameter, without brackets
            return _shape(FUNCTION, options[0], self.union())
        options = [each for each in options if each.path] or [NOTHING]
        return options[0] if len(options) == 1 else _shape(UNION, *options)

    def _suffixed(self) -> WrittenType:
        found = self._primary()
        while True:
            if self._peek() == "[" and self._peek(1) == "]":
                del self._ahead[-2:]
                found = _shape(LIST, found)
            elif self._take("..."):
                found = _shape(LIST, found)
            elif self._peek(1) == "(" and self._take("Function"):
                found = _shape(FUNCTION, *self._items(), found)
            elif self._peek(1) == "(" and self._take("."):
                found = structs.replace(self._bracketed(), receiver=found)
            elif self._take("?"):
                found = structs.replace(found, is_optional=True)
            elif not self._take("!", "*"):
                return found

    def _primary(self) -> WrittenType:
        if self._peek() in ("::", "\\") and _is_word(self._peek(1)):
            self._ahead.append(ROOT)
            return self._named()
        while self._peek() in _IGNORED_MARKS:
            self._ahead.pop()
        if self._take("..."):
            return _shape(LIST, self._suffixed())
        if self._peek() == "map" and self._peek(1) == "[":
            self._ahead.pop()
            return _shape(MAP, *self._items(), self._suffixed())
        if self._peek() == "chan" and self._starts_type(1):
            self._ahead.pop()
            return _shape(MAP, self._suffixed())
        if self._peek() in _FUNCTION_WORDS and self._peek(1) == "(":
            self._ahead.pop()
            return _shape(FUNCTION, *self._items(), self.union())
        if self._peek() in _CLOSERS:
            return self._bracketed()
        return self._named() if _is_word(self._peek()) else NOTHING

    def _bracketed(self) -> WrittenType:
        opener = self._peek()
        if opener == "{":
            return self._record()
        is_keyed = opener == "[" and self._peek(2) == ":"
        key = WrittenType((self._peek(1),))
        items = self._items()
        if opener == "<":
            return self._primary()
        if opener == "(":
            if self._take("=>", "->"):
                return _shape(FUNCTION, *items, self.union())
            return items[0] if len(items) == 1 else _shape(TUPLE, *items)
        if self._starts_type() and not (self._peek() == "[" and self._peek(1) == "]" and len(items) > 1):
            return _shape(LIST, self._suffixed())
        if len(items) > 1:
            return _shape(TUPLE, *items)
        return _shape(MAP, key, *items) if is_keyed else _shape(LIST, *items)

    def _record(self) -> WrittenType:
        self._ahead.pop()
        fields = []
        while self._ahead and not self._take("}"):
            if self._peek() == "[":  # an index signature
                self._items()
                self._take(":")
                fields.append(_shape(MAP, NOTHING, self.union()))
            elif _is_word(name := self._peek()) and ":" in (self._peek(1), self._peek(1) == "?" and self._peek(2)):
                self._ahead.pop()
                fields.append(_shape(name, self.union()))
            else:
                self._skip_to(";", ",", "}")
            self._take(";", ",")
        return fields[0] if len(fields) == 1 and fields[0].name == MAP else _shape(RECORD, *fields)

    def _named(self) -> WrittenType:
        path = [self._ahead.pop()]
        arguments: list[WrittenType] = []
        while True:
            if self._peek() in _PATH_SEPARATORS and _is_word(self._peek(1)):
                self._ahead.pop()
                path.append(self._ahead.pop())
            elif self._peek() == "<" or (self._peek() == "[" and self._peek(1) != "]"):
                arguments = self._items()
            elif not (self._peek(1) == "<" and self._take("::")):
                return WrittenType(tuple(path), tuple(arguments))

    def _items(self) -> list[WrittenType]:
        """The types between a pair of brackets, without their labels."""
        closer = _CLOSERS[self._ahead.pop()]
        items: list[WrittenType] = []
        unlabelled = 0
        while self._ahead and not self._take(closer):
            if closer == ")" and _is_word(self._peek()) and self._is_label():
                self._ahead.pop()
                # In `(a, b T)` the first name shares the type.
                items[len(items) - unlabelled :] = [self.union()] * (unlabelled + 1)
                unlabelled = 0
            else:
                item = self.union()
                if self._take(":", "="):
                    item = self.union()
                items.append(item)
                unlabelled += 1
            self._skip_to(",", closer)
            self._take(",")
        return items

    def _is_label(self) -> bool:
        if self._peek() in _FUNCTION_WORDS or self._peek() in ("chan", "map"):
            return False
        if self._peek(1) == "[":
            return self._peek(2) == "]" and self._starts_type(3)
        return (self._starts_type(1) and self._peek(2) not in (",", ")")) or _is_word(self._peek(1))

    def _skip_to(self, *ends: str) -> None:
        while self._ahead and self._peek() not in ends:
            if self._peek() in _CLOSERS:
                self._items()
            else:
                self._ahead.pop()
