"""The commands of whoever runs the service."""

import sys
from pathlib import Path
from typing import BinaryIO

import click

from symhive.base.errors import InvalidError, UnavailableError
from symhive.base.wording import counted


@click.command()
def doctor() -> None:
    """Check every link from here to an answer, and name each fix."""
    from symhive_cli.doctor import report

    raise SystemExit(not report())


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(file: Path) -> None:
    """Save all that cannot be rebuilt to FILE, or to stdout for `-`."""
    from symhive.base import local
    from symhive.base.cipher import key_path
    from symhive.store import records, vault
    from symhive_cli.services import reached_store

    with reached_store(create=False) as redis:
        saved = records.back_up(redis)
        has_secrets = vault.key_in_use(redis)
    if file == Path("-"):
        sys.stdout.buffer.write(saved.encoded())
    else:
        try:
            local.write_private(file, saved.encoded())
        except OSError as error:
            raise InvalidError(f"{file} cannot be written ({error.strerror}). Name another file.") from None
    click.echo(f"Saved {len(saved.records):,} records.", err=True)
    if has_secrets:
        click.echo(f"A restore also needs the vault's key. Keep a copy of {key_path()} in another place.", err=True)


@click.command()
@click.argument("file", type=click.File("rb"))
def restore(file: BinaryIO) -> None:
    """Load a backup into an empty store, and index its repositories again."""
    from symhive.base.settings import Settings
    from symhive.store import records, vault
    from symhive.store.connection import this_host
    from symhive_cli.services import reached_store

    saved = records.Backup.decoded(file.read())
    with reached_store(create=True) as redis:
        repos = records.restore(redis, saved)
        if fault := vault.key_fault(redis):
            click.echo(fault)
    click.echo(f"Restored {counted(len(saved.records), 'record', ',')}. {_queued(len(repos))}")
    for host in sorted({repo.source.host for repo in repos} - {this_host(Settings.load())}):
        click.echo(f"Some belong to the host {host!r}. If this one replaces it, set SYMHIVE_NODE={host}.")


@click.command()
def repair() -> None:
    """Rebuild a damaged store from every record that can still be read."""
    from symhive.base.settings import Settings
    from symhive_cli import repair

    outcome = repair.repair(Settings.load())
    click.echo(f"Saved {counted(outcome.records, 'record', ',')}. {_queued(outcome.repositories)}")
    if outcome.lost_base:
        click.echo("The base file is unreadable, so older records are lost. Restore a backup if you have one.")
    if outcome.unreadable_bytes:
        click.echo(
            f"{outcome.unreadable_bytes:,} bytes were unreadable, and the changes in them are lost. "
            "A revocation could be among them, so check `symhive keys list`."
        )
    click.echo(f"The old files are in {outcome.copy}. Delete them once you have checked the new store.")


@click.command()
@click.argument("part", type=click.Choice(["server", "worker", "watcher"]))
def ping(part: str) -> None:
    """Succeed if this host's part is alive: a container's health check."""
    import socket

    from symhive.base.settings import Settings
    from symhive.store import tasks, watches
    from symhive.store.connection import connect, plain_errors, this_host
    from symhive_cli.client import Client

    settings = Settings.load()
    with connect(settings) as redis, plain_errors():
        if part == "server":
            Client.listening(settings).request("GET", "/health")
        elif part == "worker" and all(each.host != socket.gethostname() for each in tasks.workers(redis)):
            raise UnavailableError("No worker of this host is alive. Run `symhive worker`.")
        elif part == "watcher" and not watches.has_watcher(redis, this_host(settings)):
            raise UnavailableError("This host has no watcher. Run `symhive watcher`.")


def _queued(repositories: int) -> str:
    return f"{counted(repositories, 'repository', ',')} {'is' if repositories == 1 else 'are'} queued for indexing."
