"""The commands that connect a user's agents."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from symhive.base.errors import NotFoundError
from symhive.base.platform import NO_SERVICE, WINDOWS

if TYPE_CHECKING:
    from symhive_cli.setup.clients import AgentClient

CARRIED = (
    "SYMHIVE_HOME",
    "SYMHIVE_PORT",
    "SYMHIVE_ROOTS",
    "SYMHIVE_SYNC",
)  # clients pass on little of their environment
ALIASES = {"claude": "claude-code", "gemini-cli": "gemini", "kilo": "kilo-code", "vs-code": "vscode"}


def _checked_toolsets(_context: click.Context, _option: click.Parameter, typed: str) -> str:
    from symhive.tools.toolsets import toolsets_named

    toolsets_named(typed)
    return typed


_toolsets = click.option(
    "--toolsets",
    envvar="SYMHIVE_TOOLSETS",
    default="",
    callback=_checked_toolsets,
    help="The tools to offer: all, or a comma list.  [default: core]",
)


def _change_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--dry-run", is_flag=True, help="Only list the changes."),
        click.option("--yes", "-y", is_flag=True, help="Do not ask first."),
        click.option("--client", "names", multiple=True, metavar="NAME", help="A client, or all. Repeatable."),
    ):
        function = option(function)
    return function


def _chosen(clients: dict[str, "AgentClient"], typed: tuple[str, ...]) -> dict[str, "AgentClient"]:
    spelled = ["-".join(each.lower().split()) for each in typed]
    names = [ALIASES.get(each, each) for each in spelled]
    if unknown := [name for name in names if name not in (*clients, "all")]:
        raise NotFoundError(f"There is no client {unknown[0]!r}. Use all, or one of: {', '.join(clients)}.")
    return clients if "all" in names else {name: clients[name] for name in names}


@click.command()
@_toolsets
@click.option("--repo", envvar="SYMHIVE_REPO", default="", help="The default repository, if not the project.")
def mcp(toolsets: str, repo: str) -> None:
    """Serve MCP over stdio, starting the shared service if need be."""
    from symhive_cli.bridge.session import Session

    Session(toolsets, repo).run()


@click.command()
def down() -> None:
    """Stop the service on this machine."""
    from symhive.base.settings import Settings
    from symhive_cli.background import stop

    click.echo("symhive has stopped." if stop(Settings.load()) else "symhive is not running.")


@click.command()
@_change_options
@_toolsets
def setup(names: tuple[str, ...], yes: bool, dry_run: bool, toolsets: str) -> None:
    """Add symhive to the agents that are installed.

    They are claude-code, claude-desktop, codex, cursor, gemini, vscode, kilo-code, kiro and opencode.
    """
    from symhive.base import environment
    from symhive.base.address import REMOTE_FILE, connection_record
    from symhive.base.settings import Settings
    from symhive_cli.client import Client
    from symhive_cli.setup.changes import Change, carry_out, changes_to
    from symhive_cli.setup.clients import all_clients

    settings = Settings.load()
    # Saved settings are not copied into the clients' files, since a copy would override a later change.
    given = environment.given()
    if toolsets != environment.saved().get("SYMHIVE_TOOLSETS"):
        given["SYMHIVE_TOOLSETS"] = toolsets
    if given.get("SYMHIVE_HOME"):
        given["SYMHIVE_HOME"] = str(settings.data_folder)
    clients = all_clients({name: given[name] for name in (*CARRIED, "SYMHIVE_TOOLSETS") if given.get(name)})
    chosen = _chosen(clients, names) or {name: each for name, each in clients.items() if each.is_installed}
    if not chosen:
        raise NotFoundError(f"No client is installed. Name one with --client: {', '.join(clients)}.")
    changes = changes_to(chosen, adding=True)
    server, folder = Client.connected(settings), settings.data_folder
    if server and given.get("SYMHIVE_URL"):  # saved as `connect` does, so that no client's file holds the key
        saved = connection_record(server.url, server.key)
        changes.append(Change("symhive", folder / REMOTE_FILE, lambda _: saved, folder))
    carry_out(changes, yes=yes, dry_run=dry_run)
    if WINDOWS and not server:
        click.echo(f"{NO_SERVICE} Then restart {', '.join(chosen)}.")
    elif not dry_run:
        where = server.url if server else "this machine's service, which starts when it is needed"
        click.echo(f"Restart {', '.join(chosen)} to use {where}.")
        unsaved = environment.for_the_service(given).keys() - environment.saved().keys() - {*CARRIED}
        if unsaved and not server:
            click.echo(f"Agents may withhold {', '.join(sorted(unsaved))}. `symhive config set NAME` saves each.")


@click.command()
@_change_options
@click.option("--delete-data", "with_data", is_flag=True, help="Also delete indexes, keys and memories.")
def uninstall(names: tuple[str, ...], yes: bool, dry_run: bool, with_data: bool) -> None:
    """Take symhive out of every agent, and stop the service. Its data stays unless you ask."""
    from symhive.base.address import saved_url
    from symhive.base.settings import Settings
    from symhive_cli.background import stop
    from symhive_cli.joining import close_tunnel
    from symhive_cli.setup.changes import carry_out, changes_to, delete_data
    from symhive_cli.setup.clients import all_clients

    settings = Settings.load()
    carry_out(changes_to(_chosen(all_clients({}), names or ("all",)), adding=False), yes=yes, dry_run=dry_run)
    if dry_run or (names and not with_data):
        return
    stop(settings)
    close_tunnel(saved_url(settings.data_folder), settings.data_folder)
    if with_data and (yes or click.confirm(f"Delete the data in {settings.data_folder} for good?")):
        delete_data(settings.data_folder)
        click.echo(f"Deleted the data in {settings.data_folder}.")
    elif settings.data_folder.exists():
        click.echo(f"The data in {settings.data_folder} stays; --delete-data deletes it.")


@click.command()
@click.argument("state", required=False, type=click.Choice(["on", "off"], case_sensitive=False))
def personal(state: str | None) -> None:
    """Switch personal mode, in which symhive records nothing of what your agents do.

    It holds for running agents too, from their next call.
    """
    from symhive.base import local
    from symhive.base.address import PERSONAL_FILE, is_personal
    from symhive.base.settings import Settings

    switch = Settings.load().data_folder / PERSONAL_FILE
    if state == "on":
        local.write_private(switch, "")
    elif state == "off":
        switch.unlink(missing_ok=True)
    shown = "on" if switch.exists() else "on, by SYMHIVE_PERSONAL" if is_personal(switch.parent) else "off"
    click.echo(f"Personal mode is {shown}.")
