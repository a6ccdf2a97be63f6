"""A question in plain words, across repositories.

Ranking by words opens a repository's full-text index and reads its best files, which is too costly to do a thousand
times. So of many repositories, only those whose names and words fit the question best are asked, and the answer names
the rest. This is the one plan that can miss a better row.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from symhive.features.links.index import is_request, routes_matching
from symhive.features.search.question import WordQuery
from symhive.features.search.texts import saturated
from symhive.indexes.shelves import Shelves, fold
from symhive.indexes.text import Needs, TextTable
from symhive.indexes.words import QUICK_BYTES, rarity
from symhive.runtime.glances import Glance
from symhive.server.across.survey import Survey
from symhive.store.repos import Repo

MAX_ASKED = 24
MAX_CLUES = 8  # of each kind


async def search_words(survey: Survey, repos: Sequence[Repo]) -> None:
    text = survey.arguments.get("task") or survey.arguments.get("query", "")
    survey.tally.reopen(repo.name for repo in repos)
    if len(repos) <= MAX_ASKED:
        await survey.ask(repos, survey.as_asked, glancing=False)
        return
    likeliest = await survey.off_the_loop(partial(_by_fit, survey, repos, text))
    if is_request(request := text.strip().strip("`")):  # its words need not be in the repository that serves it
        serving = await survey.sift(likeliest, lambda glance: bool(routes_matching(glance.view(), request)))
        likeliest = list(serving) or likeliest
    survey.tally.pass_over(repo.name for repo in likeliest[MAX_ASKED:])
    await survey.ask_and_unload(likeliest[:MAX_ASKED], survey.as_asked)


def _by_fit(survey: Survey, repos: Sequence[Repo], text: str) -> list[Repo]:
    """BM25, with each repository as one document."""
    question = WordQuery(text)
    stems = (term.removesuffix("i") for term in question.terms)  # the stem of `entry` is `entri`
    parts = _longest({*map(fold, question.code), *stems, *map("".join, pairwise(fold(text).split()))})
    needs = [Needs((f" {word} ",)) for word in _longest(set(question.words))]

    def clues(glance: Glance) -> list[int]:
        """How many names hold each part, and how many files each word."""
        names = b"".join(each.part(Shelves).between(0).read() for each in glance.segments)
        tables = [each.part(TextTable) for each in glance.segments if each.has(TextTable) or each.size < QUICK_BYTES]
        holding = (sum(len(table.holding(each, False) or ()) for table in tables) for each in needs)
        return [*(names.count(part.encode(errors="replace")) for part in parts), *holding]

    found = {repo: survey.look(repo, clues) for repo in survey.in_time(repos)}
    holders = Counter(at for counts in found.values() for at, count in enumerate(counts) if count)
    weights = {at: rarity(count, len(found)) for at, count in holders.items()}
    return sorted(found, key=lambda repo: -sum(weight * saturated(found[repo][at]) for at, weight in weights.items()))


def _longest(words: set[str]) -> list[str]:
    return sorted(filter(None, words), key=lambda word: (-len(word), word))[:MAX_CLUES]
