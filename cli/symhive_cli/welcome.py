"""What `symhive up` does and says once the service answers."""

import shlex
import time
from collections.abc import Sequence

import click

from symhive import local
from symhive.errors import SymhiveError
from symhive.settings import Settings
from symhive_cli.client import Client, url_of
from symhive_cli.indexing import index_all

START_SECONDS = 120


def welcome(settings: Settings, targets: Sequence[str]) -> None:
    client = Client(url_of(settings.host, settings.port), local.admin_key(settings))
    _wait_until_healthy(client)
    index_all(client, targets)
    key_file = shlex.quote(str(local.admin_key_file(settings)))
    key = "$SYMHIVE_ADMIN_KEY" if settings.admin_key else f"$(cat {key_file})"
    click.echo(
        f"""
symhive is running at {client.url}. Ctrl-C stops it.

Connect your agents:  symhive setup
Or any MCP client:    {client.url}/mcp, with the header "Authorization: Bearer {key}"
Index more:           symhive index PATH_OR_URL"""
    )


def _wait_until_healthy(client: Client) -> None:
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            client.request("GET", "/health")
            return
        except SymhiveError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.02)
