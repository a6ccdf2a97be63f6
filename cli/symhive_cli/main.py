"""Every module of `commands` is loaded for `--help`, so each keeps its slow imports inside its functions."""

import pkgutil
from importlib import import_module

import click

from symhive import __version__
from symhive.base import environment
from symhive.base.errors import SymhiveError
from symhive_cli import commands


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="symhive")
def symhive() -> None:
    """One shared code index for every AI agent, branch and repository of a team."""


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
    try:
        environment.add_saved()
        symhive()
    except SymhiveError as error:
        raise SystemExit(f"symhive: {error}") from None
