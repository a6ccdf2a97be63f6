"""The commands that run the service. Each imports late, so that `--help` stays quick."""

from typing import Literal

import click

_COUNT = click.IntRange(0, 256)


@click.command()
@click.argument("targets", nargs=-1, metavar="[PATH or URL]...")
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 9120]")
@click.option("--workers", type=_COUNT, help="Parse workers.  [default: one a core]")
def up(targets: tuple[str, ...], host: str | None, port: int | None, workers: int | None) -> None:
    """Run the whole service, and index what is named."""
    from msgspec.structs import replace

    from symhive.settings import Settings
    from symhive_cli.services import run_all

    given = {name: value for name, value in {"host": host, "port": port}.items() if value is not None}
    run_all(replace(Settings.load(), **given), targets, workers)


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    type=click.Choice(["parse", "index", "interactive"]),
    help="May be repeated.  [default: all]",
)
@click.option("--workers", type=_COUNT, help="For each queue.  [default: one a core for parse]")
def worker(queues: tuple[Literal["parse", "index", "interactive"], ...], workers: int | None) -> None:
    """Run workers alone. Parse workers need only Redis."""
    from symhive.settings import Settings
    from symhive_cli.services import run_workers, worker_counts

    usual = worker_counts()
    run_workers(Settings.load(), {kind: workers or usual[kind] for kind in queues or usual})


@click.command()
def watcher() -> None:
    """Run the folder watcher alone."""
    from symhive.settings import Settings
    from symhive_cli.services import run_watcher

    run_watcher(Settings.load())
