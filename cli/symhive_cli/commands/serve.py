"""The commands that run the service. Each imports late, so that `--help` stays quick."""

from typing import Literal

import click

_host = click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
_port = click.option("--port", type=click.IntRange(0, 65535), help="The port.  [default: 9120]")


@click.command()
@click.argument("targets", nargs=-1, metavar="[PATH or URL]...")
@_host
@_port
@click.option("--workers", type=click.IntRange(0, 256), help="Parse workers.  [default: one a core]")
def up(targets: tuple[str, ...], workers: int | None, **address: object) -> None:
    """Run the whole service, and index what is named."""
    from symhive_cli.services import run_all

    run_all(address, targets, workers)


@click.command()
@_host
@_port
@click.option("--mcp", is_flag=True, help="Also answer at /mcp, so that clients need only one URL.")
def api(mcp: bool, **address: object) -> None:
    """Run the REST API and the dashboard alone."""
    from symhive_cli.services import run_server

    run_server(address, "api", *["gateway"] * mcp)


@click.command()
@_host
@_port
def gateway(**address: object) -> None:
    """Run the MCP gateway alone."""
    from symhive_cli.services import run_server

    run_server(address, "gateway")


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    type=click.Choice(["parse", "index", "interactive", "network"]),
    help="May be repeated. `index` brings `network` with it.  [default: all]",
)
@click.option("--workers", type=click.IntRange(1, 256), help="For each queue.  [default: as `up` runs]")
def worker(queues: tuple[Literal["parse", "index", "interactive", "network"], ...], workers: int | None) -> None:
    """Run workers alone. Parse workers need only Redis."""
    from symhive_cli.services import run_workers

    run_workers(queues, workers)


@click.command()
def watcher() -> None:
    """Run the watcher of folders and URLs alone."""
    from symhive_cli.services import run_watcher

    run_watcher()
