"""`git log` and `git blame`."""

import re
from collections.abc import Iterator
from typing import Any

from symhive.base.git import GitError
from symhive.base.privacy import without_secrets
from symhive.base.text import decode
from symhive.features.changes.commits import Blame, Commit, FileEdit, Log, PartialCloneError
from symhive.store import history
from symhive.store.contents import chunks
from symhive_workers.history.records import RAW, Difference, differences_in
from symhive_workers.history.repository import Repository

MAX_COMMITS = 10_000
MAX_SUBJECT_LENGTH = 200
_FORMAT = "--format=%x00%x00%x00%H%x00%aN%x00%aE%x00%at%x00%s"
_COUNTED = ("--numstat", "--relative")
_UNCOUNTED = (
    "This partial clone lacks old versions of files, so lines are not counted (shown as 0) or blamed, "
    "and a file that was edited as it was renamed is not followed. `git backfill` or `git log --stat` fetches them."
)
_COMMIT_START = re.compile(rb"\0{3}(?=[0-9a-f]{40})")
_COUNTS = re.compile(rb"(?:^|(?<=\0))\n?(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)")
_BLAME_PART = re.compile(
    rb"^([0-9a-f]{40,}) \d+ \d+ (\d+)\n(?:author (.*)\nauthor-mail <(.*)>\nauthor-time (\d+))?", re.M
)


def folder_log(repository: Repository, folder: str, since: int, limit: int) -> Log:
    """Each commit has only its edits inside `folder`."""
    commits = [commit for commit, _ in _history(repository, folder or ".", since, limit)]
    edits = _edits_of(repository, [each.id for each in commits])
    for commit in commits:
        placed = _placed(repository, edits[commit.id])
        commit.edits = [each for each in placed if not folder or each.path.startswith(f"{folder}/")]
    return finished(repository, commits, limit)


def file_log(repository: Repository, path: str, since: int) -> Log:
    """The commits that changed a file, following renames."""
    commits = []
    for commit, rest in _history(repository, path, since, MAX_COMMITS, "--follow", *_COUNTED):
        commit.edits = _placed(repository, _edits_in(rest))
        commits.append(commit)
    return finished(repository, commits, MAX_COMMITS)


def file_versions(repository: Repository, path: str, start: str, since: int) -> list[tuple[Commit, Difference]]:
    """The file's versions from the commit `start` backwards. A commit is never listed before its descendants."""
    found = _history(repository, path, since, MAX_COMMITS, "--follow", "--date-order", *RAW, start=start)
    return [(commit, each) for commit, rest in found for each in differences_in(rest, repository.prefix)]


def finished(repository: Repository, commits: list[Commit], limit: int) -> Log:
    cut = [f"Only the last {limit:,} commits were read."] if len(commits) >= limit else []
    return Log(commits, [*repository.notes, *cut] if repository.head else ["There are no commits yet."])


def blame(repository: Repository, path: str, lines: list[int]) -> list[Blame]:
    """One `Blame` for each commit. A folder's file is blamed as it is on disk, so that its lines match the index."""
    span = ["-L", "{},{}".format(*lines)] if lines else []
    version = [] if repository.root else [repository.head]
    try:
        output = repository.git("blame", "--incremental", "--no-ignore-revs-file", *span, *version, paths=[path])
    except PartialCloneError:
        return []  # contributors are then ranked by commits, and the log's note says why
    except GitError as error:
        if repository.head and "no such path" not in str(error):
            raise
        return []
    found: dict[bytes, Blame] = {}
    for commit, count, author, email, time in _BLAME_PART.findall(output):
        if commit not in found:
            found[commit] = Blame(decode(author), decode(email), int(time or 0), bool(commit.strip(b"0")))
        found[commit].lines += int(count)
    return list(found.values())


def _edits_of(repository: Repository, commits: list[str]) -> dict[str, list[FileEdit]]:
    redis, repo_id = repository.context.redis, repository.repo.id
    edits = history.read_edits(redis, repo_id, commits)
    for chunk in chunks(each for each in commits if each not in edits):
        options = ("--no-walk", "--stdin", *_COUNTED)
        counted = {
            commit.id: _edits_in(rest) for commit, rest in _log(repository, *options, stdin="\n".join(chunk).encode())
        }
        if not repository.notes:  # in a shallow clone, the oldest commit seems to add everything
            history.save_edits(redis, repo_id, counted)
        edits |= counted
    return edits


def _placed(repository: Repository, edits: list[FileEdit]) -> list[FileEdit]:
    """Makes the edits' paths relative to the indexed folder."""
    if not (prefix := repository.prefix):
        return edits
    return [FileEdit(prefix + each.path, each.added, each.removed, each.was and prefix + each.was) for each in edits]


def _edits_in(output: bytes) -> list[FileEdit]:
    """A binary file has `-` for its counts."""
    if output.lstrip(b"\n").startswith(b":"):  # `_log` fell back to names without counts
        return [
            FileEdit(new.path, 0, 0, old.path if old.path != new.path else "") for old, new in differences_in(output)
        ]
    return [
        FileEdit(decode(path), int(added.strip(b"-") or 0), int(removed.strip(b"-") or 0), decode(was))
        for added, removed, was, path in _COUNTS.findall(output)
    ]


def _history(
    repository: Repository, path: str, since: int, limit: int, *options: str, start: str = ""
) -> Iterator[tuple[Commit, bytes]]:
    if start := start or repository.head:
        bounds = [f"--max-count={limit}", *([f"--max-age={since}"] if since else [])]
        # Without a path, git need not compare trees.
        is_whole = path == "." and not repository.line("rev-parse", "--show-prefix")
        yield from _log(repository, "--no-merges", *bounds, *options, start, paths=[] if is_whole else [path])


def _log(repository: Repository, *options: str, **more: Any) -> Iterator[tuple[Commit, bytes]]:
    """Each commit, with what git printed below it."""
    usual = ("-z", "--root", "--no-color", "--encoding=UTF-8", _FORMAT)
    try:
        output = repository.git("log", *usual, "-M", *options, **more)
    except PartialCloneError:  # commits and trees alone still tell which files changed
        names_only = [each for option in options for each in (RAW if option == "--numstat" else [option])]
        output = repository.git("log", *usual, "-M100%", *names_only, **more)
        if _UNCOUNTED not in repository.notes:
            repository.notes.append(_UNCOUNTED)
    for record in _COMMIT_START.split(output)[1:]:
        *fields, rest = record.split(b"\0", 5)
        commit, author, email, time, subject = map(decode, fields)
        yield Commit(commit, author, email, int(time or 0), without_secrets(subject)[:MAX_SUBJECT_LENGTH]), rest
