"""Reads the chains, such as `order.lines[0].total|money`, in a piece of a template's code."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from symhive.base.lazy import lazy
from symhive.features.links.templates.patterns import NAME, NEVER, STRING, as_name, compiled
from symhive.model.facts import Span

SUBJECT = "."  # the name of the object that a template is about, whose members it reads without naming it
MAX_CHAIN = 40


class Role(Enum):
    NAME = auto()  # it stands alone
    MEMBER = auto()
    INDEX = auto()
    FILTER = auto()
    TAG = auto()  # a tag or a component
    OTHER = auto()  # a literal, or something in brackets


class Read(NamedTuple):
    """One step of a chain."""

    start: int
    name: str
    role: Role
    receiver: "Read | None" = None
    is_call: bool = False
    length: int = 1  # of the chain so far


@dataclass(frozen=True)
class Notation:
    """How an engine writes expressions."""

    link: str = r" \??\. "  # between a receiver and its member
    variable: str = NAME
    member: str = NAME
    filter: str = NEVER  # before the name of a filter
    literal: str = STRING
    holes: str = NEVER  # captures the code inside a string
    has_subject: bool = False  # `.Name`, with no receiver, is a member of the subject
    keys_are_members: bool = False  # `a["b"]` is `a.b`

    @lazy
    def tokens(self) -> str:
        key = rf"""\[ ["'](?P<key>{NAME})["'] \]""" if self.keys_are_members else f"(?P<key>{NEVER})"
        return (
            rf"(?P<literal>{self.literal}|\d\w*+)|{key}|(?:{self.link})(?:(?P<member>{self.member})|(?P<index>\d++))"
            rf"|(?:{self.filter}) (?P<filter>{NAME})(?P<argument> :)?"
            rf"|(?P<label>{NAME}(?::(?!:)|=(?![=>])))|(?P<name>{self.variable})"
            r"|(?P<opens>[(\[{])|(?P<closes>[)\]}])|::|\|\||\.\.+|\S"
        )


class Expression(NamedTuple):
    reads: list[Read]
    whole: Read | None  # the last step, if the expression is one chain


class _Level:
    """The state inside one pair of brackets."""

    def __init__(self, after: Read | None = None) -> None:
        self.after = after  # what the chain has become once the brackets close
        self.current: Read | None = None
        self.filtered: Read | None = None  # the filter whose argument is being read
        self.operands = 0

    def begin(self, read: Read | None) -> None:
        self.current = read
        self.operands += self.filtered is None


def read_expression(text: str, span: Span, notation: Notation, on_subject: bool = False) -> Expression:
    """With `on_subject`, a name that stands alone is a member of the subject."""
    reads: list[Read] = []
    levels, last_end = [_Level()], -1

    def step(start: int, end: int, role: Role, receiver: Read | None) -> Read:
        if receiver and receiver.length == MAX_CHAIN:
            receiver = Read(start, "", Role.OTHER)
        is_call = text.startswith("(", end)
        reads.append(
            Read(start, as_name(text[start:end]), role, receiver, is_call, receiver.length + 1 if receiver else 1)
        )
        return reads[-1]

    for token in compiled(notation.tokens).finditer(text, *span):
        level, kind, at = levels[-1], token.lastgroup or "", token.start()
        other, subject, is_attached = Read(at, "", Role.OTHER), Read(at, SUBJECT, Role.NAME), at == last_end
        last_end = token.end()
        if kind == "name":
            is_member = on_subject and token[0][0].isalpha()
            level.begin(
                step(*token.span(), Role.MEMBER, subject) if is_member else step(*token.span(), Role.NAME, None)
            )
        elif kind == "member" and notation.has_subject and not (is_attached and level.current):
            level.begin(step(*token.span(kind), Role.MEMBER, subject))
        elif kind == "member" or (kind == "key" and is_attached):
            level.current = step(*token.span(kind), Role.MEMBER, level.current or other)
        elif kind == "index":
            level.current = step(at, at, Role.INDEX, level.current or other)
        elif kind in ("filter", "argument"):
            level.current = step(*token.span("filter"), Role.FILTER, level.filtered or level.current or other)
            level.filtered = level.current if token["argument"] else None
        elif kind == "opens":
            applied = level.current if is_attached and token[0] != "{" else None
            levels.append(_Level(step(at, at, Role.INDEX, applied) if applied and token[0] == "[" else applied))
        elif kind == "closes" and len(levels) > 1:
            levels.pop()
            if level.after:
                levels[-1].current = level.after
            else:
                levels[-1].begin(_whole(level) if token[0] == ")" else None)
        elif kind == "literal":
            level.begin(other)
            for hole in compiled(notation.holes).finditer(text, *token.span()):
                reads += read_expression(text, hole.span(1), notation).reads
        else:
            level.begin(subject if notation.has_subject and token[0] == "." else None)
    return Expression([each for each in reads if each.name], _whole(levels[0]))


def _whole(level: _Level) -> Read | None:
    return (level.filtered or level.current) if level.operands == 1 else None
