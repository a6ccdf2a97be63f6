"""Whether a request's path is one that a route serves."""

import re
from functools import lru_cache

import re2

from symhive.extract.routes.constants import UNKNOWN

# The parts of a pattern that stand for any text, in the spellings of all frameworks.
_HOLE = re.compile(
    r"""(?P<unknown>/?\$\{[^{}]*\})
    | (?P<rest>/?(?:\{\*[^{}]*\} | \{\w+(?:\.\.\.|:path)\} | <path:\w+> | \*+\w*))
    | (?P<optional>/(?::\w+(?:\{[^/]*\})?\? | \{[^{}]*\?\} | \{\w+=[^{}]*\}) | \([/.][^()]*\) | \{/[^{}]*\})
    | (?P<one>:\w+(?:\([^()]*\)|\{(?:[^{}]|\{[^{}]*\})*\})? | \{(?:[^{}]|\{[^{}]*\})*\} | <[^<>]*>)""",
    re.VERBOSE,
)


@lru_cache(maxsize=50_000)
def literals_of(pattern: str) -> list[str]:
    """The parts of a pattern that a path must spell out."""
    return re.findall(r"[^/\0]+", _HOLE.sub("\0", pattern).lower())


def serves(pattern: str, path: str) -> bool:
    """Case and a last slash are ignored, because someone who searches wants the route even where those differ."""
    if UNKNOWN in pattern and not literals_of(pattern):
        return False
    path = path.lower().rstrip("/")
    return all(each in path for each in literals_of(pattern)) and _compiled(pattern).fullmatch(path) is not None


@lru_cache(maxsize=2000)
def _compiled(pattern: str) -> "re2._Regexp":
    pattern, at, parts = pattern.lower().rstrip("/"), 0, []
    for hole in _HOLE.finditer(pattern):
        parts += [re2.escape(pattern[at : hole.start()]), _filler(hole)]
        at = hole.end()
    return re2.compile("".join([*parts, re2.escape(pattern[at:])]))


def _filler(hole: re.Match[str]) -> str:
    if hole["optional"]:
        return "(?:[/.][^/]+)?" * max(hole[0].count("/"), 1)
    if hole["rest"] and hole[0].startswith("/"):
        return "(?:/.*)?"
    return "[^/]+" if hole["one"] else ".*"
