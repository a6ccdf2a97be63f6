"""A view's test files, and the command that runs some of them. The runners are data, in runners.toml."""

import math
import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from fnmatch import fnmatchcase
from functools import lru_cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from symhive.base.lazy import lazy
from symhive.resolve.files import language_in
from symhive.resolve.project import Project, folders_above
from symhive.snapshot.components import name_of_file
from symhive.snapshot.origin import is_vendored
from symhive.snapshot.symbol import File
from symhive.snapshot.view import Change, View


class Runner(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    files: str  # a regular expression for the paths that it runs
    unless: str = ""  # one for paths that it does not
    holding: str = ""  # one for a line that such a file must hold
    is_inline: bool = False  # its tests stand in source files, so a path alone does not make a test file
    # It is in use if a folder above the test holds one of these files, and is run from there. Each is a glob, with a
    # regular expression for a line in it. Without any it runs from the top.
    signs: tuple[tuple[str, str], ...] = ()
    runs_from_top: bool = False  # wherever its sign is
    setup: str = ""  # a regular expression for the files that it loads before the tests in and below their folder
    command: str = ""  # the arguments go where `{}` stands
    argument: str = "{path}"  # how one test file is named: see `_spellings`
    flag: str = ""  # goes before each argument
    joined_by: str = ""  # makes one word of all the arguments


class _Customs(Struct):
    configuration: list[str]  # regular expressions for the paths of settings, manifests and lock files
    runner: list[Runner]


_CUSTOMS = msgspec.toml.decode(files(__package__).joinpath("runners.toml").read_bytes(), type=_Customs)
RUNNERS = _CUSTOMS.runner
_CONFIGURATION = re.compile("|".join(_CUSTOMS.configuration))
_TEST_FILE = re.compile("|".join(dict.fromkeys(each.files for each in RUNNERS if not each.is_inline)))
_SETUP_FILE = re.compile("|".join(each.setup for each in RUNNERS if each.setup))
_TEST_AFFIX = re.compile(r"^[Tt]est[_-]?|[._-]?(?:[Tt]ests?|[Ss]pec|TestCase|IT)$")
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_SAMPLES = re.compile(r"(?:^|/)(?:testdata|fixtures|__fixtures__|__snapshots__)/")


class Suite:
    """`view.derived(Suite)`: the files that a runner would run, told by their paths."""

    def __init__(self, view: View) -> None:
        self.paths = frozenset(file.path for file in view.files.values() if _is_run(file))
        self.has_inline_tests = any(
            re.search(runner.files, path) for runner in RUNNERS if runner.is_inline for path in view.files
        )

    def after(self, view: View, changes: list[Change]) -> "Suite":
        return copy(self) if all(before and after for before, after in changes) else Suite(view)

    def named_after(self, stem: str) -> Sequence[str]:
        return self._by_subject.get(stem.lower(), ())

    @lazy
    def _by_subject(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self.paths):
            found.setdefault(_subject_of(path).lower(), []).append(path)
        return found

    def rarity(self, word: str) -> float:
        """How much it says of a test that its path holds this word."""
        return math.log((1 + len(self.paths)) / (1 + self._word_counts[word]))

    @lazy
    def _word_counts(self) -> Counter[str]:
        return Counter(word for path in self.paths for word in words_of(path))

    def below(self, folder: str) -> list[str]:
        return [path for path in self.paths if not folder or path.startswith(f"{folder}/")]


@lru_cache(maxsize=20_000)
def words_of(text: str) -> frozenset[str]:
    return frozenset(each.lower().removesuffix("s") for each in _WORD.findall(text))


def _subject_of(path: str) -> str:
    """`orders`, for test_orders.py, orders.spec.ts or OrdersTest.java."""
    return _TEST_AFFIX.sub("", name_of_file(path))


def _is_run(file: File) -> bool:
    path = file.path
    is_named_so = _TEST_FILE.search(path) is not None and language_in(file).is_code
    return is_named_so and not _SAMPLES.search(path) and not is_vendored(path)


def is_configuration(path: str) -> bool:
    return _CONFIGURATION.search(path) is not None and not _SAMPLES.search(path)


def is_setup_file(path: str) -> bool:
    return _SETUP_FILE.search(path) is not None


def command_for(view: View, paths: Sequence[str]) -> str:
    """A shell command that runs these test files from the repository's top. Empty where no runner is known."""
    groups: dict[tuple[Runner, str], list[str]] = {}
    for path in paths:
        if found := _runner_of(view, view.files[path]):
            groups.setdefault(found, []).append(path)
    return " && ".join(_command(runner, folder, its) for (runner, folder), its in groups.items() if runner.command)


def _runner_of(view: View, file: File) -> tuple[Runner, str] | None:
    """With the folder from which it is run."""
    for runner in RUNNERS:
        is_its = re.search(runner.files, file.path) and not (runner.unless and re.search(runner.unless, file.path))
        if is_its and _holds(file, runner.holding):
            folders = (each for each in folders_above(file.path) if _has_sign(view, runner, each))
            if (folder := next(folders, None) if runner.signs else "") is not None:
                return runner, "" if runner.runs_from_top else folder
    return None


def _has_sign(view: View, runner: Runner, folder: str) -> bool:
    return any(
        fnmatchcase(posixpath.basename(path), glob) and _holds(view.files[path], line)
        for path in view.derived(Project).files_in(folder)
        for glob, line in runner.signs
    )


def _holds(file: File, line: str) -> bool:
    return not line or re.search(line.encode(), file.content.source, re.MULTILINE) is not None


def _command(runner: Runner, folder: str, paths: Iterable[str]) -> str:
    inside = (path.removeprefix(f"{folder}/") for path in paths)
    arguments = list(dict.fromkeys(runner.argument.format(**_spellings(path)) for path in inside))
    # A file's name must not pass for an option.
    arguments = [f"./{each}" if each.startswith("-") else each for each in arguments]
    if runner.joined_by:
        arguments = [runner.joined_by.join(arguments)]
    words = [word for each in arguments for word in ([runner.flag, each] if runner.flag else [each])]
    command = runner.command.replace("{}", shlex.join(words))
    return f"(cd {shlex.quote(f'./{folder}' if folder[0] == '-' else folder)} && {command})" if folder else command


def _spellings(path: str) -> dict[str, str]:
    bare = posixpath.splitext(path)[0]
    folder, stem = posixpath.split(bare)
    # Where modules follow the files under `src`, these names stand for their folder.
    module = "::".join(part for part in bare.split("/")[1:] if part not in ("mod", "lib", "main"))
    return {"path": path, "folder": folder, "stem": stem, "dotted": bare.replace("/", "."), "module": module}
