"""A quick look at a checkout: its commit, and which files git finds changed. It reads none of them."""

import hashlib
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symhive.base.git import git
from symhive.base.ignore_rules import IGNORE_FILE, INSTALLED, IgnoreRules
from symhive.base.stamps import stamp_of

_STATUS = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all", "--no-renames")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}  # by the kind of record: changed, unmerged or untracked
GONE = "gone"


class Scan(NamedTuple):
    at: float
    head: str  # empty before the first commit
    branch: str
    dirty: dict[str, str]  # each file's stamp, which is empty if it was saved too lately to have one
    ignore_file: str

    def revision(self, snapshot: str) -> str:
        """The same for two scans only if they give the same copy."""
        is_certain = all(self.dirty.values())
        state = (snapshot, self.head, self.branch, sorted(self.dirty.items()), self.ignore_file, is_certain or self.at)
        return hashlib.sha256(ascii(state).encode()).hexdigest()[:32]


def scan(folder: Path, also: Collection[str] = ()) -> Scan:
    """Paths in `also` count as changed whatever git says."""
    at, headers, paths, dropped = time.time_ns(), {}, set(also), set[str]()
    ignore_file = _ignore_file(folder)
    for record in os.fsdecode(git(folder, "status", *_STATUS)).split("\0")[:-1]:
        if record[0] == "#":
            _, name, value = record.split(" ", 2)
            headers[name] = value
        elif record.startswith("1 D"):  # as after `git rm --cached`. If it still counts, a later record names it
            dropped.add(record.split(" ", _FIELDS_BEFORE_PATH["1"])[-1])
        elif record[0] != "?" or not INSTALLED.search(record[2:]):
            paths.add(record.split(" ", _FIELDS_BEFORE_PATH[record[0]])[-1])
    if "!" in ignore_file and (rules := IgnoreRules(ignore_file)).wanted:
        ignored = os.fsdecode(git(folder, "ls-files", "-z", "--others", "--ignored", *rules.candidates))
        paths.update(filter(rules.takes_in, ignored.split("\0")[:-1]))
    head, branch = (headers[f"branch.{name}"] for name in ("oid", "head"))
    dirty = dict.fromkeys(dropped, GONE) | {path: _stamp(f"{folder}/{path}", at) for path in paths}
    return Scan(
        at / 1e9, "" if head == "(initial)" else head, "" if branch == "(detached)" else branch, dirty, ignore_file
    )


def _stamp(file: str, now: int) -> str:
    with suppress(OSError):
        return stamp_of(os.lstat(file), now)
    return GONE


def _ignore_file(folder: Path) -> str:
    if not (folder / IGNORE_FILE).is_file():
        return ""
    from symhive.base.saved_text import ignore_text

    return ignore_text((folder / IGNORE_FILE).read_bytes())
