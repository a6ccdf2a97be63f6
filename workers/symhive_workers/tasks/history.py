"""The tasks behind the history tools and `get_review_context`."""

from contextlib import suppress
from typing import Any

import msgspec

from symhive.base.errors import NotFoundError
from symhive.features.changes.commits import Log, NoHistoryError, NotFetchedError, PartialCloneError
from symhive.snapshot.symbol import Symbol
from symhive.store import snapshots
from symhive_workers import clones
from symhive_workers.history import compare, log
from symhive_workers.history.lineage import Lineage, files_of
from symhive_workers.history.repository import Repository
from symhive_workers.hosts.tokens import Tokens
from symhive_workers.registry import Context, task


@task()
def fetch_history(context: Context, repo_id: str) -> None:
    """The only task here that uses the network. The others raise `NotFetchedError` when this must run first."""
    source = context.repo(repo_id).source
    token = Tokens(context.redis, context.settings).for_url(source.url)
    clones.fetch_history(source, context.settings, token, lambda: context.repo(repo_id))


@task()
def compare_versions(
    context: Context,
    repo_id: str,
    base: str,
    target: str,
    from_fork: bool,
    paths: list[str],
    is_confined: bool,
    is_fetched: bool = False,
) -> Any:
    """Without a target, compares with what is indexed. Without a base, compares with the commit before the target."""
    repository = Repository(context, repo_id, is_fetched)
    is_folder = bool(repository.root) and not target
    last = repository.commit_of(target or "HEAD")
    first = repository.commit_of(base) if base else last if is_folder else repository.parent_of(last)
    if is_confined:
        repository.require_own(first, last)
    fork = repository.fork_point(first, last) if from_fork and base else first
    is_unrelated = bool(first and last and not fork)
    first = fork or first
    if is_folder:
        found = compare.with_folder(repository, first, paths)
    else:
        found = compare.between_commits(repository, first, last, paths)
    if is_unrelated:
        found.notes.append(f"No commit in common with {base} was found, so what {base} has gained shows as undone.")
    if is_unrelated or not first:
        found.notes += repository.notes
    return msgspec.to_builtins(found)


@task()
def compare_with_index(context: Context, repo_id: str, target: str) -> Any:
    repository = Repository(context, repo_id)
    commit = repository.commit_of(target)
    if repository.root:
        return msgspec.to_builtins(compare.with_folder(repository, commit))
    return msgspec.to_builtins(compare.between_commits(repository, commit, repository.head))


@task()
def folder_log(context: Context, repo_id: str, path: str, since: int, limit: int = log.MAX_COMMITS) -> Any:
    return msgspec.to_builtins(log.folder_log(Repository(context, repo_id, holding=path), path, since, limit))


@task()
def recent_log(context: Context, repo_id: str, limit: int) -> Any:
    """The latest commits, or `None` if the history would have to be fetched first."""
    with suppress(NotFetchedError):
        return folder_log(context, repo_id, "", 0, limit)
    return None


@task()
def file_log(context: Context, repo_id: str, path: str, since: int) -> Any:
    return msgspec.to_builtins(log.file_log(Repository(context, repo_id, holding=path), path, since))


@task()
def symbol_log(context: Context, repo_id: str, path: str, since: int, local_id: str) -> Any:
    files = files_of(context, snapshots.entries_of(context.redis, repo_id, [path]))
    if not files or local_id not in files[0].content.local_ids:
        raise NotFoundError(f"{path} has just changed. Ask again.")
    lineage = Lineage(context, Symbol(files[0], files[0].content.local_ids.index(local_id)))
    try:
        repository = Repository(context, repo_id, holding=path)
    except NoHistoryError:
        note = "This folder has no git, so these are the changes that the index remembers."
        return msgspec.to_builtins(Log(list(lineage.through_generations(repo_id)), [note]))
    commits = list(lineage.through_uncommitted(repository)) if repository.root else []
    try:
        for commit in lineage.through_commits(repository, since):
            commits.append(commit)
    except PartialCloneError as error:
        if not commits:
            raise
        repository.notes[:] = [f"Earlier changes cannot be read. {error}"]
    return msgspec.to_builtins(log.finished(repository, commits, log.MAX_COMMITS))


@task()
def blame(context: Context, repo_id: str, path: str, lines: list[int]) -> Any:
    return msgspec.to_builtins(log.blame(Repository(context, repo_id, holding=path), path, lines))
