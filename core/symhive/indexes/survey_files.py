"""Surveys on disk.

Each is a pack that indexes no file and has one part, and each repository has a list that names it. So a survey is
checked, mapped, shared and collected just as packs are.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files as package_folder
from pathlib import Path

from symhive.indexes.folder import IndexFolder
from symhive.indexes.packing import Packer
from symhive.indexes.packs import DamagedPackError, Pack, pack_name, seal
from symhive.indexes.survey import Compared, Survey, surveyed
from symhive.resolve.project import Project
from symhive.snapshot.view import View

MAX_LENDERS = 4  # surveys that are compared with a new repository


@cache
def _resolver_version() -> str:
    """A survey holds the resolver's answers, so it must not outlive a change to the resolver."""
    digest, package = hashlib.sha256(), Path(str(package_folder("symhive")))
    for folder in ("model", "snapshot", "resolve", "languages"):
        for path in sorted((package / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:8]


def survey_list(repo_id: str) -> str:
    """The id of the list that names a repository's survey."""
    return f"{repo_id}-{_resolver_version()}"


class StoredSurvey:
    """Call it for a repository's latest survey. `None`: there is none yet, or it is damaged."""

    def __init__(self, folder: IndexFolder, repo_id: str) -> None:
        self._folder, self._repo_id = folder, repo_id
        self._pack: Pack | None = None  # held, so that the folder gives the same one each time

    def __call__(self) -> Survey | None:
        pack = self._pack = next(iter(self._folder.packs_for(survey_list(self._repo_id))), None)
        return _survey_in(pack)


def _survey_in(pack: Pack | None) -> Survey | None:
    with suppress(DamagedPackError):
        if pack is not None and pack.is_intact():
            return pack.once(Survey, lambda: Survey(pack.mapped(Survey.NAME)))
    return None


def has_survey(folder: IndexFolder, repo_id: str) -> bool:
    return any((folder.packs / name / Survey.NAME).is_file() for name in folder.names_for(survey_list(repo_id)))


def reuse_survey(folder: IndexFolder, repo_id: str, view: View) -> bool:
    """Lists a survey of these very files, if one has been written for any repository."""
    for folder_name in (None, Project(view).name):
        if _survey_in(folder.pack(name := _name(view, folder_name))):
            folder.set_names(survey_list(repo_id), [name])
            return True
    return False


def borrow_survey(folder: IndexFolder, repo_id: str, view: View) -> str | None:
    """Lists the survey of a repository with nearly the same files, such as a worktree's base, and returns its id."""
    packs = set(folder.names_for(repo_id))
    lenders: dict[str, str] = {}  # by the name of the survey
    for each in folder.lists.iterdir():
        if not packs.isdisjoint(folder.names_for(each.name)):
            lenders |= dict.fromkeys(folder.names_for(survey_list(each.name)), each.name)
    for name, lender in list(lenders.items())[:MAX_LENDERS]:
        if (survey := _survey_in(folder.pack(name))) and Compared(survey, survey.differing(view.files)).is_near:
            folder.set_names(survey_list(repo_id), [name])
            return lender
    return None


def write_survey(folder: IndexFolder, packer: Packer, repo_id: str, view: View) -> Iterator[None]:
    """Yields often, so that its caller can do other work."""
    data = yield from surveyed(view)

    def write(path: Path) -> None:
        path.mkdir()
        (path / Survey.NAME).write_bytes(data)
        seal(path, [])

    packer.add(name := _name(view, view.derived(Project).name_if_read), len(data), write)
    folder.set_names(survey_list(repo_id), [name])


def _name(view: View, folder_name: str | None) -> str:
    files = pack_name([file for _, file in sorted(view.files.items())])
    return hashlib.sha256(repr((files, folder_name, _resolver_version())).encode()).hexdigest()[:20]
