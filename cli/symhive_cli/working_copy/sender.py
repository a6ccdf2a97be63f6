"""Works out how a checkout differs from the server's snapshot, and sends that."""

import base64
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from symhive.base.checkout import FORK
from symhive.base.errors import ConflictError, TooLargeError
from symhive.base.ignore_rules import IgnoreRules
from symhive.base.limits import MAX_COPY_FILES, MB
from symhive.base.text import printable
from symhive_cli.project import Request, Source
from symhive_cli.working_copy.listing import Listing, read_cache, write_cache
from symhive_cli.working_copy.refs import commits_named, own_work, paths_between, tree_of
from symhive_cli.working_copy.scan import Scan
from symhive_cli.working_copy.versions import LEFT_OUT, Version, Versions

REQUEST_BYTES = 4 * MB  # of compressed files, which grow by a third as JSON
SHARED_PART = 4  # a checkout with under a quarter of the snapshot's paths is taken for another project


class _History(NamedTuple):
    """What stays the same from one save to the next."""

    made_for: object
    fork: str
    own_commits: list[str]
    objects: dict[str, dict[str, str]]  # what `_differing` gives for HEAD and the fork


class Sender:
    def __init__(self, copy_id: str, folder: Path, cache: Path) -> None:
        self._id, self._folder = copy_id, folder
        self._listing, self._ids_file = Listing(cache.with_suffix(".files")), cache.with_suffix(".ids")
        self._ids: dict[str, str] = read_cache(self._ids_file)
        self._history: _History | None = None

    def send(self, request: Request, source: Source, scan: Scan, refs: Mapping[str, str]) -> str:
        """Returns the revision that the server then holds."""
        self._listing.follow(request, source)
        with Versions(self._folder, self._ids) as versions:
            upload = {"repo": source.repo, **self._state(versions, source, scan, refs)}
            self._put(request, upload, versions)
        if versions.used != self._ids:
            write_cache(self._ids_file, versions.used)
        self._ids = versions.used
        return str(upload["revision"])

    def _state(self, versions: Versions, source: Source, scan: Scan, refs: Mapping[str, str]) -> dict[str, Any]:
        listing, rules = self._listing, IgnoreRules(scan.ignore_file, self._listing.ignore)
        history, made_for = self._history, (scan.head, listing.snapshot, scan.ignore_file)
        if history is None or history.made_for != made_for:
            fork, own = own_work(self._folder, scan.head, source.commit)
            objects = {commit: self._differing(commit, rules, (source.commit, fork)) for commit in {scan.head, fork}}
            history = self._history = _History(made_for, fork, own, objects)
        dirty = {path: stamp for path, stamp in scan.dirty.items() if _may_be_sent(path, rules)}
        _check_count(len(dirty))

        def ids_in(commit: str) -> dict[str, str]:
            if (objects := history.objects.get(commit)) is None:
                objects = self._differing(commit, rules, (source.commit, history.fork))
            return {path: each and versions.id_of(Version(path, each)) for path, each in objects.items()}

        commits = {"HEAD": scan.head, FORK: history.fork, **commits_named(self._folder, refs)}
        on_disk = ids_in(scan.head) | {path: versions.id_of(Version(path, stamp=each)) for path, each in dirty.items()}
        return {
            "snapshot": listing.snapshot,
            "revision": scan.revision(listing.snapshot),
            "scanned_at": scan.at,
            "folder": printable(self._folder.as_posix()),
            "branch": printable(scan.branch),
            "own_commits": history.own_commits,
            "files": self._changes(on_disk),
            "skipped": self._reasons(on_disk),
            "commits": {typed: {"id": each, "files": self._changes(ids_in(each))} for typed, each in commits.items()},
        }

    def _differing(self, commit: str, rules: IgnoreRules, near_snapshot: Iterable[str]) -> dict[str, str]:
        """The object id of each file that may differ from the snapshot's. It is empty where the commit lacks one.

        The server gives no id for a file that it left out, so git compares those with a commit `near_snapshot`.
        """
        theirs, tree = self._listing.files, tree_of(self._folder, commit)
        if len(theirs.keys() & tree.keys()) < sum(map(bool, theirs.values())) // SHARED_PART:
            raise ConflictError("It has few files in common with the server's repository.")
        if left_out := {path for path, blob_id in theirs.items() if not blob_id}:
            left_out -= paths_between(self._folder, commit, near_snapshot)
        tree = {path: object_id for path, object_id in tree.items() if _may_be_sent(path, rules)}
        found = {path: each for path, each in tree.items() if theirs.get(path) != each and path not in left_out}
        _check_count(len(found))
        return found | dict.fromkeys(theirs.keys() - tree.keys() - left_out, "")

    def _changes(self, ids: Mapping[str, str]) -> dict[str, str]:
        theirs = self._listing.files
        return {path: each for path, each in ids.items() if (each or None) != theirs.get(path) and each[:1] != LEFT_OUT}

    def _reasons(self, ids: Mapping[str, str]) -> dict[str, str]:
        """Not even the name of a secret file is sent, unless the server must drop a file of that name."""
        left_out = {path: each[1:] for path, each in ids.items() if each[:1] == LEFT_OUT}
        return {
            path.rstrip("/"): why for path, why in left_out.items() if why != "secret" or self._listing.files.get(path)
        }

    def _put(self, request: Request, upload: dict[str, Any], versions: Versions) -> None:
        """New contents go along unasked, which saves a round trip. The server asks for any others that it lacks."""
        wanted, sent = set(versions.new).difference(self._listing.files.values()), set[str]()
        while True:
            batch = dict(_batch(versions, wanted - sent))
            sent |= batch.keys()
            reply = request("PUT", f"/v1/copies/{self._id}", {**upload, "contents": list(batch.values())})
            if not reply["wanted"]:
                return
            if not batch and wanted == set(reply["wanted"]):
                raise ConflictError("Files changed while they were sent. Ask again.")
            wanted = set(reply["wanted"])


def _batch(versions: Versions, blob_ids: Iterable[str]) -> Iterator[tuple[str, tuple[str, str]]]:
    size = 0
    for blob_id in blob_ids:
        if found := versions.content(blob_id):
            packed = zlib.compress(found[1], 1)
            if size and size + len(packed) > REQUEST_BYTES:
                return
            size += len(packed)
            yield blob_id, (found[0], base64.b64encode(packed).decode())


def _may_be_sent(path: str, rules: IgnoreRules) -> bool:
    return printable(path) == path and not rules.excludes(path)


def _check_count(count: int) -> None:
    if count > MAX_COPY_FILES:
        raise TooLargeError(f"Over {MAX_COPY_FILES:,} files differ. Leave some out, or index a nearer branch.")
