"""Reads from a question what it names, and where the path that it asks for starts and ends."""

import re
from contextlib import suppress
from typing import NamedTuple

from symhive.base.errors import SymhiveError
from symhive.extract.routes.framework import METHODS
from symhive.features.flow.steps import Place
from symhive.features.links.index import routes_matching
from symhive.features.lookup import symbols_meant
from symhive.features.places import files_by_end
from symhive.indexes.standing import is_secondary
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import View

MAX_QUESTION_LENGTH = 600  # a longer text is a report, whose names are evidence and not the ends of a path
MAX_MEANINGS = 30  # of one name
_NAME = re.compile(
    rf"(?P<request>(?<![^\s`'\"(])(?:(?i:{'|'.join(METHODS)})\s+(?:https?://[^/\s]+)?)?/[^\s`'\",;]*)"
    r"|`(?P<quoted>[^`\s]+)`"
    r"|(?P<id>[^\s`]+::[^\s`]+#[a-z]+(?:~\d+)?)"
    r"|(?P<word>[\w$#@~\[](?:[\w$#@~/\\\[\]:!.-]|(?<=-)>(?=\w)|(?<=/)\(|\)(?=/))*(?:\(\))?)"
)
_LOOKS_LIKE_CODE = re.compile(r"[_$(/\\]|\w(?:\.|::|->|#)#?\w|\w[A-Z]")
_VERBS = (
    r"reach(?:es)?|calls?|invokes?|triggers?|hits?|ends? up (?:in|at|calling)"
    r"|(?:gets?|leads?|go(?:es)?|flows?|connects?|makes? it) (?:down |in)?to"
)
_DIRECTIONS = [
    re.compile(each, re.IGNORECASE | re.DOTALL)
    for each in (
        r"(?P<start>.+?)(?:\s-+>\s|\s=>\s|→)(?P<end>.+)",
        r".*?\bfrom (?P<start>.+?) (?:(?:all the way |down |through )*(?:in)?to|until) (?P<end>.+)",
        r".*?\bbetween (?P<start>.+?) and (?P<end>.+)",
        r"(?:.*?\b(?:is|are|does) )?(?P<end>.+?) (?:reached|called|invoked|triggered) (?:from|by) (?P<start>.+)",
        rf"(?:.*?\b(?:does|do|can|could|would|will) |how )?(?P<start>.+?) (?:ever )?(?:{_VERBS}) (?P<end>.+)",
        r"(?:(?:the )?(?:call )?(?:path|flow|trace|chain):? )?(?P<start>(?:\S+ )?\S+) to (?P<end>(?:the )?\S+)",
    )
]
# "Move it from A to B" asks for a change, and not for a path.
_CHANGE = re.compile(r"(?i)\b(?:migrate|move|rename|convert|switch|change|replace|port|upgrade|cast) (?:\S+ ){0,5}to ")
_FILLER = re.compile(r"(?i)\b(?:the|an?|our|my|function|method|class)\b|[?,]|\.\s*$")
_STORAGE = re.compile(r"(?i)\b(?:data ?base|db|storage|sql|data ?store|persistence|stored|persisted)\b")
_QUALIFIER = re.compile(r"(?i)\s(?:for|in|of|on|or|vs\.?|versus)\s")
_FLOW = re.compile(r"(?i)\b(?:flow|trace|end.to.end|what happens|call (?:chain|path|tree|graph))\b")


class Mention(NamedTuple):
    """A name, a request or a file, with all that it may mean."""

    text: str
    places: tuple[Place, ...]
    is_request: bool = False

    @property
    def symbols(self) -> list[Symbol]:
        return [each for each in self.places if isinstance(each, Symbol)]


class Direction(NamedTuple):
    """The two halves of a question such as "how does X reach Y"."""

    start: str
    end: str


def direction_of(question: str) -> Direction | None:
    if _CHANGE.search(question):
        return None
    found = next(filter(None, (each.fullmatch(" ".join(question.split())) for each in _DIRECTIONS)), None)
    return found and Direction(found["start"], found["end"])


def is_about_storage(text: str) -> bool:
    return _STORAGE.search(text) is not None


def without_storage(text: str) -> str:
    return _STORAGE.sub("", text)


def asks_for_a_flow(text: str) -> bool:
    return _FLOW.search(text) is not None


def qualifies_a_name(text: str) -> bool:
    """In "save in Order" and "Cart vs Order", one name says which other is meant, and no path is asked for."""
    return _QUALIFIER.search(text) is not None


def mentions_in(view: View, text: str, plain_words: int = 0) -> list[Mention]:
    """What the text writes as code. In a text of up to `plain_words` words, any word may be a name."""
    takes_any = len(_FILLER.sub(" ", text).split()) <= plain_words
    found: dict[tuple[Place, ...], Mention] = {}
    for each in _NAME.finditer(text):
        written = each[each.lastgroup or 0].rstrip(".:?!") if each.lastgroup != "quoted" else each["quoted"]
        is_proper = written[:1].isupper() and each.start() > 0
        if routes := routes_matching(view, written) if each["request"] else []:
            # The first is the most exact. It stands with the other methods of its path, where none was given.
            same = (route.symbol for route in routes if route.pattern == routes[0].pattern)
            mention = Mention(written, tuple(dict.fromkeys(same)), is_request=True)
        elif (
            each["quoted"]
            or is_proper
            or _LOOKS_LIKE_CODE.search(written)
            or (takes_any and not _FILLER.match(written))
        ):
            mention = Mention(written, _meanings(view, written))
        else:
            continue
        if mention.places:
            found.setdefault(mention.places, mention)
    return list(found.values())


def _meanings(view: View, written: str) -> tuple[Place, ...]:
    symbols: list[Symbol] = []
    with suppress(SymhiveError):  # it is a path that fits no file, or several
        symbols = symbols_meant(view, written) or _inherited(view, written)
    symbols = [each for each in symbols if language_in(each.file).is_code]
    if not symbols and "." in written:
        return tuple(files_by_end(view, written)[:MAX_MEANINGS])
    return tuple(([each for each in symbols if not is_secondary(each)] or symbols)[:MAX_MEANINGS])


def _inherited(view: View, written: str) -> list[Symbol]:
    """`Child.run`, where only a base defines `run`."""
    owner, _, name = written.removesuffix("()").rpartition(".")
    types = [each for each in symbols_meant(view, owner) if each.definition.is_type] if view.defining[name] else []
    graph, seen = view.derived(Graph), set(types)
    for each in types:
        if members := [member for member in graph.meanings.members_of(each) if member.name == name]:
            return members
        bases = [base for base in graph.hierarchy.supertypes(each) if base not in seen]
        seen.update(bases)
        types += bases
    return []
