import re
from typing import BinaryIO

import click


@click.command()
@click.argument("targets", nargs=-1, metavar="[PATH or URL]...")
@click.option("--file", "-f", type=click.File("rb"), help="A file of them, one a line; `-` is stdin.")
@click.option("--owner", "owners", multiple=True, help="An organisation, group or user, by name or URL. Repeatable.")
@click.option("--no-forks", is_flag=True, help="Leave out an owner's forks.")
@click.option("--no-archived", is_flag=True, help="Leave out an owner's archived repositories.")
@click.option("--ref", help="The branch, tag or commit of a URL.")
@click.option("--ignore", multiple=True, help="A gitignore pattern for a folder. Repeatable.")
@click.option("--full", is_flag=True, help="Read every file again.")
def index(
    targets: tuple[str, ...],
    file: BinaryIO | None,
    owners: tuple[str, ...],
    no_forks: bool,
    no_archived: bool,
    ref: str | None,
    ignore: tuple[str, ...],
    full: bool,
) -> None:
    """Index folders, git repositories or a whole owner. The default is this folder."""
    from symhive.base.errors import InvalidError
    from symhive_cli.client import Client
    from symhive_cli.indexing import Options, index_all

    named = [*targets, *(_listed_in(file) if file else ()), *(f"{each.rstrip('/*')}/*" for each in owners)]
    if file and not named:
        raise InvalidError(f"{file.name} lists nothing. Write one URL or folder a line.")
    options = Options(ref, ignore, not full, not no_forks, not no_archived)
    if not index_all(Client.find(), named or ["."], options):
        raise SystemExit(1)


def _listed_in(file: BinaryIO) -> list[str]:
    lines = file.read().decode("utf-8-sig", errors="replace").splitlines()
    return [target for line in lines if (target := re.sub(r"(^|\s)#.*", "", line).strip())]
