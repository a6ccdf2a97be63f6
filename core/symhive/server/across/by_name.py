"""`search_symbols` across repositories.

The tables give each repository a ceiling, which none of its symbols can score above. Repositories are ranked from the
highest ceiling down, until the next ceiling is below the page's last row. So the page is the one that ranking all of
them would give, at the cost of ranking a few.
"""

from bisect import insort
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from symhive.features.links.index import is_request
from symhive.features.search.by_name import rank_by_name
from symhive.features.search.ceiling import Ceiling
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Ranking
from symhive.features.search.ranker import MAX_NAME_LENGTH, reads_as_words
from symhive.runtime.answer import Listing, Page
from symhive.runtime.call import Call
from symhive.runtime.glances import Glance
from symhive.server.across.by_words import search_words
from symhive.server.across.survey import MIN_COUNTED, Survey
from symhive.snapshot.view import View
from symhive.store.repos import Repo
from symhive.tools.core.search_symbols import ranked


async def search_names(survey: Survey, repos: Sequence[Repo]) -> None:
    """Typos and abbreviations are tried only if no repository has a name that holds the query, and words last."""
    query = survey.arguments["query"].strip().strip("`")
    if not query:
        await survey.ask_until_full(repos, survey.as_asked)
        return
    if len(query.split()) != 1 or len(query) > MAX_NAME_LENGTH or is_request(query):
        await search_words(survey, repos)
        return
    ceiling = Ceiling(query)
    for loosely, ceiling_of in ((False, ceiling.of), (True, ceiling.of_loose)):
        survey.tally.reopen(repo.name for repo in repos)
        contest = _Contest(survey, query, loosely)
        if await contest.hold(await survey.sift(repos, ceiling_of)):
            return
    if reads_as_words(query):
        await search_words(survey, repos)
    else:
        await survey.ask(repos[:1], survey.as_asked)  # to word the answer that there is nothing


class _Contest:
    def __init__(self, survey: Survey, query: str, loosely: bool) -> None:
        self._survey, self._query, self._loosely = survey, query, loosely
        self._page: list[tuple[float, str]] = []  # each row's negated score and its repository, the best first
        self._totals: dict[str, int] = {}
        self._total = 0
        self._beaten: list[str] = []

    async def hold(self, ceilings: Mapping[Repo, float]) -> bool:
        """Whether anything matches."""
        survey = self._survey
        await survey.off_the_loop(partial(self._rank_all, ceilings))
        rows = Counter(name for _, name in self._page)
        survey.tally.count({name: total for name, total in self._totals.items() if name not in rows})
        survey.tally.leave_uncounted(self._beaten)

        async def question(call: Call) -> Listing:
            page = Page(rows[call.repo.name], 0, survey.arguments["max_tokens"])
            explain = survey.arguments["explain"]
            return await call.read(lambda view: ranked(self._rank(view, page.max_results), page, explain))

        await survey.ask([repo for repo in ceilings if repo.name in rows], question)
        return bool(rows)

    def _rank_all(self, ceilings: Mapping[Repo, float]) -> None:
        for repo in self._survey.in_time(sorted(ceilings, key=lambda repo: -round(ceilings[repo], 2))):
            has_counted_enough = len(self._totals) >= MIN_COUNTED and self._total > self._survey.wanted
            if has_counted_enough and not self._would_be_shown(ceilings[repo], repo):
                self._beaten.append(repo.name)
                continue
            ranking = self._survey.look(repo, partial(self._ranking_of, repo))
            self._totals[repo.name] = ranking.total
            self._total += ranking.total
            for hit in ranking.hits:
                insort(self._page, (-round(hit.score, 2), repo.name))
            del self._page[self._survey.wanted :]

    def _ranking_of(self, repo: Repo, glance: Glance) -> Ranking:
        """Each hit costs reading a file, so more than the best are ranked only if that one is shown."""
        view = glance.view()
        best = self._rank(view, 1)
        has_more = best.total > 1 and best.hits and self._would_be_shown(best.hits[0].score, repo)
        return self._rank(view, self._survey.wanted) if has_more else best

    def _would_be_shown(self, score: float, repo: Repo) -> bool:
        return len(self._page) < self._survey.wanted or (-round(score, 2), repo.name) < self._page[-1]

    def _rank(self, view: View, wanted: int) -> Ranking:
        given = self._survey.arguments
        scope = Filters.of(view, given["kind"], given["language"], given["file_pattern"])
        return rank_by_name(view, self._query, scope, wanted, loosely=self._loosely)
