"""Runs the system's ssh, with the user's own configuration, to get a join code and to open and close a tunnel."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from symhive.base import local
from symhive.base.errors import InvalidError, UnavailableError
from symhive.base.text import decode
from symhive_cli.tunnel import entrance
from symhive_cli.tunnel.entrance import Listener, Tunnel

# pip, pipx and uv install into this folder, which a command that ssh runs seldom has on its PATH.
REMOTE_COMMAND = 'env PATH="$PATH:$HOME/.local/bin" symhive'
OPEN_SECONDS, POLL_SECONDS = 30, 0.05
MAX_SOCKET_PATH = 103  # on macOS
_NOT_FOUND, _SSH_FAILED = 127, 255
_OWN_HIDDEN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # so that closing a terminal leaves it running
_INVITATION = re.compile(r"^symhive connect (https?://[!-~]+) ([\w-]+)\s*$", re.MULTILINE)
# A host's entry in the user's configuration may be meant for a shell.
_NO_SHELL = ("-T", "-a", "-x", "-oRemoteCommand=none", "-oPermitLocalCommand=no", "-oConnectTimeout=10")
_NO_FORWARDS = "-oClearAllForwardings=yes"
# After a sleep or a change of network, ssh must end so that a new one is started.
_TUNNEL = ("-N", "-oServerAliveInterval=10", "-oServerAliveCountMax=3", "-oControlPersist=no")


def invitation(login: str, command: str, name: str, role: str) -> tuple[str, str]:
    """The server's URL, as the host knows it, and a join code. `command` runs symhive there, in the host's shell."""
    invite = f"{command or REMOTE_COMMAND} {shlex.join(['keys', 'invite', '--role', role, '--', name])}"
    done = subprocess.run(
        _ssh(login, *_NO_SHELL, _NO_FORWARDS, command=invite), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    if found := _INVITATION.search(decode(done.stdout)):
        return found[1], found[2]
    advice = {
        _SSH_FAILED: f"Check that `ssh {_destination(login)}` logs in.",
        _NOT_FOUND: "symhive was not found there. Say how to run it, as in `--command /srv/symhive/scripts/symhive`.",
    }.get(done.returncode, "Log in as the user who runs the server, or ask its admin for `symhive keys invite`.")
    raise UnavailableError(f"{login} gave no join code. {advice}")


def entered(tunnel: Tunnel, data_folder: Path) -> socket.socket:
    """A connection to the server, after opening the tunnel if need be. It stays open for every client of this user."""
    lock = tunnel.file(data_folder, "lock")
    for folder in (data_folder, lock.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(lock).acquire(OPEN_SECONDS):
            with suppress(OSError):  # another client may have opened it meanwhile
                return tunnel.enter(data_folder)
            close(tunnel, data_folder)
            (_open_port if entrance.USES_A_PORT else _open_socket)(tunnel, data_folder)
            return tunnel.enter(data_folder)
    except (Timeout, subprocess.TimeoutExpired):
        raise UnavailableError(f"ssh has not reached {tunnel.login} in {OPEN_SECONDS} s. Ask again later.") from None


def close(tunnel: Tunnel, data_folder: Path) -> None:
    if tunnel.file(data_folder, "ctl").exists():
        _control(tunnel, data_folder, "exit")
    with suppress(OSError):
        if (ssh := Listener.read(tunnel.file(data_folder, "port"))).is_listening():
            os.kill(ssh.pid, signal.SIGTERM)
    for ending in ("ctl", "sock", "port"):
        tunnel.file(data_folder, ending).unlink(missing_ok=True)


def _open_socket(tunnel: Tunnel, data_folder: Path) -> None:
    """ssh logs in and goes into the background, and is then told what to forward.

    The two steps keep out the forwards in the user's configuration, which would take the ports of their own sessions.
    """
    if len(os.fsencode(tunnel.file(data_folder, "sock"))) > MAX_SOCKET_PATH:
        raise InvalidError(f"The path of {data_folder} is too long to hold a socket. Choose a shorter SYMHIVE_HOME.")
    may_prompt, control = sys.stdin is not None and sys.stdin.isatty(), tunnel.file(data_folder, "ctl").name
    options = (*_NO_SHELL, *_TUNNEL, _NO_FORWARDS, "-f", "-M", "-S", control, *["-oBatchMode=yes"] * (not may_prompt))
    with _started(tunnel, data_folder, options, start_new_session=not may_prompt) as process:
        try:
            process.wait(None if may_prompt else OPEN_SECONDS)
        finally:
            process.kill()
    forward = f"./{tunnel.file(data_folder, 'sock').name}:{tunnel.far_end}"
    if process.returncode or _control(tunnel, data_folder, "forward", "-L", forward):
        close(tunnel, data_folder)
        raise _failure(tunnel, data_folder)


def _open_port(tunnel: Tunnel, data_folder: Path) -> None:
    """Windows' ssh cannot go into the background after a prompt, so it must log in without one."""
    import psutil  # type: ignore[import-untyped]

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # The forwards in the user's configuration come along, and may find their ports taken.
    forward = ("-oExitOnForwardFailure=no", f"-L127.0.0.1:{port}:{tunnel.far_end}")
    options = (*_NO_SHELL, *_TUNNEL, "-oBatchMode=yes", "-oControlPath=none", *forward)
    process = _started(tunnel, data_folder, options, creationflags=_OWN_HIDDEN_CONSOLE)
    deadline = time.monotonic() + OPEN_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.Error):  # `ssh` may be a launcher, as Scoop's is
            for each in (started := psutil.Process(process.pid), *started.children(recursive=True)):
                if (ssh := Listener(each.pid, each.create_time(), port)).is_listening():
                    return local.write_private(tunnel.file(data_folder, "port"), json.dumps(ssh))
        time.sleep(POLL_SECONDS)
    process.kill()
    raise _failure(tunnel, data_folder)


def _started(tunnel: Tunnel, data_folder: Path, options: tuple[str, ...], **how: Any) -> "subprocess.Popen[bytes]":
    """It runs in the tunnels' folder, since ssh would read a `%` or a `:` in a full path as its own syntax."""
    with (log := tunnel.file(data_folder, "log")).open("wb") as output:
        return subprocess.Popen(
            _ssh(tunnel.login, *options), cwd=log.parent, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **how
        )


def _control(tunnel: Tunnel, data_folder: Path, order: str, *options: str) -> int:
    """Gives the running ssh an order. This never logs in."""
    control = tunnel.file(data_folder, "ctl")
    command = _ssh(tunnel.login, "-F", os.devnull, "-S", control.name, "-O", order, *options)
    with tunnel.file(data_folder, "log").open("ab") as log:
        return subprocess.call(command, cwd=control.parent, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def _failure(tunnel: Tunnel, data_folder: Path) -> UnavailableError:
    last_words = decode(tunnel.file(data_folder, "log").read_bytes()).strip().rpartition("\n")[2]
    advice = (
        "It must log in without a prompt: put your key in ssh-agent."
        if entrance.USES_A_PORT
        else "If it needs a password or your ssh agent, run `symhive doctor` in a terminal, which opens the tunnel."
    )
    return UnavailableError(f"ssh could not open the tunnel to {tunnel.login} ({last_words or 'no reason'}). {advice}")


def _ssh(login: str, *options: str, command: str = "") -> list[str]:
    if not (program := shutil.which("ssh")):
        raise UnavailableError("ssh is not on the PATH. Install OpenSSH's client.")
    return [str(Path(program).absolute()), *options, "--", _destination(login), *[command] * bool(command)]


def _destination(login: str) -> str:
    """ssh takes a port, or an address in brackets, only in a URL."""
    return f"ssh://{login}" if ":" in login else login
