"""A service for one command, in a data folder of its own.

Nothing may outlive the command, however that ends. So a shell in a session of its own starts the service and then
reads a pipe that only this process can write to. When the pipe closes, even by `kill -9`, the shell stops the service
and deletes the folder.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symhive.base import address
from symhive.base.errors import UnavailableError
from symhive.base.local import new_secret
from symhive.base.platform import require_service_platform
from symhive_cli.background import LOG_FILE, PROGRAM, has_started, last_words
from symhive_cli.client import Client

ANSWER_SECONDS = 3600  # nobody else is waiting for this service, and a CI job has a time limit of its own
# The service gets the shell's output as descriptor 3, so that EOF there means that it has ended.
_KEEPER = """
"$@" 3>&1 >&2 &
exec >&2
read _
kill $!
wait
rm -rf "$SYMHIVE_HOME"
"""


@contextmanager
def temporary_service() -> Iterator[Client]:
    require_service_platform()
    home, key = Path(tempfile.mkdtemp(prefix="symhive-")), new_secret("shk")
    # The user's settings could name a shared Redis, or a public address.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SYMHIVE_")}
    settings = {
        "SYMHIVE_HOME": str(home),
        "SYMHIVE_ADMIN_KEY": key,
        "SYMHIVE_ANSWER_SECONDS": str(ANSWER_SECONDS),
        "SYMHIVE_PRELOAD": "0",
    }
    with (
        (home / LOG_FILE).open("wb") as log,
        subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "sh", PROGRAM, "up", "--port", "0", "--servers", "1"],
            cwd=home,
            env=environment | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
        ) as keeper,
    ):
        assert keeper.stdout
        if not has_started(home, keeper.stdout):
            raise UnavailableError(f"The service did not start. {last_words(home)}")
        yield Client(address.own(home)[0], key)
