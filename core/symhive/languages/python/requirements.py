"""The packages that a Python project says it installs."""

import re
import tomllib
from collections.abc import Iterator

from symhive.resolve.project import Project, folders_above, join

_LIST_FILE = re.compile(r"requirements[^/]*(?:/[^/]+)?\.(?:txt|in)$")
_DEPENDENCY_KEY = re.compile(r"dependenc|^(?:dev-)?packages$")
_SETUP_LIST = re.compile(r"install_requires\s*=(?:\s*[\[(](?s:(.*?))[\])]\s*[,)\n]|((?:.*\n[ \t])*.*))")
_NAME = re.compile(r"""(?:^|["'])[ \t]*([A-Za-z][\w.-]*)""", re.MULTILINE)


def is_required(project: Project, module: str, folder: str) -> bool:
    """Whether a manifest in this folder, or above it, names a package after this top-level module."""
    names = {module.lower(), f"python_{module.lower()}", f"py{module.lower()}"}
    return any(names & project.remember(_required_in, each) for each in folders_above(f"{folder}/"))


def lists_in(project: Project, folder: str) -> list[str]:
    """The paths of a folder's requirements files."""
    nearby = (*project.files_in(folder), *project.files_in(join(folder, "requirements")))
    return list(filter(_LIST_FILE.search, nearby))


def _required_in(project: Project, folder: str) -> set[str]:
    lists = list(map(project.text, lists_in(project, folder)))
    for name in ("setup.py", "setup.cfg"):
        lists += map("".join, _SETUP_LIST.findall(project.text(join(folder, name))))
    for name in ("pyproject.toml", "Pipfile"):
        try:
            lists += _dependencies(tomllib.loads(project.text(join(folder, name))), is_listed=False)
        except tomllib.TOMLDecodeError:
            continue  # a broken manifest is reported when it is parsed
    return {name.lower().replace("-", "_") for text in lists for name in _NAME.findall(text)}


def _dependencies(value: object, is_listed: bool) -> Iterator[str]:
    """Tools list them under several keys, as strings or as the keys of a table."""
    if isinstance(value, list) and is_listed:
        yield from (each for each in value if isinstance(each, str))
    elif isinstance(value, dict):
        for key, inner in value.items():
            if is_listed and not isinstance(inner, list):
                yield key
            else:
                # A Pipfile has a table of `packages`. A list of them names the project's own, for a build or a checker.
                is_own = key == "packages" and isinstance(inner, list)
                yield from _dependencies(inner, is_listed or (bool(_DEPENDENCY_KEY.search(key)) and not is_own))
