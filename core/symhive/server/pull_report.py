"""What the comment on a pull request says.

Whoever can read a repository can read the comments on its pull requests, and symhive does not know who that is. So the
invariant is that a comment is made from a review which has read only the other repositories that all those readers may
see: the public ones on the same host, and, if the pull request is not public itself, those that the operator has
listed. A first review reads them all. It only tells which to ask the host about, and how many cannot be named.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from msgspec import Struct, structs

from symhive.base.access import matches
from symhive.base.errors import UnavailableError
from symhive.features.changes.report import Report, Use
from symhive.runtime.call import Call
from symhive.store.repos import Repo
from symhive.tools.core.review import report_on

INDEX_SECONDS = 600
HOST_SECONDS = 600

_ONLY_PUBLIC = "Repositories that are not public were not checked."


class Fetched(Struct, frozen=True):
    base: str
    head: str
    is_public: bool


async def report_for_comment(call: Call, pull: Fetched, shared: Sequence[str]) -> Report:
    """`shared` has patterns for the repositories that the readers of every private one may see."""
    others: dict[str, Repo] = {}

    def any_other(repo: Repo) -> bool:
        others[repo.name] = repo
        return True

    whole = await _report(call, pull, any_other)
    if not others:
        return whole
    seen = {name for name in others if not pull.is_public and any(matches(each, name) for each in shared)}
    if unsure := [others[name].id for name in {each.repo for each in _uses(whole) if each.repo} - seen]:
        arguments = {"repo_id": call.repo.id, "others": unsure}
        public = await call.ask("public_among", arguments, "network", HOST_SECONDS)
        seen |= {name for name, repo in others.items() if repo.id in public}
    shown_ids = {others[name].id for name in seen}
    shown = await _report(call, pull, lambda repo: repo.id in shown_ids)
    if pull.is_public:  # even a count would let a stranger find out what private code uses
        return structs.replace(shown, notes=[_ONLY_PUBLIC, *shown.notes])
    verdict = "incomplete" if shown.verdict == "passes" != whole.verdict else shown.verdict
    return structs.replace(shown, verdict=verdict, notes=[*_unnamed(_uses(whole), seen), *shown.notes])


async def _report(call: Call, pull: Fetched, may_name: Callable[[Repo], bool]) -> Report:
    """The pull request is laid over the indexed commit, so that must hold still."""
    repo = await call.store.until(call.repo.id, lambda each: not each.pending, INDEX_SECONDS) or call.repo
    call = replace(call, target=repo, doubts=[])
    async with call.service.timekeeper.timing("review_pull", only_reads=True) as question:
        report = await report_on(call, f"{pull.base}...{pull.head}", may_name)
    if (await call.store.repos()).get(repo.id, repo).generation != repo.generation:
        raise UnavailableError(f"{repo.name} changed during the review.")
    if question.was_cut_short and report.verdict == "passes":
        return structs.replace(report, verdict="incomplete", notes=["The review ran out of time.", *report.notes])
    return report


def _uses(report: Report) -> list[Use]:
    return [use for changed in (*report.breaking, *report.risky) for use in changed.breaks]


def _unnamed(uses: Sequence[Use], seen: Collection[str]) -> list[str]:
    if not (hidden := [each for each in uses if each.repo and each.repo not in seen]):
        return []
    count = len({each.repo for each in hidden})
    verb = "breaks" if any(each.is_proven for each in hidden) else "may break"
    return [
        f"This change {verb} code in {count} other {'repositories' if count > 1 else 'repository'}, which not every "
        "reader here may see. Run symhive review with your own key for the places."
    ]
