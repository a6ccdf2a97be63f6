import sys

import click

from symhive.base.errors import InvalidError
from symhive.base.platform import require_service_platform


@click.group()
def vault() -> None:
    """Store a secret, or rotate the vault's key. `symhive call` has the other vault tools."""


@vault.command()
@click.argument("key")
@click.option("--reader", "readers", multiple=True, help="The name or id of a key that may read it. Repeatable.")
def store(key: str, readers: tuple[str, ...]) -> None:
    """Store a secret from stdin or a prompt, which keeps it out of the shell's history."""
    from symhive_cli.client import Client

    if sys.stdin.isatty():
        value = click.prompt("Value", hide_input=True, err=True)
    else:
        try:
            value = sys.stdin.buffer.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InvalidError("The value is not UTF-8 text. Encode it first, with base64 for example.") from None
        if len(lines := value.splitlines()) == 1:  # `echo` ends a password with a newline, but a PEM file needs its own
            value = lines[0]
    if not value:
        raise InvalidError("The value is empty, so nothing was stored.")
    click.echo(Client.find().text("vault_store", key=key, value=value, readers=readers))


@vault.command()
@click.option("--prepare", "step", flag_value="prepare", help="Only add the new key to the file, for other hosts.")
@click.option("--finish", "step", flag_value="finish", help="Only encrypt the entries under the file's newest key.")
@click.option("--drop-lost", is_flag=True, help="Delete the entries whose key the file lacks.")
def rotate(step: str | None, drop_lost: bool) -> None:
    """Encrypt every entry under a new key. Run it where the key file is; the service may be running."""
    require_service_platform()
    from symhive.base.cipher import KeyFile
    from symhive.store import vault as entries
    from symhive_cli.services import reached_store

    with reached_store(create=False) as redis:
        if not drop_lost:
            entries.check_key(redis)
        keys = KeyFile()
        key_id = keys.newest() if step == "finish" else keys.add()
        if step == "prepare":
            click.echo(f"Added the key {key_id}. Copy {keys.path} to the other hosts, then run this with --finish.")
            return
        count, lost = entries.rotate(redis, keys, drop_lost=drop_lost)
    if lost:
        click.echo(f"Deleted, since their key is lost: {', '.join(lost)}.")
    click.echo(f"Entries now under the key {key_id}: {count}. Save a copy of {keys.path}, apart from the backups.")
