"""The tasks behind the jobs `index_folder`, `index_repo` and `watch`, and behind every refresh."""

from itertools import accumulate

from symhive.base.errors import SymhiveError
from symhive.store import indexing, runs
from symhive.store.repos import Source
from symhive.store.runs import Lease
from symhive_workers import clones
from symhive_workers.hosts.tokens import Tokens
from symhive_workers.registry import Context, task
from symhive_workers.run import parse_batch, run_if_due


def _fail_listing(context: Context, error: SymhiveError, repo_id: str) -> None:
    runs.fail(context.redis, repo_id, error, context.task_id)
    indexing.start_due(context.redis, repo_id)


def _fail_parsing(context: Context, error: SymhiveError, repo_id: str, fence: int, **_: int) -> None:
    runs.fail(context.redis, repo_id, error, fence)
    indexing.start_due(context.redis, repo_id)


@task(on_failure=_fail_listing)
def index(context: Context, repo_id: str) -> None:
    run_if_due(context, repo_id)


@task(on_failure=_fail_parsing)
def parse(context: Context, repo_id: str, fence: int, window: int, batch: int) -> None:
    parse_batch(context, Lease(repo_id, fence, window), batch)


@task()
def leading_ref(context: Context, url: str, path: str) -> str:
    """The branch, tag or commit id with which `path` begins, or else all of it."""
    refs = list(accumulate(path.split("/"), "{}/{}".format))
    token = Tokens(context.redis, context.settings).for_url(url)
    commits = clones.remote_commits([Source(url, "", url=url, ref=ref) for ref in refs], context.settings, token)
    known = [ref for ref, commit in zip(refs, commits, strict=True) if commit or clones.COMMIT_ID.fullmatch(ref)]
    return known[-1] if known else path
