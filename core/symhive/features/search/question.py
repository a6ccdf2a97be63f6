"""Plain words, read as weighted terms."""

import re
from collections import Counter
from itertools import pairwise
from math import log

from symhive.base.lazy import lazy
from symhive.features.search.thesaurus import synonyms
from symhive.indexes.terms import parts_of, terms_in, whole_of

MAX_PAIRS = 48
SYNONYM_WEIGHT, COMPOUND_WEIGHT, GENERIC_WEIGHT = 0.3, 0.7, 0.3
_FILLER = """
    a an the of to in on at for from by with without as is are was were be been it its this that these those
    and or but not no if when while where which what who why how do does did should would could can will we i
    you our my so than then there into about also only now just more instead via s t don doesn
"""
# These words mostly describe the work ("fix", "add") or the trouble ("wrong"), not the code that it concerns.
_GENERIC = """
    fix add support use make allow handle bug issue improve avoid ensure implement correct properly update
    change remove prevent code function method logic ability adjust consistent enforce introduce respect simplify treat
    tweak unnecessary redundant workaround optimize already always too well across between during take keep
    behavior behaviour problem work wrong incorrect incorrectly broken regression unexpected inconsistent actually
    have has had because however some very please thanks cannot isn ve am me they them their since being may way
"""
# And any report may have these, whatever it is about.
_OF_REPORTS = """
    description describe expected example reproduce reproduction steps minimal crash fail failure cause happen seem
    appear think believe probably maybe might perhaps sure version output result traceback recent most last error
    summary detail additional context environment solution suggest propose following above below here like any other all
    same even still try want need give get see show currently possible case
"""
# A word that is written as code: quoted, called, dotted, in snake_case or in camelCase.
_CODE = re.compile(r"[`'\"@.#:](\w+)|\b(\w++)(?=\(|\.\w|::)|\b(\w*?(?:_|[a-z][A-Z])\w*)")
_CALLED = re.compile(r"\b[A-Z][a-z]++(?=[(`])")
_filler = frozenset(_FILLER.split())
_generic = frozenset(map(whole_of, _GENERIC.split()))
_generic_in_reports = _generic | frozenset(map(whole_of, _OF_REPORTS.split()))


class WordQuery:
    def __init__(self, text: str, is_report: bool = False) -> None:
        self._text, written = text, re.findall(r"\w+", text)
        self.words = frozenset(written)
        # A common word says much where it is a name, as in `Case()`.
        called = set(_CALLED.findall(text))
        telling = [word for word in written if word.lower() not in _filler or word in called]
        if is_report:  # its numbers and single letters are those of an example
            telling = [word for word in telling if not (word.isascii() and (len(word) == 1 or word.isdigit()))]
        self._telling = " ".join(telling) or text
        generic = (_generic_in_reports if is_report else _generic).difference(map(whole_of, called))
        # What was asked for, each term with its weight.
        self.terms = {
            term: (GENERIC_WEIGHT if term in generic else 1.0) * (1 + is_report * log(count))
            for term, count in Counter(terms_in(self._telling).split()).items()
        }

    @lazy
    def code(self) -> frozenset[str]:
        return frozenset("".join(each) for each in _CODE.findall(self._text))

    @lazy
    def pairs(self) -> list[tuple[str, str]]:
        """Neighbours, which code may write as a phrase or as one identifier."""
        return list(dict.fromkeys(pairwise(parts_of(" ".join(self._telling.split()[:MAX_PAIRS])))))

    @lazy
    def synonyms(self) -> dict[str, float]:
        related = {whole_of(other): weight for term, weight in self.terms.items() for other in synonyms(term)}
        return {term: weight for term, weight in related.items() if term not in self.terms}

    def weights(self) -> dict[str, float]:
        """The weight of each term: those that were asked for, their synonyms, and neighbours joined into one."""
        related = {term: SYNONYM_WEIGHT * weight for term, weight in self.synonyms.items()}
        return related | dict.fromkeys(map("".join, self.pairs), COMPOUND_WEIGHT) | self.terms
