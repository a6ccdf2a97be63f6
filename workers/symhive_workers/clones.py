"""Bare clones: one for each URL, shared by its refs, and shallow until its history is asked for."""

import fcntl
import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from redis import Redis

from symhive.errors import NotFoundError, SymhiveError, UnavailableError
from symhive.git import GitError, credentials_for, git, ref_candidates
from symhive.settings import Settings
from symhive.store import repos
from symhive.store.repos import Repo, Source
from symhive.text import decode
from symhive_workers.listing import BAD_NAME, IGNORE_FILE, Found, check_count, own_ignore_rules, printable

COMMIT_ID = re.compile("[0-9a-f]{7,40}")
_FULL_HISTORY = "symhive-full-history"  # a marker file in the clone
_ALL_REFS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_FETCH = ("fetch", "--quiet", "--no-tags")
_PEELED_FIRST = ("^{}", "")  # an annotated tag is listed twice, and with this suffix it gives its commit
_PAUSES = (1, 4, 15)  # seconds before each new try, when the host is rate-limiting or overloaded
_NOT_FILES = {b"120000": "symlink", b"160000": "submodule"}


def clone_path(url: str, settings: Settings) -> Path:
    return settings.data_folder / "clones" / f"{hashlib.sha256(url.lower().encode()).hexdigest()[:16]}.git"


def fetch(source: Source, settings: Settings) -> str:
    """Bring the ref up to date in the clone, and return its commit."""
    with _locked(source, settings) as clone:
        is_short_id = COMMIT_ID.fullmatch(source.ref) and len(source.ref) < 40
        if is_short_id and not _remote_refs(source, settings, [source.ref]):
            _fetch_history(clone, source, settings)  # a server does not expand a short commit id
            return _commit_of(clone, source.ref)
        kept = f"refs/symhive/{source.repo_id}"
        depth = () if (clone / _FULL_HISTORY).exists() else ("--depth=1",)
        _ask_remote(clone, source, settings, *_FETCH, *depth, refs=[f"+{source.ref or 'HEAD'}:{kept}"])
        return _commit_of(clone, kept)


def with_history(source: Source, settings: Settings, *, update: bool = False) -> Path:
    """The clone with every branch and tag in full. Without `update`, only the first call fetches."""
    with _locked(source, settings) as clone:
        if update or not (clone / _FULL_HISTORY).exists():
            _fetch_history(clone, source, settings)
        return clone


def remote_commits(sources: Sequence[Source], settings: Settings) -> list[str]:
    """Where these refs of one URL are now, or nothing for one that is gone. No object is fetched."""
    refs = [source.ref or "HEAD" for source in sources]
    listed = _remote_refs(sources[0], settings, [ref + peel for ref in refs for peel in _PEELED_FIRST])
    spellings = ([name + peel for name in ref_candidates(ref) for peel in _PEELED_FIRST] for ref in refs)
    return [next((listed[name] for name in names if name in listed), "") for names in spellings]


def list_commit(repo: Repo, clone: Path, commit: str) -> dict[str, Found]:
    """A file's stamp is its object id."""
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
    is_excluded = own_ignore_rules(repo, git(clone, "cat-file", "blob", rules) if rules else b"")
    files = {path: found for path, found in files.items() if not is_excluded(path)}
    check_count(len(files), repo)
    return files


def remove_unused(redis: Redis, settings: Settings) -> None:
    present = set((settings.data_folder / "clones").glob("*.git"))  # first, so that a new one is spared
    for clone in present - {clone_path(repo.source.url, settings) for repo in repos.every(redis)}:
        with _lock(clone):
            shutil.rmtree(clone, ignore_errors=True)


@contextmanager
def _lock(clone: Path) -> Iterator[None]:
    """Git inherits the lock, so it also holds while the git of a killed worker is still writing."""
    clone.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with clone.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.set_inheritable(lock.fileno(), True)
        yield


@contextmanager
def _locked(source: Source, settings: Settings) -> Iterator[Path]:
    clone = clone_path(source.url, settings)
    with _lock(clone):
        # Nothing else writes here, so any lock of git's own was left by a process that was killed.
        for stale in (*clone.glob("*.lock"), *clone.glob("refs/**/*.lock")):
            stale.unlink()
        if not (clone / "objects").exists():
            git(clone.parent, "init", "--bare", "--quiet", "--template=", clone.name)
        yield clone


def _commit_of(clone: Path, ref: str) -> str:
    try:
        return git(clone, "rev-parse", "--verify", operands=[f"{ref}^{{commit}}"]).decode().strip()
    except GitError:
        raise NotFoundError("That ref names no commit. Give a branch, a tag or a commit id.") from None


def _remote_refs(source: Source, settings: Settings, patterns: list[str]) -> dict[str, str]:
    listed = _ask_remote("/", source, settings, "ls-remote", refs=patterns)
    return {decode(name): decode(commit) for commit, name in map(bytes.split, listed.splitlines())}


def _fetch_history(clone: Path, source: Source, settings: Settings) -> None:
    deepen = ("--unshallow",) if (clone / "shallow").exists() else ()
    _ask_remote(clone, source, settings, *_FETCH, "--prune", *deepen, refs=_ALL_REFS)
    (clone / _FULL_HISTORY).touch()


def _ask_remote(folder: str | Path, source: Source, settings: Settings, *command: str, refs: Sequence[str]) -> bytes:
    config = {"fetch.unpackLimit": "1", **credentials_for(source.url, settings)}  # one pack, not many files
    pauses = iter(_PAUSES)
    while True:
        try:
            return git(folder, *command, operands=[source.url, *refs], config=config)
        except GitError as error:
            if not re.search("error: (429|50[234])", str(error)) or not (pause := next(pauses, 0)):
                raise _explain(source, str(error)) from None
        time.sleep(pause)


def _explain(source: Source, complaint: str) -> SymhiveError:
    if re.search("couldn't find remote ref|not our ref|unadvertised object|invalid refspec", complaint):
        if not source.ref:
            return NotFoundError(f"{source.url} is empty or has no default branch. Push to it, or give a ref.")
        return NotFoundError(
            f"{source.url} has no ref {source.ref!r}. Give a branch, a tag or a commit id, and no folder after it."
        )
    if re.search("not found|could not read Username|Authentication failed|error: 40[134]", complaint):
        return NotFoundError(f"{source.url} does not exist or is private. Check the name, or set GITHUB_TOKEN.")
    if re.search("error: 30[1278]", complaint):
        return NotFoundError(f"{source.url} has moved. Give its new URL.")
    return UnavailableError(f"Fetching {source.url} failed ({complaint}). Check the network and try again.")
