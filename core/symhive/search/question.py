"""Plain words, read as weighted terms."""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

from symhive.search.terms import parts_of, stems, terms_in

MAX_TERMS = 48
SYNONYM_WEIGHT, COMPOUND_WEIGHT, GENERIC_WEIGHT = 0.3, 1.0, 0.3
_FILLER = """
    a an the of to in on at for from by with without as is are was were be been it its this that these those
    and or but not no if when while where which what who why how do does did should would could can will we i
    you our my so than then there into about also only now just more instead via s t don doesn
"""
# These tell what is done to code, more often than what the code does.
_GENERIC = """
    fix add support use make allow handle bug issue improve avoid ensure implement correct properly update
    change remove prevent code function method logic
"""
_WORD = re.compile(r"[^\W\d]\w*")
# Quoted, called, dotted, or spelt as no English word is.
_CODE = re.compile(r"[`'\"@.#:](\w+)|(\w+)(?:\(|\.\w|::)|\b(\w*(?:_|[a-z][A-Z])\w*)")
_filler = frozenset(_FILLER.split())
_generic = stems(_GENERIC.split())


@cache
def _thesaurus() -> dict[str, set[str]]:
    related: dict[str, set[str]] = {}
    for line in (files(__package__) / "thesaurus.txt").read_text(encoding="utf-8").splitlines():
        group = stems(line.split())
        for term in group:
            related.setdefault(term, set()).update(group - {term})
    return related


class Question:
    def __init__(self, text: str) -> None:
        written = _WORD.findall(text)
        self.words = frozenset(written)
        self.code = frozenset("".join(each) for each in _CODE.findall(text))
        telling = " ".join(word for word in re.findall(r"\w+", text) if word.lower() not in _filler) or text
        # What was asked for, each term with its weight.
        self.terms = {
            term: GENERIC_WEIGHT if term in _generic else 1.0
            for term in list(dict.fromkeys(terms_in(telling).split()))[:MAX_TERMS]
        }
        # Neighbours, which code may write as a phrase or as one identifier.
        self.pairs = list(dict.fromkeys(pairwise(parts_of(telling)[:MAX_TERMS])))
        self.synonyms = {
            term: sorted(_thesaurus()[term] - self.terms.keys())
            for term in self.terms
            if term in _thesaurus()
        }

    def weights(self) -> dict[str, float]:
        """Every term that counts for a text, those that only might have been meant included."""
        related = {
            other: SYNONYM_WEIGHT * self.terms[term]
            for term, others in self.synonyms.items()
            for other in others
        }
        return related | dict.fromkeys(map("".join, self.pairs), COMPOUND_WEIGHT) | self.terms
