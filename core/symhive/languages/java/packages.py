"""A project's source jars, in Maven's repository or Gradle's cache. Kotlin and Scala use them too."""

import os
from collections.abc import Iterator

from symhive.languages.java.artifacts import GRADLE_FILES, Artifact, Build
from symhive.libraries.ecosystem import Ecosystem, Locked, Package
from symhive.libraries.host_files import HostFiles, in_user_home
from symhive.resolve.project import Project, folders_above, join

_MANIFESTS = ("pom.xml", *GRADLE_FILES)
_GRADLE_CACHE = "caches/modules-2/files-2.1"


def homes(files: HostFiles, folder: str) -> Iterator[str]:
    if files.first(join(folder, name) for name in _MANIFESTS):
        yield in_user_home("~/.m2/repository")
        yield in_user_home(join(os.environ.get("GRADLE_USER_HOME") or "~/.gradle", _GRADLE_CACHE))


def locate(files: HostFiles, module: str, importer: str) -> list[str]:
    """A class is in the file of its name. All the projects of a repository are taken to share their artifacts."""
    inner, jars = module.replace(".", "/"), files.remember(_source_jars)
    found = files.first(f"{jar}/{inner}{ending}" for jar in jars for ending in (".java", ".kt", ".scala"))
    return found or [f"{jar}/{inner}/" for jar in jars if files.is_folder(f"{jar}/{inner}")][:1]


def package_of(files: HostFiles, path: str) -> Package | None:
    """The repository holds the artifacts of every project on the machine, but only this one's are served."""
    return next((package for jar, package in files.remember(_source_jars).items() if path.startswith(f"{jar}/")), None)


def _source_jars(files: HostFiles) -> dict[str, Package]:
    build = Build(files.text, lambda each: "".join(map(files.text, _downloaded(files, each, ".pom"))))
    used = dict.fromkeys(
        each for folder in sorted({home.project for home in files.homes}) for each in build.classpath(folder)
    )
    return {jar: Package(each.id, each.version) for each in used for jar in _downloaded(files, each, "-sources.jar")}


def _downloaded(files: HostFiles, artifact: Artifact, ending: str) -> list[str]:
    group, name, version, _ = artifact
    folders = []
    for home in dict.fromkeys(each.path for each in files.homes):
        if home.endswith(_GRADLE_CACHE):  # each file is in a folder named after its hash
            folders += [
                join(home, group, name, version, each) for each in files.names(join(home, group, name, version))
            ]
        else:
            folders.append(join(home, group.replace(".", "/"), name, version))
    return files.first(join(folder, f"{name}-{version}{ending}") for folder in folders)


def locked(project: Project, module: str, importer: str) -> Locked | None:
    """Nothing says which artifact has a class, so it is the one whose group and name fit best."""
    parts = module.split(".")
    fitting = [
        (len(set(parts).intersection(each.name.split("-"))), Locked(Package(each.id, each.version), path))
        for folder in folders_above(importer)
        for path, listed in project.remember(_declared, folder).items()
        for each in listed
        if module == each.id or f"{module}.".startswith(f"{each.group}.")
    ]
    best = {each.package: each for fit, each in reversed(fitting) if fit == max(fit for fit, _ in fitting)}
    return next(iter(best.values())) if len(best) == 1 else None


def _declared(project: Project, folder: str) -> dict[str, list[Artifact]]:
    return Build(project.text, lambda artifact: "").declared(folder)


JVM_PACKAGES = Ecosystem(
    kin="jvm",
    manifests=_MANIFESTS,
    homes=homes,
    locate=locate,
    package_of=package_of,
    locked=locked,
    is_standard=lambda module: module.partition(".")[0] in ("java", "jdk", "kotlin", "scala"),
    reached_by="namespace",
    missing="whose source jar is not downloaded",
)
