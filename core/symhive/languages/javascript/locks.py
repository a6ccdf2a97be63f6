"""The versions that the lock files of npm, pnpm, Yarn and Bun name."""

import re

from symhive.languages.javascript.modules import dependency_on, split_package
from symhive.libraries.ecosystem import Locked, Package
from symhive.resolve.project import Project, folders_above, join

# For each lock file, the likeliest place first. `wanted` is the manifest's range, and `inner` its folder.
_IN_NPM = (
    r'"{inner}node_modules/{name}": \{{[^{{}}]*?"version": "([^"]+)"',
    r'"(?:node_modules/)?{name}": \{{[^{{}}]*?"version": "([^"]+)"',
)
_VERSIONS = {
    "package-lock.json": _IN_NPM,
    "npm-shrinkwrap.json": _IN_NPM,
    "pnpm-lock.yaml": (
        r"""\n +['"]?{name}['"]?:\s+specifier: ['"]?{wanted}['"]?\s+version: (\d[^\s(]*)""",
        r"""\n  ['"]?/?{name}[@/](\d[^\s(:'"_]*)""",
    ),
    "yarn.lock": (r'(?:^|[\s"]){name}@(?:npm:)?{wanted}[",:].*\s+version:? "?([^\s"]+)',),
    "bun.lock": (r'"{name}": \["{name}@([^"]+)"',),
}


def locked(project: Project, module: str, importer: str) -> Locked | None:
    name, folder = split_package(module)[0], importer.rpartition("/")[0]
    return project.remember(_locked, name, *dependency_on(project, name, folder))


def _locked(project: Project, name: str, wanted: str | None, home: str) -> Locked | None:
    for folder in folders_above(f"{home}/"):
        inner = f"{home}/"[len(folder) :].lstrip("/")
        parts = {"name": re.escape(name), "wanted": re.escape(wanted) if wanted else r"\S*?", "inner": re.escape(inner)}
        for lock_file, patterns in _VERSIONS.items():
            text = project.text(path := join(folder, lock_file))
            for pattern in patterns if name in text else ():
                if found := re.search(pattern.format(**parts), text):
                    return Locked(Package(name, found[1]), path)
    return None if wanted is None else Locked(Package(name, wanted), join(home, "package.json"))
