"""The signals that are measured for every candidate."""

from functools import lru_cache
from math import log1p, sqrt

from symhive.features.search.asked import USUAL_BODY, Asked, Candidate
from symhive.features.search.hit import popularity
from symhive.features.search.leaders import subject_of
from symhive.features.search.signals import Signal, signal
from symhive.indexes.standing import kind_cost
from symhive.indexes.terms import parts_of, terms_in
from symhive.model.shard import CALLABLE_KINDS, TYPE_KINDS

TYPE_COST = 0.4  # a type ranks below functions, since the behaviour that was asked about is in its methods
_BRANCHES = frozenset({"if", "elif", "elsif", "unless", "for", "foreach", "while", "case", "catch", "except", "rescu"})

FIRST: dict[str, Signal[Asked]] = {}


# How well its text matches.


@signal(FIRST, relative=True)
def text(asked: Asked, one: Candidate) -> float:
    return asked.terms.score(one.strengths)


@signal(FIRST, relative=True)
def rare(asked: Asked, one: Candidate) -> float:
    """The same, with most of the weight on the rarest terms."""
    return asked.rare_terms.score(one.strengths)


@signal(FIRST, relative=True)
def topic(asked: Asked, one: Candidate) -> float:
    """The same, with most of the weight on terms that names are made of."""
    return asked.topic_terms.score(one.strengths)


@signal(FIRST, relative=True)
def synonyms(asked: Asked, one: Candidate) -> float:
    return asked.synonyms.score(one.strengths)


@signal(FIRST)
def coverage(asked: Asked, one: Candidate) -> float:
    """The share of the title that it holds."""
    return asked.title_terms.share(one.strengths)


@signal(FIRST, relative=True)
def opening(asked: Asked, one: Candidate) -> float:
    """The same, with more weight on its first words: the subject, and not the circumstances."""
    return asked.opening.of(one.strengths)


@signal(FIRST, relative=True)
def prose(asked: Asked, one: Candidate) -> float:
    """How much it holds of the report's sentences."""
    return asked.prose_terms.of(one.strengths)


@signal(FIRST)
def phrase(asked: Asked, one: Candidate) -> float:
    """Words that stand side by side both in the title and in the symbol."""
    return sum(weight for pair, weight in asked.phrases.items() if pair in one.text)


# Its name, its class and its path.


@signal(FIRST)
def name(asked: Asked, one: Candidate) -> float:
    """The share of its name that the title holds."""
    return sum(part in asked.title.terms for part in one.name_parts) / max(len(one.name_parts), 1)


@signal(FIRST)
def name_words(asked: Asked, one: Candidate) -> float:
    """The whole text holds the rare parts of its name."""
    held = sum(asked.rarity(part) for part in one.name_parts if part in asked.whole.terms)
    return held and held / (sum(map(asked.rarity, one.name_parts)) + 0.7)


@signal(FIRST)
def inside(asked: Asked, one: Candidate) -> float:
    """A term of the title is inside one of its names, as `socket` is in `websocket`."""
    names = " ".join(one.fields[:3])
    return sum(weight for term, weight in asked.long_title_terms if term in names and term not in one.head)


@signal(FIRST)
def named(asked: Asked, one: Candidate) -> float:
    """A sentence spells its name, which says more if that is rare."""
    return one.definition.name in asked.prose.words and asked.rarity("".join(one.name_parts))


@signal(FIRST)
def code(asked: Asked, one: Candidate) -> float:
    """Its name is written as code."""
    return one.definition.name in asked.whole.code


@signal(FIRST)
def qualified(asked: Asked, one: Candidate) -> float:
    """Its name is written after its class's."""
    return bool(one.owners) and (one.owners[-1], one.definition.name) in asked.mentions.qualified


@signal(FIRST)
def owner(asked: Asked, one: Candidate) -> float:
    """The title spells its class."""
    return not asked.title.words.isdisjoint(one.owners)


@signal(FIRST, relative=True)
def owner_title(asked: Asked, one: Candidate) -> float:
    return asked.title_terms.of(one.terms[1])


@signal(FIRST)
def owner_words(asked: Asked, one: Candidate) -> float:
    """The share of its class's name that the sentences hold."""
    parts = parts_of(one.owners[-1]) if one.owners else []
    return sum(part in asked.prose.terms for part in parts) / max(len(parts), 1)


@signal(FIRST)
def path(asked: Asked, one: Candidate) -> float:
    """The name of its file is a word of the question."""
    term = subject_of(one.symbol.path)
    return min(asked.terms.get(term, 0), asked.rarity(term)) if term in asked.terms else 0


@signal(FIRST, relative=True)
def path_title(asked: Asked, one: Candidate) -> float:
    """The title holds words of its folders and its file."""
    return asked.title_terms.of(_path_terms(one.symbol.path))


@signal(FIRST, relative=True)
def path_words(asked: Asked, one: Candidate) -> float:
    return asked.terms.of(_path_terms(one.symbol.path))


@lru_cache(maxsize=10_000)
def _path_terms(path: str) -> list[str]:
    return terms_in(path.rpartition(".")[0]).split()


# What the text points at.


@signal(FIRST)
def frame(asked: Asked, one: Candidate) -> float:
    """It is in a stack trace. The innermost frame of this repository counts most."""
    return 1 / (1 + asked.mentions.frames[one.symbol]) if one.symbol in asked.mentions.frames else 0


@signal(FIRST)
def bare_frame(asked: Asked, one: Candidate) -> float:
    """The same, where there is little but the trace to go by."""
    return (value := frame(asked, one)) and value * asked.report.bareness


@signal(FIRST)
def line(asked: Asked, one: Candidate) -> float:
    return asked.mentions.lines.get(one.symbol, 0)


@signal(FIRST)
def file_named(asked: Asked, one: Candidate) -> float:
    """The text has its file's path, or its module's dotted name."""
    module = one.symbol.path.rpartition(".")[0].split("/")
    is_named = any("/".join(module[start:]) in asked.mentions.modules for start in range(len(module) - 1))
    return is_named or asked.mentions.files.get(one.symbol.path, 0)


# What it is, whatever was asked.


@signal(FIRST)
def size(asked: Asked, one: Candidate) -> float:
    """More happens in a longer function."""
    return log1p(min(len(one.terms[-1]), 1500) / 5) if one.definition.kind in CALLABLE_KINDS else log1p(USUAL_BODY / 5)


@signal(FIRST)
def branches(asked: Asked, one: Candidate) -> float:
    """More can go wrong in a function that decides more."""
    return log1p(sum(map(_BRANCHES.__contains__, one.terms[-1])))


@signal(FIRST)
def manual(asked: Asked, one: Candidate) -> float:
    """A long doc has examples, which look like a report's."""
    return log1p(len(one.terms[3]) / 30)


@signal(FIRST)
def file_size(asked: Asked, one: Candidate) -> float:
    """Each function of a large file is less likely to be the one."""
    return log1p(one.symbol.file.content.size / 5000)


@signal(FIRST)
def file_share(asked: Asked, one: Candidate) -> float:
    """It is much of its file."""
    found = one.definition
    return found.kind in CALLABLE_KINDS and sqrt((found.end - found.start) / (one.symbol.file.content.size or 1))


@signal(FIRST)
def graph(asked: Asked, one: Candidate) -> float:
    """Many files call its name."""
    return popularity(asked.view, one.definition.name)


@signal(FIRST)
def nested(asked: Asked, one: Candidate) -> float:
    """The function around it has its text too, and stands for it."""
    around = one.symbol.parent
    while around and around.kind not in CALLABLE_KINDS:
        around = around.parent
    return around is not None and one.symbol not in asked.mentions.frames and one.symbol not in asked.mentions.lines


@signal(FIRST)
def kind(asked: Asked, one: Candidate) -> float:
    """It is not a function."""
    if one.definition.kind in CALLABLE_KINDS or one.definition.kind == "route":
        return TYPE_COST * ("declaration" in one.definition.tags)
    return TYPE_COST + (one.definition.kind not in TYPE_KINDS) * (1 - TYPE_COST) * kind_cost(one.symbol)


@signal(FIRST)
def origin(asked: Asked, one: Candidate) -> float:
    """It is a test or generated code. An example counts half."""
    return one.origin
