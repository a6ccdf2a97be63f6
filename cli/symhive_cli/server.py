"""Runs the API, the gateway or both in this process."""

import logging
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

import uvicorn
import uvloop

from symhive import __version__
from symhive.base.settings import Settings
from symhive.runtime.service import Service
from symhive.server.app import AppPart, build_app
from symhive.server.process import prepare_process
from symhive_api.routing import api
from symhive_cli.background import publish_address
from symhive_cli.client import Client
from symhive_cli.supervisor import usable_cores
from symhive_gateway.endpoint import gateway

PARTS = {"api": api, "gateway": gateway}
# `-P` keeps the working folder, which may be anybody's checkout, off the import path.
EXTRA_SERVER = (sys.executable, "-P", "-m", "symhive_cli.extra_server", __version__)
SHUTDOWN_SECONDS = 1
KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep a connection, so that they close it first


def serve(settings: Settings, parts: Sequence[str], sock: socket.socket) -> None:
    """Blocks until SIGTERM or SIGINT. `parts` holds `api`, `gateway` or both."""
    if "api" in parts:
        publish_address(settings)
    else:
        Client.listening(settings)  # refuses a bad certificate in plain words
    logging.getLogger("mcp").setLevel(logging.WARNING)
    prepare_process()
    loaded = [PARTS[name]() for name in parts]
    with suppress(KeyboardInterrupt):
        uvloop.run(_serve(settings, loaded, sock))


async def _serve(settings: Settings, parts: Sequence[AppPart], sock: socket.socket) -> None:
    async with Service.open(settings) as service:
        service.extras.allow((settings.servers or usable_cores()) - 1, EXTRA_SERVER)
        config = uvicorn.Config(
            build_app(service, parts),
            lifespan="off",
            ws="none",
            ssl_certfile=settings.tls_cert or None,
            ssl_keyfile=settings.tls_key or None,
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        await uvicorn.Server(config).serve([sock])
