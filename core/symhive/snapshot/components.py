"""Component files, as in Vue or Svelte. Each defines one symbol, `default`, that is known by the file's name."""

import posixpath
from copy import copy

from symhive.model.registry import LANGUAGES
from symhive.snapshot.symbol import Symbol
from symhive.snapshot.view import Change, View

_EXTENSIONS = tuple(
    ending for each in LANGUAGES.values() if each.is_component for ending in each.recognition.extensions
)


class Components:
    """The names of a view's components, by path. Get it with `view.derived(Components)`."""

    def __init__(self, view: View) -> None:
        self._files = view.files
        self.names = {path: name_of_file(path) for path in view.files if path.endswith(_EXTENSIONS)}

    def after(self, view: View, changes: list[Change]) -> "Components":
        if any(not (before and after) for before, after in changes):
            return Components(view)
        following = copy(self)
        following._files = view.files
        return following

    def at(self, path: str) -> list[Symbol]:
        """The component's symbol, as a list of one or none. Its markup is preferred to its options object."""
        defaults = [each for each in self._files[path].named("default") if each.parent is None]
        return sorted(defaults, key=lambda each: each.kind != "function")[:1]

    def named(self, name: str) -> list[Symbol]:
        paths = sorted(path for path, its in self.names.items() if its == name)
        return [each for path in paths for each in self.at(path)]


def name_of_file(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return posixpath.basename(folder) if name == "index" and folder else name
