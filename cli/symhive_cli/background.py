"""The one service of a data folder: whether it runs, starting it for whoever needs it, and stopping it.

Many clients may start at once, and only one service must result. A service counts as running exactly while it holds the
lock on its pid file, so a crash leaves nothing stale behind. Clients take turns under a second lock, and each checks
again before it starts one.
"""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from symhive.base import environment, local
from symhive.base.address import CERTIFICATE_FILE, LOCAL_FILE, PID_FILE, running_pid
from symhive.base.errors import InvalidError, UnavailableError
from symhive.base.platform import WINDOWS, require_service_platform
from symhive.base.settings import Settings
from symhive_cli.client import Client

START_FILE, LOG_FILE = "start.lock", "service.log"
START_SECONDS, STOP_SECONDS, POLL_SECONDS = 60, 15, 0.01
# Windows' launchers leave their ending out of `argv`.
PROGRAM = str(Path(sys.argv[0].removesuffix(".exe") + ".exe" if WINDOWS else sys.argv[0]).absolute())


def announce(settings: Settings) -> None:
    """Makes this process the folder's service by locking the pid file. Children do not inherit the lock."""
    if running_pid(settings.data_folder) is None:
        local.admin_key(settings)
        publish_address(settings)
        held = os.open(settings.data_folder / PID_FILE, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600)
        os.pwrite(held, str(os.getpid()).encode(), 0)
        os.lockf(held, os.F_LOCK, 0)


def publish_address(settings: Settings) -> None:
    """Tells this machine's clients where the server listens, and by which certificate they know it."""
    client = Client.listening(settings)
    if client.certificate:
        local.write_private(settings.data_folder / CERTIFICATE_FILE, client.certificate)
    local.write_private(settings.data_folder / LOCAL_FILE, client.url)


def must_start(settings: Settings) -> bool:
    """Whether a client would first have to start the service. On an error this is False, and `server` reports it."""
    with suppress(OSError, ValueError, InvalidError):
        return not Client.connected(settings) and _is_wanting(settings)
    return False


def _is_wanting(settings: Settings) -> bool:
    return running_pid(settings.data_folder) is None or is_outdated(settings)


def is_outdated(settings: Settings) -> bool:
    """Whether a client started the running service before this program was installed.

    Every install writes the program anew, and a service writes its pid file once, as it starts. Only one that a client
    started goes on to write to the log file. Any other has options that we do not know, so its owner restarts it.
    """
    files = (settings.data_folder / PID_FILE, settings.data_folder / LOG_FILE, Path(PROGRAM))
    with suppress(OSError):
        started, logged, installed = (each.stat().st_mtime for each in files)
        return started <= logged and started < installed <= time.time()
    return False


def server(settings: Settings) -> Client:
    """The connected server, or else this machine's, which is started or replaced if need be."""
    if connected := Client.connected(settings):
        return connected
    require_service_platform()
    try:
        if _is_wanting(settings):
            _start_once(settings)
    except OSError as error:
        raise InvalidError(f"{error.filename} cannot be used ({error.strerror}). Set SYMHIVE_HOME.") from None
    return Client.local(settings)


def stop(settings: Settings) -> bool:
    """Returns whether it was running."""
    if (pid := running_pid(settings.data_folder)) is None:
        return False
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGTERM)
    deadline = time.monotonic() + STOP_SECONDS
    while running_pid(settings.data_folder) == pid:
        if time.monotonic() > deadline:
            raise UnavailableError(f"symhive has not stopped in {STOP_SECONDS} s. End it: kill -9 {pid}")
        time.sleep(POLL_SECONDS)
    return True


def _start_once(settings: Settings) -> None:
    import fcntl  # Windows has none

    settings.data_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (settings.data_folder / START_FILE).open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        if _is_wanting(settings):
            stop(settings)
            _start(settings)


def _start(settings: Settings) -> None:
    """Returns once the port is open. Requests wait there until the server reads them."""
    log = settings.data_folder / LOG_FILE
    with log.open("w") as output:
        # A shell that exits at once detaches the service, since some clients end all their descendants when they close.
        launcher = subprocess.Popen(
            ["/bin/sh", "-c", '"$@" 3>&1 >&2 &', "sh", PROGRAM, "up", "--port", str(_free_port(settings))],
            cwd=settings.data_folder,
            env={**environment.given(), "SYMHIVE_HOME": str(settings.data_folder)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,  # the service keeps it as descriptor 3, so EOF means that it ended
            stderr=output,
            start_new_session=True,
        )
    assert launcher.stdout
    with launcher:
        if not has_started(settings.data_folder, launcher.stdout):
            raise UnavailableError(f"The service did not start; see {log}. {last_words(settings.data_folder)}")


def has_started(folder: Path, ended: IO[bytes]) -> bool:
    """Waits for the service that was just launched. `ended` is a pipe that closes when it ends."""
    deadline, has_ended = time.monotonic() + START_SECONDS, False
    while running_pid(folder) is None:
        if has_ended or time.monotonic() > deadline:
            return False
        has_ended = bool(select.select([ended], [], [], POLL_SECONDS)[0])
    return True


def last_words(folder: Path) -> str:
    return (folder / LOG_FILE).read_text(errors="replace").strip().rpartition("\n")[2]


def _free_port(settings: Settings) -> int:
    """The configured port if it is free, or else 0 for any. Clients read the address from the data folder."""
    with suppress(OSError, OverflowError), socket.create_server((settings.host, settings.port)):
        return settings.port
    return 0
