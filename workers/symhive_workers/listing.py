"""What a folder and a clone have in common: a list of files, each with a stamp, and a way to read them."""

from collections.abc import Mapping
from typing import NamedTuple

from symhive.base.errors import TooLargeError
from symhive.base.ignore_rules import IGNORE_FILE
from symhive.base.limits import MAX_FILES
from symhive.store.contents import Entry, extractor_of
from symhive.store.repos import Repo


class Found(NamedTuple):
    size: int = 0
    stamp: str = ""  # see `Entry.stamp`
    skipped: str = ""  # a reason that is known without reading the file


BAD_NAME = Found(skipped="name is not UTF-8")


def differences(
    old: Mapping[str, Entry], files: Mapping[str, Found], version: str
) -> tuple[dict[str, Found], set[str]]:
    """The files that must be looked at, and the paths that are gone."""
    changed = {path: found for path, found in files.items() if not _is_same(found, old.get(path), version)}
    return changed, old.keys() - files.keys()


def _is_same(found: Found, entry: Entry | None, version: str) -> bool:
    if entry is None or extractor_of(entry.version) != version:
        return False
    return entry.skipped == found.skipped if found.skipped else bool(found.stamp) and entry.stamp == found.stamp


def check_count(count: int, repo: Repo) -> None:
    if count > MAX_FILES:
        raise TooLargeError(f"{repo.name} has over {MAX_FILES:,} files. Leave some out with {IGNORE_FILE}.")
