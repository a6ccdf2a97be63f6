import pkgutil
from importlib import import_module

import click

from symhive import __version__
from symhive.errors import SymhiveError
from symhive_cli import commands


@click.group()
@click.version_option(__version__, prog_name="symhive")
def symhive() -> None:
    """One shared code index for every AI agent, branch and repository of a team."""


def main() -> None:
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, click.Command):
                symhive.add_command(value)
    try:
        symhive()
    except SymhiveError as error:
        raise SystemExit(f"symhive: {error}") from None
