"""The index holds the files of submodules, so a comparison must look into them too."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from symhive.base.text import decode
from symhive_workers.history.repository import Repository

_MOVED = re.compile(rb":(?:160000 \d{6}|\d{6} 160000) \w+ \w+ [A-Z]\0([^\0]+)\0")
_LINK = re.compile(rb"(?:^|(?<=\0))160000 (?:commit )?(\w+)(?: \d)?\t([^\0]+)")


class Submodule(NamedTuple):
    path: str
    repository: Repository | None  # `None` if its two versions are not available here
    base: str
    target: str  # empty for the files on disk
    paths: list[str]  # the parts of it that were asked for; none for all


def to_compare(repository: Repository, base: str, target: str, paths: Sequence[str], raw: bytes) -> Iterator[Submodule]:
    """The submodules that may differ. `raw` is the output of `git diff` for the same versions."""
    moved = {repository.prefix + decode(path) for path in _MOVED.findall(raw)}
    if not moved and not _may_have_any(repository):
        return
    old = _links(repository, base) if base else {}
    new = _links(repository, target)
    for path in sorted(old.keys() | new.keys()):
        inside = [each for each in paths if each.startswith(f"{path}/")]
        is_whole = not paths or any(f"{path}/".startswith(f"{each}/") for each in paths)
        has_moved = path in moved or old.get(path) != new.get(path)
        nested = repository.nested_at(path)
        # A submodule on disk may have uncommitted work, which the outer repository's diff does not show.
        if (is_whole or inside) and (has_moved or (nested and not target)):
            commits = [old.get(path, ""), *([new.get(path, "")] if target else [])]
            is_at_hand = nested and path in new and all(each and nested.has_commit(each) for each in commits)
            yield Submodule(
                path, nested if is_at_hand else None, commits[0], "".join(commits[1:]), [] if is_whole else inside
            )


def _may_have_any(repository: Repository) -> bool:
    folders = (repository.folder, *repository.folder.parents) if repository.root else ()
    return any(Path(each, ".gitmodules").exists() for each in folders)


def _links(repository: Repository, commit: str) -> dict[str, str]:
    """The commit of each submodule in `commit`, or else in git's index."""
    listed = repository.git("ls-tree", "-r", "-d", "-z", commit) if commit else repository.git("ls-files", "-s", "-z")
    return {repository.prefix + decode(path): decode(linked) for linked, path in _LINK.findall(listed)}
