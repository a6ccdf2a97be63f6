"""`search_text` across repositories. Rows come in the order of the repositories' names."""

from collections.abc import Iterator, Sequence
from functools import partial

from symhive.base.limits import KB, MB
from symhive.features.search.filters import Filters
from symhive.features.search.patterns import TextPattern, pattern_of
from symhive.features.search.text import files_in, lines_in
from symhive.indexes.cover import cover_of
from symhive.indexes.text import MAX_SPELLINGS, Needs
from symhive.runtime.glances import Glance
from symhive.runtime.structural import needs_of_shape
from symhive.server.across.survey import MIN_COUNTED, Survey
from symhive.snapshot.symbol import File
from symhive.store.repos import Repo
from symhive.tools.core.search_text import terms_sought

# Once the page is full, counting goes on until this much source has been read. That takes a few hundredths of a second.
COUNTED_BYTES = 8 * MB
BYTES_PER_FILE, BYTES_PER_REPO = 4 * KB, 40 * KB  # what fetching costs besides, in the same measure
FEW_SPELLINGS = 8  # enough to tell whether a repository may hold a text at all


async def search_text(survey: Survey, repos: Sequence[Repo]) -> None:
    given = survey.arguments
    terms = terms_sought(given["query"], given["terms"], given["regex"], given["ignore_case"], given["structural"])
    if given["structural"]:
        holding = await survey.sift(repos, lambda glance: any(_files(survey, glance, needs_of_shape(terms[0]))))
        await survey.ask_until_full(list(holding) or repos[:1], survey.as_asked)
        return
    pattern = pattern_of(terms, given["regex"], given["ignore_case"], given["multiline"])
    totals = await survey.off_the_loop(partial(_totals, survey, repos, pattern))
    rows: dict[Repo, int] = {}
    room = survey.wanted
    for repo, total in totals.items():
        if total and room:
            rows[repo] = min(total, room)
            room -= rows[repo]
    rows = rows or {repos[0]: survey.wanted}  # one repository words the answer that there is nothing
    survey.tally.count({repo.name: total for repo, total in totals.items() if total is not None and repo not in rows})
    survey.tally.leave_uncounted(repo.name for repo, total in totals.items() if total is None)
    await survey.ask(rows, lambda call: survey.as_asked(call, max_results=rows[call.repo]))


def _totals(survey: Survey, repos: Sequence[Repo], pattern: TextPattern) -> dict[Repo, int | None]:
    """Each one's number of rows. `None`: it has the words, but enough rows come before its own."""
    found, read = 0, 0
    rows_in = files_in if survey.arguments["files_only"] else lines_in

    def total_in(glance: Glance) -> int | None:
        nonlocal found, read
        likely = partial(_files, survey, glance, pattern.needs, pattern.ignore_case)
        if found > survey.wanted and read > COUNTED_BYTES and len(repos) > MIN_COUNTED:
            return None if any(likely(FEW_SPELLINGS)) else 0
        if not (files := list(likely())):
            return 0
        _, total = rows_in(files, pattern, skip=0, limit=0)
        found += total
        read += BYTES_PER_REPO + sum(BYTES_PER_FILE + file.content.size for file in files)
        return total

    return {repo: survey.look(repo, total_in) for repo in survey.in_time(repos)}


def _files(
    survey: Survey, glance: Glance, needs: Needs, ignore_case: bool = False, max_spellings: int = MAX_SPELLINGS
) -> Iterator[File]:
    view = glance.view()
    scope = Filters.of(view, "", survey.arguments["language"], survey.arguments["file_pattern"])
    return filter(scope.has_file, cover_of(view).holding(needs, ignore_case, max_spellings))
