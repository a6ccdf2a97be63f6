"""Runs the API, the gateway or both in this process."""

import logging
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

import uvicorn
import uvloop

from symhive.base import heap, turns
from symhive.base.settings import Settings
from symhive.runtime.service import Service
from symhive.server.app import Part, build_app
from symhive.tools.registry import all_tools
from symhive_api.routing import api
from symhive_cli.background import publish_address
from symhive_cli.client import Client
from symhive_gateway.endpoint import gateway

PARTS = {"api": api, "gateway": gateway}
SHUTDOWN_SECONDS = 1
KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep a connection, so that they close it first


def serve(settings: Settings, parts: Sequence[str], sock: socket.socket) -> None:
    """Blocks until SIGTERM or SIGINT. `parts` holds `api`, `gateway` or both."""
    if "api" in parts:
        publish_address(settings)
    else:
        Client.listening(settings)  # refuses a bad certificate in plain words
    logging.getLogger("mcp").setLevel(logging.WARNING)
    heap.keep_collections_short()
    sys.setswitchinterval(turns.SWITCH_SECONDS)
    heap.share_one_arena()
    loaded = [PARTS[name]() for name in parts]
    all_tools()
    with suppress(KeyboardInterrupt):
        uvloop.run(_serve(settings, loaded, sock))


async def _serve(settings: Settings, parts: Sequence[Part], sock: socket.socket) -> None:
    async with Service.open(settings) as service:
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
