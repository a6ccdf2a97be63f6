"""The signals for the best candidates only. They cost more, or depend on which those are."""

from math import log1p, sqrt

from symhive.features.search.asked import Candidate, runs_in
from symhive.features.search.leaders import Leaders, subject_of
from symhive.features.search.signals import Signal, signal
from symhive.indexes.terms import words_in

PASSAGE = 12  # terms, which is a line or two
AKIN_LENGTH = 5

SECOND: dict[str, Signal[Leaders]] = {}


@signal(SECOND, relative=True)
def identifiers(leaders: Leaders, one: Candidate) -> float:
    """It holds the very words that the text writes as code."""
    rarities = leaders.asked.identifiers
    return sum(sorted(rarities[word] for word in rarities.keys() & one.words))


@signal(SECOND)
def spelling(leaders: Leaders, one: Candidate) -> float:
    """The share of the title that it holds word for word, and not only by stems."""
    shares = leaders.asked.spellings
    return sum(sorted(shares[word] for word in shares.keys() & words_in(one.source.lower())))


@signal(SECOND)
def passage(leaders: Leaders, one: Candidate) -> float:
    """The share of the title that its names and one passage of its body hold between them."""
    terms, body = leaders.asked.title_terms, one.terms[-1]
    missing = terms.keys() - one.head
    passages = {
        frozenset(missing.intersection(body[at : at + PASSAGE])) for at, term in enumerate(body) if term in missing
    }
    return terms.share(one.head) + max(map(terms.share, passages), default=0)


@signal(SECOND)
def reworded(leaders: Leaders, one: Candidate) -> float:
    """The share of the title that it has only as a synonym or an abbreviation."""
    held = one.head.union(*one.terms[3:])
    return sum(share for term, others, share in leaders.asked.rewordings if term not in held and others & held)


@signal(SECOND)
def akin(leaders: Leaders, one: Candidate) -> float:
    """The share of the title that it has only in a word that begins alike, as `configure` does for `config`."""
    lacking = (term for term, _ in leaders.asked.long_title_terms if term not in one.strengths)
    return leaders.asked.title_terms.share(term for term in lacking if term[:AKIN_LENGTH] in one.text)


@signal(SECOND)
def owner_doc(leaders: Leaders, one: Candidate) -> float:
    """The share of the title that the doc of its class holds."""
    return leaders.doc_share(one.symbol.parent)


@signal(SECOND)
def tested(leaders: Leaders, one: Candidate) -> float:
    """The tests of its file hold the title. They often say in words what the code only does."""
    return leaders.tested.get(subject_of(one.symbol.path), 0)


@signal(SECOND)
def quoted(leaders: Leaders, one: Candidate) -> float:
    """The text quotes it: a message that it gives, or some of its lines."""
    return log1p(len(leaders.asked.runs.intersection(runs_in(one.words))))


@signal(SECOND, relative=True)
def file(leaders: Leaders, one: Candidate) -> float:
    """How well the best candidate in its file matches."""
    return leaders.best_texts[one.symbol.path]


@signal(SECOND, relative=True)
def file_text(leaders: Leaders, one: Candidate) -> float:
    """How well its whole file matches the report's sentences."""
    return leaders.file_scores.get(one.symbol.path, 0)


@signal(SECOND, relative=True)
def file_title(leaders: Leaders, one: Candidate) -> float:
    return leaders.asked.title_terms.score(leaders.file_strengths.get(one.symbol.path, {}))


@signal(SECOND, relative=True)
def around(leaders: Leaders, one: Candidate) -> float:
    """Each term of the title is somewhere near: best in its names, then in its text, then in its file."""
    in_file = leaders.file_strengths.get(one.symbol.path, {})
    return sum(
        weight * (1 if term in one.head else 0.8 if term in one.strengths else 0.4 * in_file.get(term, 0))
        for term, weight in leaders.asked.title_terms.items()
    )


@signal(SECOND)
def called(leaders: Leaders, one: Candidate) -> float:
    """The best candidates call it. A report names what was called, and the fault is often further in."""
    return sqrt(leaders.callees.get(one.symbol, 0))


@signal(SECOND)
def called_file(leaders: Leaders, one: Candidate) -> float:
    """They call something in its file."""
    return sqrt(leaders.calls_into(one.symbol.path))


@signal(SECOND)
def mentioned(leaders: Leaders, one: Candidate) -> float:
    """The best candidates have its name. Unlike a call, this reaches overrides, properties and callbacks."""
    chance = leaders.words.get(one.definition.name.encode(), 0)
    return chance and sqrt(chance / sqrt(len(leaders.asked.view.defining[one.definition.name]) or 1))


@signal(SECOND)
def folder(leaders: Leaders, one: Candidate) -> float:
    """The best candidates are in other files of its folder."""
    return sqrt(leaders.beside(one.symbol.path))


@signal(SECOND)
def sibling(leaders: Leaders, one: Candidate) -> float:
    """The best candidates are other members of its class."""
    return sqrt(leaders.siblings(one.symbol))
