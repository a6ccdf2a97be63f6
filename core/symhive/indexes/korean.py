"""Korean words without their particles and endings, which are written with no space before them.

Without a dictionary, the last syllable of a noun cannot be told from a particle. That does no harm as long as every
form of a word is cut to the same stem, so particles are taken off one after another.
"""

import re
from itertools import pairwise

MAX_PARTICLES = 4  # as in 사용자들에게만은
_SYLLABLES = re.compile("[가-힣]+")
# 하다, 되다, 시키다 and 이다 make a verb of a noun, so everything from them on is an ending.
# The lookbehind spares common nouns that end as these verbs begin.
_VERB_ENDING = re.compile(
    "(?<=..)(?:[하한할함합해했되된될됨됩돼됐](?<!권한|역할|분할|포함|결합|집합)|시[키킨킬킵켜켰]|입니|[이인]다).*"
)
# Many nouns of two syllables end as the second group does, so those need a longer stem before them.
_PARTICLE = re.compile(
    "(?:(?<=.)(?:[을를은는이의에들]|에서|에게|으로|부터|까지|처럼|보다|마다)|(?<=..)(?:[가과와로도만]|이나|로서|로써))$"
)


def with_stems(word: str) -> str:
    """The word without its Korean ending, which may follow a name too: `get_user를` gives `get_user`."""
    stem = _VERB_ENDING.sub("", word)
    for _ in range(MAX_PARTICLES):
        stem = _PARTICLE.sub("", stem)
    return _SYLLABLES.sub(_in_pairs, stem)


def _in_pairs(syllables: re.Match[str]) -> str:
    """Nouns are often joined, as in 주문취소. Most have two syllables, so each pair of them is a term."""
    return " " + (" ".join(map("".join, pairwise(syllables[0]))) or syllables[0]) + " "
