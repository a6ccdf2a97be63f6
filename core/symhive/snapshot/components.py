"""Vue and Svelte components, which are defined as `default` and known by their file's name."""

import posixpath

from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import Change, View

_EXTENSIONS = (".vue", ".svelte")


class Components:
    def __init__(self, view: View) -> None:
        self._view = view
        self.names = {path: name_of_file(path) for path in view.files if path.endswith(_EXTENSIONS)}

    def advance(self, changes: list[Change]) -> None:
        for path in {file.path for change in changes for file in change if file and file.path.endswith(_EXTENSIONS)}:
            if path in self._view.files:
                self.names[path] = name_of_file(path)
            else:
                self.names.pop(path, None)

    def at(self, path: str) -> list[Symbol]:
        """Its markup, or else its options, as a list of one or none."""
        defaults = [each for each in self._view.files[path].named("default") if each.parent is None]
        return sorted(defaults, key=lambda each: each.kind != "function")[:1]

    def named(self, name: str) -> list[Symbol]:
        paths = sorted(path for path, its in self.names.items() if its == name)
        return [each for path in paths for each in self.at(path)]


def name_of_file(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name == "index" and folder else name
