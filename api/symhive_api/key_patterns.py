"""From a key's repositories as a person types them to its patterns."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from symhive.base.access import matches

NAMES_SHOWN = 8


class Reading(Struct):
    patterns: list[str]
    covered: list[str]  # the first few names
    total_covered: int
    unmatched: list[str]  # the patterns that fit no repository yet
    offered: list[str]  # other names that hold the last pattern


def read_patterns(typed: str, names: Sequence[str]) -> Reading:
    patterns = list(dict.fromkeys(_as_spelt(each, names) for each in _split(typed, names)))
    fitting = {pattern: {name for name in names if matches(pattern, name)} for pattern in patterns}
    covered = set().union(*fitting.values())
    begun = patterns[-1].casefold() if patterns and not fitting[patterns[-1]] else ""
    offered = [name for name in names if begun in name.casefold() and name not in covered]
    unmatched = [pattern for pattern in patterns if not fitting[pattern] and pattern != "*"]
    return Reading(patterns, sorted(covered)[:NAMES_SHOWN], len(covered), unmatched, offered[:NAMES_SHOWN])


def _split(typed: str, names: Sequence[str]) -> Iterator[str]:
    """At commas, and at spaces except in a name that has one."""
    for part in map(str.strip, typed.split(",")):
        yield from [part] if _as_spelt(part, names) in names else part.split()


def _as_spelt(typed: str, names: Sequence[str]) -> str:
    """`Rich` means `rich`, unless that is a choice between several."""
    alike = [name for name in names if name.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else typed
