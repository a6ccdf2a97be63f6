"""Plain words, read as weighted terms."""

import re
from itertools import pairwise

from symhive.features.search.thesaurus import synonyms
from symhive.indexes.terms import parts_of, terms_in, whole_of

MAX_TERMS = 48
SYNONYM_WEIGHT, COMPOUND_WEIGHT, GENERIC_WEIGHT = 0.3, 0.7, 0.3
_FILLER = """
    a an the of to in on at for from by with without as is are was were be been it its this that these those
    and or but not no if when while where which what who why how do does did should would could can will we i
    you our my so than then there into about also only now just more instead via s t don doesn
"""
# In a task these words mostly describe the work ("fix", "add"), not the code that it concerns.
_GENERIC = """
    fix add support use make allow handle bug issue improve avoid ensure implement correct properly update
    change remove prevent code function method logic
"""
# A word that is written as code: quoted, called, dotted, in snake_case or in camelCase.
_CODE = re.compile(r"[`'\"@.#:](\w+)|\b(\w++)(?=\(|\.\w|::)|\b(\w*?(?:_|[a-z][A-Z])\w*)")
_filler = frozenset(_FILLER.split())
_generic = frozenset(map(whole_of, _GENERIC.split()))


class WordQuery:
    def __init__(self, text: str) -> None:
        written = re.findall(r"\w+", text)
        self.words = frozenset(written)
        self.code = frozenset("".join(each) for each in _CODE.findall(text))
        telling = " ".join(word for word in written if word.lower() not in _filler) or text
        # What was asked for, each term with its weight.
        self.terms = {
            term: GENERIC_WEIGHT if term in _generic else 1.0
            for term in list(dict.fromkeys(terms_in(telling).split()))[:MAX_TERMS]
        }
        # Neighbours, which code may write as a phrase or as one identifier.
        self.pairs = list(dict.fromkeys(pairwise(parts_of(telling)[:MAX_TERMS])))

    def weights(self) -> dict[str, float]:
        """The weight of each term: those that were asked for, their synonyms, and neighbours joined into one."""
        related = {
            whole_of(other): SYNONYM_WEIGHT * weight for term, weight in self.terms.items() for other in synonyms(term)
        }
        return related | dict.fromkeys(map("".join, self.pairs), COMPOUND_WEIGHT) | self.terms
