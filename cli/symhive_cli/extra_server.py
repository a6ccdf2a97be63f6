"""The program of an extra server process. The first server runs it, with its own version as the argument."""

import os
import socket
import sys

import uvloop

from symhive import __version__
from symhive.base.settings import Settings
from symhive.runtime.service import Service
from symhive.runtime.wire import Wire
from symhive.server.extra import ExtraServer
from symhive.server.process import prepare_process
from symhive_cli.logs import start_logging
from symhive_cli.supervisor import name_process


async def _serve() -> None:
    async with Service.open(Settings.load()) as service:
        await ExtraServer(service, await Wire.over(socket.socket(fileno=sys.stdin.fileno()))).serve()
        os._exit(0)  # does not wait for threads, since nobody needs their results


if __name__ == "__main__":
    if sys.argv[1:] != [__version__]:
        sys.exit("symhive has been upgraded since it started. Restart it to use more than one server process.")
    name_process("server")
    start_logging()
    prepare_process()
    uvloop.run(_serve())
