"""The commands that run the service. Each imports late, so that `--help` stays quick."""

from collections.abc import Callable
from typing import Literal

import click


def _address_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--servers", type=click.IntRange(1, 256), help="The most server processes.  [default: one a core]"
        ),
        click.option("--tls-key", metavar="FILE", help="The certificate's key, unless that file holds it too."),
        click.option("--tls-cert", metavar="FILE", help="Speak HTTPS, with this PEM certificate and its chain."),
        click.option("--port", type=click.IntRange(0, 65535), help="The port.  [default: 9120]"),
        click.option("--host", help="The address to listen on.  [default: 127.0.0.1]"),
    ):
        function = option(function)
    return function


@click.command()
@click.argument("targets", nargs=-1, metavar="[PATH or URL]...")
@_address_options
@click.option("--workers", type=click.IntRange(0, 256), help="Parse workers.  [default: one a core]")
def up(targets: tuple[str, ...], workers: int | None, **address: object) -> None:
    """Run the whole service, and index what is named."""
    from symhive.base import heap

    heap.collect_rarely()
    from symhive_cli.services import run_all

    run_all(address, targets, workers)


@click.command()
@_address_options
@click.option("--mcp", is_flag=True, help="Also answer at /mcp, so that clients need only one URL.")
def api(mcp: bool, **address: object) -> None:
    """Run the REST API and the dashboard alone."""
    from symhive_cli.services import run_server

    run_server(address, "api", *["gateway"] * mcp)


@click.command()
@_address_options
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
