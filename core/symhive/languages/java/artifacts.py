"""Which artifacts a Maven or Gradle project uses, worked out from its build files and the downloaded POMs.

Parents, properties, imported BOMs and dependencies of dependencies are followed, and the nearest version wins, as in
Maven. Profiles, exclusions and version ranges are not, and a Gradle script is only searched for coordinates.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from symhive.resolve.project import folder_of, join

MAX_ARTIFACTS = 1000
MAX_NESTING = 10  # of parents, and of properties in properties

GRADLE_FILES = ("gradle.lockfile", "build.gradle", "build.gradle.kts")
CATALOGUE = "gradle/libs.versions.toml"
_COORDINATES = re.compile(r"""(?:^|["'])([\w.-]+):([\w.-]+):(\d[\w.+-]*)""", re.MULTILINE)
_PROPERTY = re.compile(r"\$\{([^}]+)\}")
_PASSED_ON = ("", "compile", "runtime")


class Artifact(NamedTuple):
    group: str
    name: str
    version: str
    scope: str = ""  # or `optional`

    @property
    def id(self) -> str:
        return f"{self.group}:{self.name}"


class _Pom(NamedTuple):
    parent: Artifact | None
    properties: dict[str, str]
    managed: list[Artifact]
    dependencies: list[Artifact]


class Build:
    """`read` gives the text of one of the project's files, and `pom_of` that of a downloaded POM, or nothing."""

    def __init__(self, read: Callable[[str], str], pom_of: Callable[[Artifact], str]) -> None:
        self._read, self._pom_of = cache(read), cache(pom_of)
        self._imported: dict[Artifact, dict[str, str]] = {}

    def declared(self, folder: str) -> dict[str, list[Artifact]]:
        """The direct dependencies, by the file that names them."""
        found = {path: _in_script(self._read(path)) for path in (join(folder, name) for name in GRADLE_FILES)}
        found[join(folder, CATALOGUE)] = list(_in_catalogue(self._read(join(folder, CATALOGUE))))
        return {join(folder, "pom.xml"): self._own(folder)[0], **found}

    def classpath(self, folder: str) -> list[Artifact]:
        managed = self._own(folder)[1]
        waiting = [each for listed in self.declared(folder).values() for each in listed]
        found: dict[str, Artifact] = {}
        for each in waiting:  # it grows, so nearer ones come first
            if each.version and each.id not in found and len(found) < MAX_ARTIFACTS:
                found[each.id] = each
                further = self._effective(self._pom_of(each))[0]
                waiting += (
                    one._replace(version=managed.get(one.id, one.version)) for one in further if one.scope in _PASSED_ON
                )
        return list(found.values())

    def _own(self, folder: str) -> tuple[list[Artifact], dict[str, str]]:
        return self._effective(self._read(join(folder, "pom.xml")), folder)

    def _effective(self, text: str, folder: str | None = None) -> tuple[list[Artifact], dict[str, str]]:
        """A POM's dependencies with their versions, and the versions that it sets for others."""
        line = [_parsed(text)]
        while (parent := line[-1].parent) and len(line) < MAX_NESTING:
            folder = folder_of(folder) if folder else None
            above = _parsed("" if folder is None else self._read(join(folder, "pom.xml")))
            line.append(
                above if above.properties.get("project.artifactId") == parent.name else _parsed(self._pom_of(parent))
            )
        properties = {name: value for pom in reversed(line) for name, value in pom.properties.items()}

        def filled(artifact: Artifact) -> Artifact:
            for _ in range(MAX_NESTING):
                if "$" in "".join(artifact):
                    artifact = Artifact(
                        *(_PROPERTY.sub(lambda name: properties.get(name[1], ""), part)[:200] for part in artifact)
                    )
            return artifact

        listed = [filled(each) for pom in reversed(line) for each in pom.managed]
        managed = {
            name: version
            for each in reversed(listed)
            if each.scope == "import"
            for name, version in self._bom(each).items()
        }
        managed |= {each.id: each.version for each in listed}
        dependencies = (filled(each) for pom in line for each in pom.dependencies)
        return [each._replace(version=each.version or managed.get(each.id, "")) for each in dependencies], managed

    def _bom(self, artifact: Artifact) -> dict[str, str]:
        if artifact not in self._imported:
            self._imported[artifact] = {}  # ends a cycle
            self._imported[artifact] = self._effective(self._pom_of(artifact))[1]
        return self._imported[artifact]


@lru_cache(maxsize=2 * MAX_ARTIFACTS)
def _parsed(text: str) -> _Pom:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError):
        return _Pom(None, {}, [], [])

    def artifact(element: ElementTree.Element) -> Artifact:
        *parts, optional = (
            element.findtext(f"{{*}}{tag}", "").strip()
            for tag in ("groupId", "artifactId", "version", "scope", "optional")
        )
        return Artifact(*parts)._replace(scope="optional") if optional == "true" else Artifact(*parts)

    own, parent = artifact(root), next(map(artifact, root.findall("{*}parent")), None)
    properties = {each.tag.rpartition("}")[2]: (each.text or "").strip() for each in root.findall("{*}properties/*")}
    properties |= {
        "project.groupId": own.group or (parent or own).group,
        "project.artifactId": own.name,
        "project.version": own.version or (parent or own).version,
        "project.parent.version": (parent or own).version,
    }
    listed = "{*}dependencies/{*}dependency"
    managed = root.findall(f"{{*}}dependencyManagement/{listed}")
    return _Pom(parent, properties, list(map(artifact, managed)), list(map(artifact, root.findall(listed))))


def _in_script(text: str) -> list[Artifact]:
    return [Artifact(*each) for each in _COORDINATES.findall(text)]


def _in_catalogue(text: str) -> Iterator[Artifact]:
    yield from _in_script(text)
    try:
        catalogue = tomllib.loads(text)
        for entry in (each for each in catalogue.get("libraries", {}).values() if isinstance(each, dict)):
            group, _, name = (entry.get("module") or f"{entry.get('group')}:{entry.get('name')}").partition(":")
            version = entry.get("version", "")
            version = catalogue.get("versions", {}).get(version.get("ref")) if isinstance(version, dict) else version
            yield Artifact(group, name, version if isinstance(version, str) else "")
    except (ValueError, AttributeError, TypeError):
        return  # a broken manifest is reported by its own shard
