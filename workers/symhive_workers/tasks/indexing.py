"""The tasks behind the jobs `index_folder`, `index_repo` and `watch`, and behind every refresh."""

from symhive.errors import SymhiveError
from symhive.store import indexing, runs
from symhive.store.runs import Lease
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
