"""Bare clones: one for each URL, shared by its refs, and shallow until its history is asked for.

Only a fetch takes a clone's lock. Git reads safely beside a fetch, so reading never waits for the network.
"""

import fcntl
import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from redis import Redis

from symhive.base.errors import NotFoundError, UnavailableError
from symhive.base.git import GitError, git, ref_candidates
from symhive.base.hosts.host import Pull, Token
from symhive.base.ignore_rules import IGNORE_FILE, IgnoreRules
from symhive.base.saved_text import ignore_text
from symhive.base.settings import Settings
from symhive.base.text import printable
from symhive.store import repos
from symhive.store.connection import NO_ROOM
from symhive.store.repos import Repo, Source
from symhive_workers.listing import BAD_NAME, Found, check_count
from symhive_workers.remote import NoSuchRefError, OnMove, OtherHashError, Remote
from symhive_workers.transfer import CHECK_SECONDS, Check, always_wanted, wait

COMMIT_ID = re.compile("[0-9a-f]{7,64}")
_FULL_HISTORY = "symhive-full-history"  # a marker file in the clone
_ALL_REFS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_PEELED_FIRST = ("^{}", "")  # an annotated tag is listed twice, and with this suffix it gives its commit
_WAITS_FOR_ROOM = (1, 2, 4, 15, 40, 0)  # seconds after each try that met a full disk
_NOT_FILES = {b"120000": "symlink", b"160000": "submodule"}


def clone_path(url: str, settings: Settings) -> Path:
    return settings.data_folder / "clones" / f"{hashlib.sha256(url.lower().encode()).hexdigest()[:16]}.git"


def fetch(
    source: Source, settings: Settings, token: Token, check: Check = always_wanted, on_move: OnMove | None = None
) -> str:
    """Updates the ref in the clone and returns its commit, or an empty string if the repository has no commits."""
    # It gives up in the end, because the fetch itself may be what fills the disk.
    for pause in _WAITS_FOR_ROOM:
        try:
            return _fetch(source, settings, token, check, on_move)
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
        wait(pause, check)
    raise UnavailableError(f"The disk that holds {settings.data_folder} has no room for {source.url}. Free some space.")


def _fetch(source: Source, settings: Settings, token: Token, check: Check, on_move: OnMove | None) -> str:
    remote = Remote(source, settings, token, check, on_move)
    with _locked(source, settings, check) as clone:
        kept = f"refs/symhive/{source.repo_id}"
        depth = () if has_history(clone) else ("--depth=1",)
        try:
            _fetch_into(clone, remote, depth, [f"+{source.ref or 'HEAD'}:{kept}"])
        except NoSuchRefError:
            if COMMIT_ID.fullmatch(source.ref):
                _fetch_history(clone, remote)  # servers do not expand short commit ids, so look in the history
                return _commit_of(clone, source.ref)
            if source.ref or remote.refs(["refs/heads/*"]):
                raise
            return ""
        return _commit_of(clone, kept)


def has_history(clone: Path) -> bool:
    return (clone / _FULL_HISTORY).exists()


def fetch_history(source: Source, settings: Settings, token: Token, check: Check = always_wanted) -> None:
    """Bring every branch and tag into the clone, in full."""
    with _locked(source, settings, check) as clone:
        _fetch_history(clone, Remote(source, settings, token, check))


def fetch_pull(
    source: Source, holder: Source, pull: Pull, settings: Settings, token: Token, check: Check
) -> tuple[str, str]:
    """Brings a pull request from its `holder`, which may be a fork. Returns the commits of its base and its head."""
    with _locked(source, settings, check) as clone:
        kept = f"refs/symhive/pulls/{pull.number}"
        Remote(holder, settings, token, check).fetch(clone, (), [f"+{pull.ref}:{kept}"])
        return _commit_of(clone, f"refs/heads/{pull.base}"), _commit_of(clone, kept)


def remote_commits(
    sources: Sequence[Source], settings: Settings, token: Token, on_move: OnMove | None = None
) -> list[str]:
    """The current commit of each ref of one URL, or an empty string for one that is gone. It fetches no objects."""
    refs = [source.ref or "HEAD" for source in sources]
    remote = Remote(sources[0], settings, token, on_move=on_move)
    listed = remote.refs([ref + peel for ref in refs for peel in _PEELED_FIRST])
    spellings = ([name + peel for name in ref_candidates(ref) for peel in _PEELED_FIRST] for ref in refs)
    return [next((listed[name] for name in names if name in listed), "") for names in spellings]


def list_commit(repo: Repo, clone: Path, commit: str) -> tuple[dict[str, Found], str]:
    """The files, each with its object id as its stamp, and the text of the ignore file."""
    if not commit:
        return {}, ""
    files = {}
    for line in git(clone, "ls-tree", "-r", "-l", "-z", operands=[commit]).split(b"\0")[:-1]:
        about, _, name = line.partition(b"\t")
        mode, _, object_id, size = about.split()
        path = os.fsdecode(name)
        if printable(path) != path:
            files[printable(path)] = BAD_NAME
        else:
            files[path] = (
                Found(skipped=_NOT_FILES[mode]) if mode in _NOT_FILES else Found(int(size), object_id.decode())
            )
    rules = files.get(IGNORE_FILE, Found()).stamp
    ignore_file = ignore_text(git(clone, "cat-file", "blob", rules) if rules else b"")
    is_excluded = IgnoreRules(ignore_file, repo.extra_ignore_patterns).excludes
    files = {path: found for path, found in files.items() if not is_excluded(path)}
    check_count(len(files), repo)
    return files, ignore_file


def remove_unused(redis: Redis, settings: Settings) -> None:
    present = set((settings.data_folder / "clones").glob("*.git"))  # listed first, so that a new clone is spared
    for clone in present - {clone_path(repo.source.url, settings) for repo in repos.every(redis)}:
        with suppress(BlockingIOError), _lock(clone):
            shutil.rmtree(clone, ignore_errors=True)


@contextmanager
def _lock(clone: Path, check: Check | None = None) -> Iterator[None]:
    """Waits for as long as `check` allows; without one, raises `BlockingIOError` if the lock is taken.

    Git inherits the lock, so it also holds while the git of a killed worker is still writing.
    """
    clone.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with clone.with_suffix(".lock").open("w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if not check:
                    raise
            check()
            time.sleep(CHECK_SECONDS)
        os.set_inheritable(lock.fileno(), True)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # explicit, since a credential helper's daemon may share the file


@contextmanager
def _locked(source: Source, settings: Settings, check: Check) -> Iterator[Path]:
    clone = clone_path(source.url, settings)
    with _lock(clone, check):
        # Nothing else writes here, so these were left by a git that was killed.
        for pattern in ("*.lock", "refs/**/*.lock", "reftable/*.lock", "objects/pack/tmp_*"):
            for stale in list(clone.glob(pattern)):
                stale.unlink()
        if not (clone / "objects").exists():
            _create(clone, "sha1")
        yield clone


def _create(clone: Path, object_format: str) -> None:
    shutil.rmtree(clone, ignore_errors=True)
    git(clone.parent, "init", "--bare", "--quiet", "--template=", f"--object-format={object_format}", clone.name)


def _commit_of(clone: Path, ref: str) -> str:
    try:
        return git(clone, "rev-parse", "--verify", operands=[f"{ref}^{{commit}}"]).decode().strip()
    except GitError:
        raise NotFoundError("That ref names no commit. Give a branch, a tag or a commit id.") from None


def _fetch_history(clone: Path, remote: Remote) -> None:
    deepen = ("--unshallow",) if (clone / "shallow").exists() else ()
    _fetch_into(clone, remote, ("--prune", *deepen), _ALL_REFS)
    (clone / _FULL_HISTORY).touch()


def _fetch_into(clone: Path, remote: Remote, options: Sequence[str], refs: Sequence[str]) -> None:
    try:
        remote.fetch(clone, options, refs)
    except OtherHashError as error:  # a clone must use its remote's hash algorithm, which is learned only now
        _create(clone, error.object_format)
        remote.fetch(clone, [each for each in options if each != "--unshallow"], refs)
