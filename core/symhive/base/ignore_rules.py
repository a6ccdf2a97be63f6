"""symhive's own ignore rules: a repository's `.symhiveignore`, and the patterns that came with its request."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from symhive.base.errors import InvalidError

IGNORE_FILE = ".symhiveignore"
# Left out even where no rule ignores them, unless git tracks them.
INSTALLED = re.compile(r"(?:^|/)(node_modules|__pycache__|site-packages|\.(?:venv|tox|git|hg|svn|jj))/")


class IgnoreRules:
    """These rules override git's: they can exclude tracked files, and `!` lines can include ignored ones."""

    def __init__(self, ignore_file: str, extra_patterns: Sequence[str] = ()) -> None:
        lines = ignore_file.removeprefix("\ufeff").splitlines()
        self.wanted = [line[1:].rstrip() for line in lines if line.startswith("!") and line[1:].strip()]
        self.excludes = _matcher([*lines, *extra_patterns])
        self._is_wanted = cache(lambda word: _matcher([line for line in self.wanted if word in line]))
        self._is_listed = _matcher([line for line in lines if not line.startswith("!")] if self.wanted else [])

    @property
    def candidates(self) -> list[str]:
        """Options with which `git ls-files --ignored` finds what a `!` line may mean: its last name, at any depth."""
        return [f"--exclude={each.rstrip('/').rpartition('/')[2]}" for each in self.wanted]

    def takes_in(self, path: str, by_naming: str = "") -> bool:
        """Whether a `!` line that contains the text `by_naming` includes this path, which git ignores.

        A `!` pattern that only undoes another line of the file does not count. Otherwise `*` and `!src/`, which mean
        "only src", would bring in the build output and the private files under `src`.
        """
        is_named = path in self.wanted or f"/{path}" in self.wanted
        is_wanted = self._is_wanted(by_naming)(path)
        return is_wanted and (is_named or not self._is_listed(path)) and not self.excludes(path)


def _matcher(lines: Sequence[str]) -> Callable[[str], bool]:
    if all(line.startswith("!") for line in lines):  # these only undo other lines
        return lambda path: False
    import re2
    from pathspec import GitIgnoreSpec  # slow to import, and most repositories have no such rules

    try:
        return GitIgnoreSpec.from_lines(lines, backend="re2").match_file
    except (ValueError, re2.error) as error:
        raise InvalidError(f"{error}. Correct it in {IGNORE_FILE} or extra_ignore_patterns.") from None
