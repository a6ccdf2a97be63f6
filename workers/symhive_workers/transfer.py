"""Runs a git command that talks to another machine, so that it can be stopped at any moment.

Such a command is a tree of processes: git, a remote helper or ssh, a credential helper, `index-pack`. Ending git
alone leaves the others waiting for the host. So the tree gets a session of its own, with one more process in it that
reads a pipe from us and kills the whole session's group when the pipe closes. That happens when we are done, when we
give up, and also when this process is killed. Without a terminal, ssh cannot wait for a password either.
"""

import os
import re
import selectors
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from symhive.base.errors import UnavailableError
from symhive.base.git import environment_for
from symhive.base.limits import GIT_SECONDS
from symhive.base.settings import FromEnvironment
from symhive.base.text import decode

CHECK_SECONDS = 0.1

Check = Callable[[], object]  # called while waiting; it raises once the work is no longer wanted

_GUARDED = 'exec 3<&0; (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'
# After either line git does only local work, such as repacking, and may print nothing for minutes.
_ALL_RECEIVED = re.compile(rb"Receiving objects: 100%|^From ", re.MULTILINE)
_CONFIG = {
    "http.followRedirects": "false",  # git would send the token on to the new host
    "credential.interactive": "false",
    "fetch.unpackLimit": "1",  # one pack, not many files
}
_ENVIRONMENT = {
    # We only use http and https URLs. The other protocols are for the user's `insteadOf` rules.
    "GIT_ALLOW_PROTOCOL": "http:https:ssh:git:file",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    # The only way to learn the headers of a reply, such as where a repository has moved. Git hides the token here.
    "GIT_TRACE_CURL": "1",
    "GIT_TRACE_CURL_NO_DATA": "1",
}


class TransferSettings(FromEnvironment, frozen=True):
    git_silence_seconds: float = 30


class SilentHostError(UnavailableError):
    pass


class TransferOutcome(NamedTuple):
    succeeded: bool
    output: bytes
    log: str  # git's stderr


def always_wanted() -> None:
    pass


def wait(seconds: float, check: Check) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        check()
        time.sleep(CHECK_SECONDS)


def transfer(folder: str | Path, arguments: Sequence[str], config: Mapping[str, str], check: Check) -> TransferOutcome:
    """Runs the command. Silence counts as a hang, so a fetch needs `--progress` and `--verbose`."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARDED, "sh", "git", "-C", folder, *arguments],
        env=environment_for({**_CONFIG, **config}) | _ENVIRONMENT,
        start_new_session=True,
        close_fds=False,  # so that git inherits the clone's lock
        stdin=subprocess.PIPE,  # the guard's pipe, which is closed on leaving this block
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        output, log = _collect(process, check)
        return TransferOutcome(not process.wait(), bytes(output), decode(bytes(log)))


def _collect(process: "subprocess.Popen[bytes]", check: Check) -> tuple[bytearray, bytearray]:
    assert process.stdout and process.stderr
    output, log = bytearray(), bytearray()
    silence = TransferSettings.load().git_silence_seconds
    started = heard = checked = time.monotonic()
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, output)
        pipes.register(process.stderr, selectors.EVENT_READ, log)
        while pipes.get_map():
            has_ended = process.poll() is not None
            ready = pipes.select(CHECK_SECONDS)
            if has_ended and not ready:
                break  # a daemon, such as ssh's shared connection, keeps a pipe open
            now = time.monotonic()
            for pipe, _ in ready:
                heard = now
                pipe.data.extend(chunk := os.read(pipe.fd, 2**16))
                if not chunk:
                    pipes.unregister(pipe.fd)
            if now - checked >= CHECK_SECONDS:
                checked = now
                check()
            if now - heard > silence and not _ALL_RECEIVED.search(log):
                raise SilentHostError(
                    f"The git host sent nothing for {silence:g} s. "
                    "Check the network, or raise SYMHIVE_GIT_SILENCE_SECONDS."
                )
            if now - started > GIT_SECONDS:
                raise UnavailableError(f"Fetching took over {GIT_SECONDS} s. Try again later.")
    return output, log
