"""What `symhive up` does and says once the service answers."""

import shlex
import time
from collections.abc import Sequence

import click

from symhive.base import local
from symhive.base.errors import RefusedError, SymhiveError
from symhive.base.settings import Settings
from symhive_cli.client import Client
from symhive_cli.indexing import Options, index_all

WORKER_SECONDS = 10


def welcome(settings: Settings, targets: Sequence[str]) -> None:
    client = Client.listening(settings, local.admin_key(settings))
    # The port is already open, so this just waits until the server and its workers are up.
    index_all(client, targets, Options())
    if problem := _unready(client):
        click.echo(f"symhive: {problem}", err=True)
    if not settings.tls_cert and not settings.host.startswith(("127.", "localhost", "::1")):
        click.echo("symhive: keys would cross the network unencrypted. Pass --tls-cert, or use a TLS proxy.", err=True)
    key_file = shlex.quote(str(local.admin_key_file(settings)))
    key = "$SYMHIVE_ADMIN_KEY" if settings.admin_key else f"$(cat {key_file})"
    try:
        dashboard = dashboard_link(client)
    except SymhiveError:  # as on a full disk, when the admin key still signs in
        dashboard = f"{client.url}/"
    click.echo(
        f"""
symhive is running at {client.url}. Ctrl-C stops it.

Connect your agents:  symhive setup
Or any MCP client:    {client.url}/mcp, with the header "Authorization: Bearer {key}"
Dashboard:            {dashboard}
Index more:           symhive index PATH_OR_URL"""
    )


def dashboard_link(client: Client) -> str:
    """The code follows the `#`, so a browser sends it to no proxy's log."""
    code = client.request("POST", "/v1/sign-in-codes")["code"]
    return f"{client.url}/#sign-in?code={code} (signs in once, within 15 minutes)"


def _unready(client: Client) -> RefusedError | None:
    """Waits for the workers to start. Returns the error that keeps jobs from running, if one remains."""
    deadline = time.monotonic() + WORKER_SECONDS
    while True:
        try:
            client.request("GET", "/health")
            return None
        except RefusedError as problem:
            if time.monotonic() > deadline:
                return problem
        time.sleep(0.02)
