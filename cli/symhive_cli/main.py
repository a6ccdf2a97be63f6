"""Every module of `commands` is loaded for `--help`, so each keeps its slow imports inside its functions."""

import io
import pkgutil
import sys
from importlib import import_module

import click

from symhive import __version__
from symhive.base import environment
from symhive.base.errors import SymhiveError
from symhive.base.platform import WINDOWS, require_service_platform
from symhive_cli import commands

SERVICE_COMMANDS = ("up", "api", "gateway", "worker", "watcher", "ping", "backup", "restore", "repair")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="symhive")
@click.pass_context
def symhive(context: click.Context) -> None:
    """One shared code index for every AI agent, branch and repository of a team."""
    if context.invoked_subcommand in SERVICE_COMMANDS:
        require_service_platform()


def main() -> None:
    found = [
        value
        for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}.")
        for value in vars(import_module(module.name)).values()
        if isinstance(value, click.Command)
    ]
    nested = [inner for each in found if isinstance(each, click.Group) for inner in each.commands.values()]
    for command in found:
        if command not in nested:
            symhive.add_command(command)
    for stream in (sys.stdout, sys.stderr) if WINDOWS else ():
        if isinstance(stream, io.TextIOWrapper):  # a pipe gets the local code page, which lacks most characters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        environment.add_saved()
        symhive(windows_expand_args=False)  # a `*` is a pattern of repositories, not of files
    except SymhiveError as error:
        raise SystemExit(f"symhive: {error}") from None
