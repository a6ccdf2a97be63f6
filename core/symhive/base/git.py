"""The one way that git is run. A repository's own configuration must never get to run a command."""

import errno
import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from symhive.base.errors import InvalidError, UnavailableError
from symhive.base.limits import GIT_SECONDS
from symhive.base.platform import WINDOWS
from symhive.base.text import decode

if TYPE_CHECKING:  # the settings are slow to import, and hooks, which must start quickly, use this module
    from symhive.base.settings import Settings

# Older versions ignore `GIT_CONFIG_COUNT`, by which every setting below and the token reach git.
OLDEST_GIT = (2, 31)

_CONFIG = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.askPass": "",
    "core.quotePath": "false",
    "help.autoCorrect": "0",
    "log.showSignature": "false",
    "gc.autoDetach": "false",
    "safe.directory": "*",  # a mounted folder often has another owner
    "safe.bareRepository": "all",  # our clones are bare, and no repository's configuration is trusted anyway
}
_DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
_SAFE_OPTIONS = {
    "diff": _DIFF_OPTIONS,
    "log": _DIFF_OPTIONS,
    "show": _DIFF_OPTIONS,
    "blame": ("--no-textconv",),
    "status": ("--ignore-submodules=dirty",),
}
_READS_WORK_TREE = ("diff", "status", "blame")
_INHERITED = ("GIT_SSL_", "GIT_SSH", "GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")

# What the other machine reports starts with "remote:".
_NO_ROOM = re.compile(
    r"^(?!remote:).*(?:No space left on device|Dis[ck] quota exceeded|Out of diskspace)$", re.MULTILINE
)


class GitError(InvalidError):
    """The message is git's own."""


def git(
    folder: str | Path,
    command: str,
    *options: str,
    operands: Sequence[str] = (),
    paths: Sequence[str] = (),
    stdin: bytes = b"",
    config: Mapping[str, str] | None = None,
    git_dir: Path | None = None,
    warnings: list[str] | None = None,
) -> bytes:
    """Runs git and returns its output. User input goes in `operands` (refs, URLs) or `paths`, never `options`."""
    arguments = [
        *([f"--git-dir={git_dir}", "--work-tree=."] if git_dir else []),
        *(["--literal-pathspecs"] if paths else []),
        command,
        *_SAFE_OPTIONS.get(command, ()),
        *options,
        *(["--end-of-options", *operands] if operands else []),
        *(["--", *paths] if paths else []),
    ]
    filters = _no_filters(folder) if command in _READS_WORK_TREE else {}
    with _start(folder, arguments, {**filters, **(config or {})}, stderr=subprocess.PIPE) as process:
        try:
            output, complaint = process.communicate(stdin, GIT_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            raise UnavailableError(f"git {command} took over {GIT_SECONDS} s. Try again later.") from None
    if warnings is not None:
        warnings += decode(complaint).splitlines()
    if process.returncode:
        raise GitError(cause_in(decode(complaint)) or f"git {command} failed")
    return output


def cause_in(complaint: str) -> str:
    """The first error among what git wrote to stderr. A full disk is raised, as for a write of our own."""
    if _NO_ROOM.search(complaint):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    lines = (line for line in complaint.splitlines() if line.startswith(("fatal:", "error:")))
    return next(lines, "").partition(": ")[2]


@cache
def require_git() -> str:
    """Returns git's version, or raises if it is too old. Failures are not cached, so an upgrade needs no restart."""
    needed = "{}.{}".format(*OLDEST_GIT)
    try:
        # `git version` reads no repository's configuration.
        said = subprocess.run(["git", "version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        said = b""
    if not (version := re.search(r"version ((\d+)\.(\d+)\S*)", decode(said))):
        raise UnavailableError(f"git is not installed, or does not start. Install git {needed} or later.")
    if (int(version[2]), int(version[3])) < OLDEST_GIT:
        raise UnavailableError(
            f"git {version[1]} is too old: it would let a folder's configuration run commands. "
            f"Install git {needed} or later."
        )
    return version[1]


@contextmanager
def blob_reader(folder: str | Path) -> Iterator[Callable[[str], bytes]]:
    """A function from an object id to its bytes, served by one git process."""
    with _start(folder, ["cat-file", "--batch"], {}, stderr=subprocess.DEVNULL) as process:
        requests, replies = process.stdin, process.stdout
        assert requests and replies

        def read(object_id: str) -> bytes:
            requests.write(f"{object_id}\n".encode())
            requests.flush()
            size = replies.readline().rpartition(b" ")[2].strip()
            if not size.isdigit() or len(data := replies.read(int(size) + 1)) <= int(size):
                raise GitError(f"git cannot read the object {object_id}")
            return data[:-1]

        try:
            yield read
        finally:
            process.kill()  # a child forked meanwhile holds the pipe open, so git would never see it close


def empty_git_dir(settings: "Settings") -> Path:
    """An empty repository. Passed as `git_dir`, it lets git apply its ignore rules to a plain folder."""
    folder = settings.data_folder / "empty.git"
    if not (folder / "HEAD").exists():
        for part in ("objects", "refs"):
            (folder / part).mkdir(parents=True, exist_ok=True)
        draft = folder / f"HEAD.{uuid4().hex}"
        draft.write_text("ref: refs/heads/main\n")
        draft.replace(folder / "HEAD")
    return folder


def ref_candidates(ref: str) -> list[str]:
    """The full names that a ref may stand for, in git's order of preference."""
    return [f"{prefix}{ref}" for prefix in ("", "refs/", "refs/tags/", "refs/heads/")]


def credentials_for(site: str, authorization: str) -> dict[str, str]:
    """The git `config` that sends this header to the site and nowhere else. It keeps a token off the command line."""
    return {
        f"http.{site}/.extraHeader": f"Authorization: {authorization}",
        # If the token is refused, git must not blame the user's stored password and have it erased.
        f"credential.{site}/.helper": "",
    }


def _no_filters(folder: str | Path) -> dict[str, str]:
    """Git has no switch for content filters, so each configured one is emptied."""
    names = decode(git(folder, "config", "--list", "--name-only", "-z")).split("\0")
    return {name: "" for name in names if name.startswith("filter.")}


def environment_for(config: Mapping[str, str]) -> dict[str, str]:
    """The environment that makes git safe to run. Every git process needs it, so the version is checked here."""
    require_git()
    environment = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_INHERITED)
        or not name.startswith(("GIT_", "SYMHIVE_", "FIREKEEP_", "GITHUB_TOKEN", "SSH_ASKPASS"))
    }
    settings = {**_CONFIG, **config}
    for index, (name, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    return environment | {
        "GIT_CONFIG_COUNT": str(len(settings)),
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_OPTIONAL_LOCKS": "0",  # so that our commands never block the user's own
        # A partial clone would fetch from any command, through whatever program its configuration names.
        "GIT_NO_LAZY_FETCH": "1",
        # This blocks the same fetch in a git too old for the variable above. The value is not a word, since a word
        # would allow an alias named `remote-WORD` to run as a transport.
        "GIT_ALLOW_PROTOCOL": "/",
        "LC_ALL": "C",
    }


def _start(
    folder: str | Path, arguments: list[str], config: Mapping[str, str], stderr: Any
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["git", "-C", folder, *arguments],
        env=environment_for({"credential.helper": "", **config}),
        # Only the descriptors made inheritable on purpose are passed on, such as a clone's lock. Windows would also
        # pass on the pipes of a git that another thread is starting.
        close_fds=WINDOWS,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
    )
