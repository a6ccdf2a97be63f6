"""Words that programmers use for one another. Each line of thesaurus.txt is a group of them."""

from functools import cache
from importlib.resources import files

from symhive.indexes.terms import whole_of


@cache
def _by_stem() -> dict[str, list[str]]:
    related: dict[str, list[str]] = {}
    for line in (files(__package__) / "thesaurus.txt").read_text(encoding="utf-8").splitlines():
        for stem in map(whole_of, line.split()):
            related.setdefault(stem, []).extend(word for word in line.split() if whole_of(word) != stem)
    return related


def synonyms(stem: str) -> list[str]:
    return _by_stem().get(stem, [])
