"""Whether a request's path is one that a route serves, and how exactly.

Both are compared segment by segment, and both may have parts that only the running program knows, written `${name}`.
Case and a last slash do not decide whether they match, because many servers ignore or redirect them.
"""

import re
from enum import Enum, IntEnum
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

# The parts of a pattern that stand for any text, in the spellings of all frameworks.
_HOLE = re.compile(
    r"""(?P<unknown>/?\$\{[^{}]*\})
    | (?P<rest>/?(?:\{\*[^{}]*\} | \{\w+(?:\.\.\.|:path)\} | <path:\w+> | \*+\w*))
    | (?P<optional>/(?::\w+(?:\{[^/]*\})?\? | \{[^{}]*\?\} | \{\w+=[^{}]*\}) | \([/.:][^()]*\) | \{/[^{}]*\})
    | (?P<one>:\w+(?:\([^()]*\)|\{(?!/)(?:[^{}]|\{[^{}]*\})*\})? | \{(?:[^{}]|\{[^{}]*\})*\} | <[^<>]*>)""",
    re.VERBOSE,
)


_UNKNOWN_PART = re.compile(r"\$\{[^{}]*\}")
_CONSTRAINTS = (
    (re.compile(r"^<int:|:(?:int|long|\\d\+|\[0-9\]\+)\}|\(\\d\+\)"), re.compile(r"-?\d+")),
    (re.compile(r"^<uuid:|:guid\}"), re.compile(r"[\da-f-]{32,36}")),
)
_FORMAT = re.compile(r"(?<=.)\.(?:json|yaml|xml|html|csv|js|rss|atom|turbo_stream)$")
_ONE, _REST, _PREFIX = (
    "\0",
    "\1",
    "\2",
)  # stand for one segment or a part of it, for any number, and for an unknown prefix
MAX_VARIANTS = 16  # of a pattern with optional parts


class Fit(IntEnum):
    """How a segment of a path fits a route's. A route is more exact than another if it fits better further left."""

    NONE = 0
    POSSIBLE = 1  # the request's segment is unknown, and would have to be the route's word
    REST = 2
    PARAMETER = 3
    CONSTRAINED = 4  # it is seen to meet the parameter's constraint
    PARTLY = 5  # part of the segment is spelled out
    SPELLED = 6


class Base(Enum):
    """How much of a route's pattern may lie in an unknown part before the path."""

    NONE = 0
    WORDS = 1  # its first words, such as `/api/v1`
    ANY = 2  # parameters too, as in `book.url + "/edit"`; such a match is only possible


class Match(NamedTuple):
    fits: tuple[Fit, ...]  # for each segment of the path
    assumed: int = 0  # how many segments are taken to lie in an unknown prefix of the route or of the request

    @property
    def is_likely(self) -> bool:
        return Fit.POSSIBLE not in self.fits

    @property
    def spells_any(self) -> bool:
        return any(each >= Fit.PARTLY for each in self.fits)


class _Segment(NamedTuple):
    text: str  # with the three marks above for its holes
    constraint: re.Pattern[str] | None = None


@lru_cache(maxsize=50_000)
def literals_of(pattern: str) -> list[str]:
    """The parts of a pattern that a path must spell out."""
    return re.findall(r"[^/\0]+", _HOLE.sub("\0", pattern).lower())


def serves(pattern: str, path: str) -> bool:
    """For a path that someone searches for, which may be written as a pattern itself."""
    if not all(each in path.lower() for each in literals_of(pattern)):
        return False
    return match(pattern, _HOLE.sub(lambda hole: "${…}" if hole["one"] else hole[0], path)) is not None


def match(pattern: str, path: str, base: Base = Base.NONE) -> Match | None:
    asked, found = segments_of(path), []
    for variant in _variants(pattern):
        words = next((at for at, each in enumerate(variant) if min(each.text) <= _REST), len(variant))
        for skipped in range({Base.NONE: 1, Base.WORDS: words + 1, Base.ANY: len(variant) + 1}[base]):
            fitted = _match(variant[skipped:], asked)
            if fitted and (fitted.spells_any or not (skipped or fitted.assumed)):
                doubt = (Fit.POSSIBLE,) * (skipped > words)
                found.append(Match(doubt + fitted.fits, fitted.assumed + skipped))
    return max(found, key=lambda each: (each.is_likely, -each.assumed, each.fits), default=None)


@lru_cache(maxsize=50_000)
def segments_of(path: str) -> tuple[str, ...]:
    return tuple(filter(None, _UNKNOWN_PART.sub(_ONE, path).lower().split("/")))


@lru_cache(maxsize=50_000)
def _variants(pattern: str) -> list[tuple[_Segment, ...]]:
    """The pattern with and without each of its optional parts."""
    choices: list[tuple[str, ...]] = []
    constraints: list[re.Pattern[str] | None] = []
    at = 0
    for hole in _HOLE.finditer(pattern):
        choices += [(pattern[at : hole.start()].lower(),), _spellings(hole, len(constraints))]
        constraints.append(next((test for written, test in _CONSTRAINTS if written.search(hole[0])), None))
        at = hole.end()

    def segment(text: str) -> _Segment:
        only = re.fullmatch("\0(\\d+)\3", text)
        return _Segment(re.sub("(?<=\0)\\d+\3", "", text), constraints[int(only[1])] if only else None)

    wholes = ("".join(parts) + pattern[at:].lower() for parts in islice(product(*choices), MAX_VARIANTS))
    return [tuple(map(segment, filter(None, whole.split("/")))) for whole in wholes]


def _spellings(hole: re.Match[str], number: int) -> tuple[str, ...]:
    if hole["unknown"]:
        return (f"/{_PREFIX}/",)
    if hole["rest"]:
        return (f"/{_REST}/",) if hole[0].startswith("/") else (_ONE, f"{_ONE}/{_REST}/", "")
    if hole["one"]:
        return (f"{_ONE}{number}\3",)
    if hole[0].startswith("("):
        return "", _HOLE.sub(_ONE, hole[0][1:-1]).lower()
    return tuple(f"/{_ONE}" * count for count in range(max(hole[0].count("/"), 1) + 1))


def _match(wanted: tuple[_Segment, ...], asked: tuple[str, ...]) -> Match | None:
    fits: list[Fit] = []
    for at, segment in enumerate(wanted):
        if segment.text in (_REST, _PREFIX):
            for taken in range(len(asked) - at + 1):
                if rest := _match(wanted[at + 1 :], asked[at + taken :]):
                    assumed = taken * (segment.text == _PREFIX and asked[at : at + taken] != (_ONE,))
                    return Match((*fits, *[Fit.REST] * taken, *rest.fits), rest.assumed + assumed)
            return None
        if at == len(asked) or not (fit := _fit(segment, asked[at], is_last=at == len(asked) - 1)):
            return None
        fits.append(fit)
    return Match(tuple(fits)) if len(fits) == len(asked) else None


def _fit(wanted: _Segment, asked: str, is_last: bool) -> Fit:
    text = wanted.text
    if text == _ONE:
        if wanted.constraint is None or _ONE in asked:
            return Fit.PARAMETER
        return Fit.CONSTRAINED if wanted.constraint.fullmatch(asked) else Fit.NONE
    if text == asked:
        return Fit.PARTLY if _ONE in text else Fit.SPELLED
    if not asked.strip(_ONE):
        return Fit.POSSIBLE
    if is_last and text == _FORMAT.sub("", asked.rstrip(_ONE)):  # what follows is a format or a query
        return Fit.PARTLY
    return Fit.PARTLY if _covers(text, asked) or _covers(asked, text) else Fit.NONE


def _covers(holed: str, text: str) -> bool:
    """Whether filling the holes can give the text."""
    if _ONE not in holed:
        return False
    first, *middle, last = holed.split(_ONE)
    if not text.startswith(first):
        return False
    at = len(first)
    for part in middle:
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return text.endswith(last, at)
