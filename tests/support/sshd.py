"""A real sshd on a free loopback port, and an `ssh` that reads only a scratch configuration."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support.service import SYMHIVE, free_port, wait_until, write_files

ALIAS = "build"


class Host:
    def __init__(self, folder, process):
        self.folder, self._process = folder, process
        self.path = f"{folder}/bin{os.pathsep}{os.environ['PATH']}"  # for a user whose ssh knows `ALIAS`

    def sessions(self):
        return psutil.Process(self._process.pid).children(recursive=True)

    def drop_sessions(self):
        for each in self.sessions():
            with suppress(psutil.NoSuchProcess):
                each.kill()

    @contextmanager
    def refusing_logins(self):
        keys = self.folder / "authorized_keys"
        away = keys.rename(keys.with_suffix(".away"))
        try:
            yield
        finally:
            away.rename(keys)


@contextmanager
def running_sshd(folder, **variables):
    """Whoever logs in gets `variables`, and a scratch home that has symhive where pipx would put it."""
    sshd, ssh = shutil.which("sshd", path=f"/usr/sbin{os.pathsep}{os.environ['PATH']}"), shutil.which("ssh")
    if not sshd or not ssh:
        pytest.skip("OpenSSH is not installed")
    for name in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    port, variables = free_port(), {"HOME": folder / "home", **variables}
    files = {
        "authorized_keys": (folder / "user_key.pub").read_text(),
        "known_hosts": f"[127.0.0.1]:{port} {(folder / 'host_key.pub').read_text()}",
        "sshd_config": f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host_key
            AuthorizedKeysFile {folder}/authorized_keys
            PidFile none
            StrictModes no
            PermitUserRC no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            SetEnv {" ".join(f"{name}={value}" for name, value in variables.items())}
        """,
        # An entry as people have them, made for a shell. Its forward asks for a port that is taken.
        "ssh_config": f"""
            Host {ALIAS}
                HostName 127.0.0.1
                Port {port}
                User {getpass.getuser()}
                IdentityFile {folder}/user_key
                IdentityAgent none
                UserKnownHostsFile {folder}/known_hosts
                KexAlgorithms curve25519-sha256
                RequestTTY force
                RemoteCommand false
                LocalForward 127.0.0.1:{port} 127.0.0.1:{port}
        """,
        "bin/ssh": f'#!/bin/sh\nexec {ssh} -F {folder}/ssh_config "$@"\n',
    }
    write_files(folder, files)
    (folder / "bin/ssh").chmod(0o755)
    (folder / "home/.local/bin").mkdir(parents=True)
    (folder / "home/.local/bin/symhive").symlink_to(SYMHIVE)
    command = [sshd, "-f", folder / "sshd_config"]
    if complaint := subprocess.run([*command, "-t"], capture_output=True, text=True).stderr.partition("Missing")[2]:
        pytest.skip(f"sshd cannot run here: missing{complaint}")
    with subprocess.Popen([*command, "-D", "-E", folder / "log"], stdin=subprocess.DEVNULL) as process:
        host = Host(folder, process)
        try:
            wait_until(lambda: _is_open(port), "sshd to start")
            yield host
        finally:
            host.drop_sessions()
            process.terminate()


def _is_open(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
