import click


@click.command()
@click.argument("targets", nargs=-1, metavar="[PATH or URL]...")
@click.option("--ref", help="The branch, tag or commit of a URL.")
@click.option("--ignore", multiple=True, help="A gitignore pattern for a folder. Repeatable.")
@click.option("--full", is_flag=True, help="Read every file again.")
def index(targets: tuple[str, ...], ref: str | None, ignore: tuple[str, ...], full: bool) -> None:
    """Index folders or git repositories. The default is this folder."""
    from symhive_cli.client import Client
    from symhive_cli.indexing import index_all

    if not index_all(Client.find(), targets or ["."], ref=ref, ignore=ignore, incremental=not full):
        raise SystemExit(1)
