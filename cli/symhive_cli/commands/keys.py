import sys
from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import quote

import click

ROLES = ("read", "write", "admin")
WHAT_IS_SENT = """\
So that answers describe your own files, symhive sends your working copies. In a checkout of a repository
that the server holds, that is the folder's path, the branch, and the files that differ, with their secrets
masked on this machine. Ignored files, key files and other projects are never sent. Only your key can read a
copy, which expires after a day unused. `--no-sync` declines; `symhive config set SYMHIVE_SYNC 0` stops it later."""


def _request(method: str, path: str, body: object = None) -> Any:
    from symhive_cli.client import Client

    return Client.find().request(method, path, body)


def _grant_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--days", type=float, help="Days until the key expires."),
        click.option("--repo", "repos", multiple=True, default=["*"], help="A name or pattern. Repeatable."),
        click.option("--role", type=click.Choice(ROLES), default="read"),
        click.argument("name"),
    ):
        function = option(function)
    return function


def _expiry(key: dict[str, Any]) -> str:
    ends = key["expires_at"]
    return f"until {datetime.fromtimestamp(ends):%Y-%m-%d %H:%M}" if ends else "no expiry"


@click.group(context_settings={"show_default": True})
def keys() -> None:
    """Create, list and revoke keys."""


@keys.command()
@_grant_options
def create(days: float | None, **grant: object) -> None:
    """Make a key, and print it this once."""
    click.echo(_request("POST", "/v1/keys", {**grant, "expires_in_days": days})["key"])


@keys.command()
@_grant_options
def invite(days: float | None, **grant: object) -> None:
    """Make a join code, good once within a day, for a key that lasts 90 days unless told."""
    from symhive_cli.client import Client

    code = _request("POST", "/v1/join-codes", {**grant, "expires_in_days": days})["code"]
    click.echo(f"symhive connect {Client.find().url} {code}")


@keys.command()
def link() -> None:
    """Print a link that signs in to the dashboard once, as an operator."""
    from symhive_cli.client import Client
    from symhive_cli.welcome import dashboard_link

    click.echo(dashboard_link(Client.find()))


@keys.command("list")
def list_keys() -> None:
    """List the keys."""
    for key in _request("GET", "/v1/keys")["keys"]:
        state = "revoked" if key["revoked"] else _expiry(key)
        click.echo(f"{key['id']}  {key['name']}  {key['role']}  {','.join(key['repos'])}  {state}")


@keys.command()
@click.argument("key_id")
def revoke(key_id: str) -> None:
    """End a key at once."""
    click.echo(f"Revoked {_request('DELETE', '/v1/keys/' + quote(key_id, safe=''))['name']}.")


@click.command()
@click.argument("server", metavar="USER@HOST | URL")
@click.argument("code", required=False)
@click.option("--allow-http", is_flag=True, help="Send the key unencrypted, over a network that you trust.")
@click.option("--sync/--no-sync", default=None, help="Send your working copies, without asking; or never send them.")
@click.option("--name", help="Through ssh: the key's name.  [default: your user name]")
@click.option("--role", type=click.Choice(ROLES), help="Through ssh: the key's role.  [default: write]")
@click.option("--command", help="Through ssh: the shell command that runs symhive there, if it is not on the PATH.")
def connect(server: str, code: str | None, allow_http: bool, sync: bool | None, **invite: str | None) -> None:
    """Join a team's server: through ssh, or at a URL with a code from `symhive keys invite`."""
    from getpass import getuser

    from symhive_cli import joining
    from symhive_cli.tunnel import ssh

    if code is None:
        login = joining.login_in(server)
        sync = _agreed(sync)
        url, code = ssh.invitation(
            login, invite["command"] or "", invite["name"] or getuser(), invite["role"] or "write"
        )
        url = joining.url_from_here(login, url, allow_http)
    elif any(invite.values()):
        raise click.UsageError("--name, --role and --command are for joining through ssh, which takes no code.")
    else:
        login, url = "", joining.url_in(server, allow_http)
        sync = _agreed(sync)
    issued = joining.join(url, code, sync)
    click.echo(f"Connected to {url} as {issued['name']} ({issued['role']}, {_expiry(issued)}).")
    if login:
        from symhive_cli.doctor import report

        report()
    click.echo("Next, `symhive setup` points your agents at it.")


def _agreed(sync: bool | None) -> bool:
    if sync is not False:
        click.echo(WHAT_IS_SENT, err=True)
    return sync if sync is not None else not sys.stdin.isatty() or click.confirm("Send them?", default=True)


@click.command()
def disconnect() -> None:
    """Forget the connected server, delete your working copies there, and use the one on this machine."""
    from symhive.base.platform import WINDOWS
    from symhive_cli import joining

    joining.leave()
    click.echo("No server is connected." if WINDOWS else "Using the server on this machine.")
