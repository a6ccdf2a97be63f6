"""Shows, confirms and makes the changes. A file that cannot be understood or written is left as it is."""

import shutil
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import click

from symhive.base import address, local
from symhive.base.errors import InvalidError
from symhive_cli.background import LOG_FILE, START_FILE
from symhive_cli.hook import MISSES_FILE
from symhive_cli.setup.clients import AgentClient
from symhive_cli.tunnel.entrance import TUNNELS_FOLDER

DATA_FOLDERS = (
    "redis",
    address.AGENTS_FOLDER,
    TUNNELS_FOLDER,
    "clones",
    "copies",
    "edits",
    "empty.git",
    "indexes",
    "markers",
)
DATA_FILES = (*address.FILES, START_FILE, LOG_FILE, MISSES_FILE, "watcher.socket")


@dataclass(frozen=True)
class Change:
    client: str
    path: Path
    edit: Callable[[str], str]
    folder: Path  # the client's own, which stays when it is left empty

    def verb(self) -> str:
        """What the change does to the file, in one word, or an empty string if there is nothing to do."""
        before = self._text()
        after = self.edit(before)
        return "" if after == before else "create" if not before else "change" if after else "delete"

    def make(self) -> None:
        """Reads the file anew: its client may have written to it while the user was deciding."""
        text, target = self.edit(self._text()), self.path.resolve()
        if text or self.path.is_symlink():
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
            if not mode & stat.S_IWUSR:
                raise ValueError("it is read-only")
            local.write_private(target, text.encode(errors="surrogateescape"))
            target.chmod(mode)
            return
        target.unlink()
        with suppress(OSError):
            for emptied in takewhile(lambda each: each not in (self.folder, Path.home()), self.path.parents):
                emptied.rmdir()

    def _text(self) -> str:
        return self.path.read_bytes().decode(errors="surrogateescape") if self.path.exists() else ""


def changes_to(clients: Mapping[str, AgentClient], *, adding: bool) -> list[Change]:
    return [
        Change(name, part.path, part.added if adding else part.removed, client.folder)
        for name, client in clients.items()
        for part in client.parts
    ]


def carry_out(changes: list[Change], *, yes: bool, dry_run: bool) -> None:
    failures: list[str] = []

    def attempt(step: Callable[[], str | None], change: Change) -> str | None:
        try:
            return step()
        except (ValueError, OSError, RecursionError) as error:
            reason = getattr(error, "strerror", error)
            failures.append(f"{change.path} was left as it is ({reason}). Mend it and run this again.")
            return None

    due = [(verb, each) for each in changes if (verb := attempt(each.verb, each))]
    for verb, change in due:
        click.echo(f"{change.client:16}{verb:8}{change.path}")
    if not due and not failures:
        click.echo("No file needs a change.")
    if due and not dry_run:
        if not yes:
            click.confirm("Make these changes?", default=True, abort=True)
        for _, change in due:
            attempt(change.make, change)
    if failures:
        raise InvalidError("\n".join(failures))


def delete_data(folder: Path) -> None:
    """Deletes only symhive's own files, because SYMHIVE_HOME may hold other things too."""
    for name in DATA_FOLDERS:
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in DATA_FILES:
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
