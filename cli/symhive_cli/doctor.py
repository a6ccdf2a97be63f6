"""Checks each link from this machine to an answer, and stops at a broken one that the rest depend on."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from typing import Any, NamedTuple

import click
import msgspec

from symhive import __version__
from symhive.base import address, environment, local
from symhive.base.errors import SymhiveError
from symhive.base.git import require_git
from symhive.base.limits import MB
from symhive.base.platform import WINDOWS
from symhive.base.settings import Setting, Settings, fingerprint
from symhive.base.wording import counted
from symhive_cli.client import Client

MIN_FREE_BYTES = 500 * MB
WARNING_SECONDS = 14 * 86_400  # before a key expires
# Reaching the server has shown these to be right, and options or a busy port may have overridden them.
NOT_COMPARED = {"SYMHIVE_HOST", "SYMHIVE_PORT", "SYMHIVE_ADMIN_KEY"}


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str  # with the fix, if it is not ok
    is_warning: bool = False  # it works, but will not for long


def report() -> bool:
    """Prints each finding, and returns whether all are ok."""
    healthy = True
    for name, ok, detail, is_warning in examine():
        healthy &= ok
        word, colour = ("FAIL", "red") if not ok else ("WARN", "yellow") if is_warning else ("ok  ", "green")
        click.echo(f"{click.style(word, fg=colour, bold=not ok)}  {name:18} {detail}")
    return healthy


def examine() -> Iterator[Finding]:
    link = "settings"
    try:
        settings, client = Settings.load(), Client.find()
        yield _data_folder(settings)
        yield from _recovery(settings)
        yield _git()
        link = "server"
        yield _server(client)
        link = "key"
        key = client.request("GET", "/v1/keys/me")
        yield _key(key)
        if client.is_connected:
            yield _copies(settings)
        yield _mcp(client)
        link = "store"
        if key["role"] == "admin" and "*" in key["repos"]:
            if not client.is_connected:
                yield from _service_settings(client)
            yield from (Finding(**each) for each in client.request("GET", "/v1/checks")["checks"])
        yield from _health(client)
    except SymhiveError as error:
        advice = " Set SYMHIVE_KEY, or join with `symhive connect`." if error.code == "unauthorized" else ""
        yield Finding(link, False, f"{error}{advice}")


def _data_folder(settings: Settings) -> Finding:
    name, folder = "data folder", settings.data_folder
    if not folder.is_dir():
        return Finding(name, True, f"{folder} is not made yet")
    others = (address.REMOTE_FILE, environment.SETTINGS_FILE, address.VAULT_KEY_FILE)
    for secret in (local.admin_key_file(settings), *(folder / each for each in others)):
        # Windows has no such modes. There a user's folder is private from the start.
        if not WINDOWS and secret.exists() and secret.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            return Finding(name, False, f"Others can read {secret}. Run `chmod 600` on it.")
    free = shutil.disk_usage(folder).free
    if free < MIN_FREE_BYTES:
        return Finding(name, False, f"{folder} has {free // MB} MB left. Free some, or move SYMHIVE_HOME.")
    return Finding(name, True, f"{folder}, {free // MB:,} MB free")


def _recovery(settings: Settings) -> Iterator[Finding]:
    if not WINDOWS:
        from symhive_cli import append_log

        if lost := append_log.recent_report(append_log.folder_of(settings)):
            yield Finding("recovery", True, lost)


def _key(key: dict[str, Any]) -> Finding:
    grant, ends = f"{key['name']}, {key['role']} on {', '.join(key['repos'])}", key["expires_at"]
    if not ends or ends > time.time() + WARNING_SECONDS:
        return Finding("key", True, grant)
    advice = "Before then, run `symhive connect` again, or ask an admin for a new one."
    return Finding("key", True, f"{grant}. It expires on {datetime.fromtimestamp(ends):%Y-%m-%d %H:%M}. {advice}", True)


def _copies(settings: Settings) -> Finding:
    if address.syncs(settings.data_folder):
        state = "sent, from checkouts of the repositories that the server holds"
    elif address.is_personal(settings.data_folder):
        state = "not sent in personal mode, so answers leave out your own changes"
    else:
        state = "not sent, so answers leave out your own changes. `symhive config set SYMHIVE_SYNC 1` sends them"
    return Finding("working copies", True, state)


def _git() -> Finding:
    try:
        return Finding("git", True, f"version {require_git()}")
    except SymhiveError as error:
        return Finding("git", False, str(error))


def _server(client: Client) -> Finding:
    version = client.request("GET", "/version")["version"]
    if version != __version__:
        advice = "Restart the server after an upgrade, or upgrade the older one."
        return Finding("server", False, f"It runs {version}, and this is {__version__}. {advice}")
    return Finding("server", True, f"{client.url}, version {version}")


def _mcp(client: Client) -> Finding:
    agent = client.with_headers({"Accept": "application/json, text/event-stream"})
    with agent.reaching(), closing(agent.connect()) as connection:
        response = agent.send(connection, "POST", "/mcp", b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}')
        if b'"inputSchema"' in response.read():
            return Finding("mcp", True, f"{client.url}/mcp lists its tools")
    advice = "Run `symhive api --mcp`, or have your proxy send /mcp to the gateway."
    return Finding("mcp", False, f"{client.url}/mcp lists no tools (status {response.status}). {advice}")


def _service_settings(client: Client) -> Iterator[Finding]:
    """The service keeps what it was started with, which need not be what this shell has."""
    listed = msgspec.convert(client.request("GET", "/v1/settings")["settings"], list[Setting])
    has = {each.name: each for each in listed if each.name not in NOT_COMPARED}
    here, saved = environment.for_the_service(os.environ), environment.for_the_service(environment.saved())
    problems = []
    for name in sorted((here.keys() | has.keys()) - NOT_COMPARED):
        if name not in here:
            if has[name].is_saved:
                problems.append(f"The service still has {name}, which is no longer saved. Run `symhive down`.")
        elif name not in has or has[name].fingerprint != fingerprint(here[name]):
            state = f"has another {name}" if name in has else f"runs without {name}"
            save = f"`symhive config set {name}`, then " * (saved.get(name) != here[name])
            problems.append(f"The service {state}. Run {save}`symhive down`, and start it again.")
    yield from (Finding("settings", False, each) for each in problems)
    if not problems:
        unsaved = ", ".join(name for name in has if name not in saved)
        risk = f". Not saved, so lost if an agent starts it: {unsaved}" if unsaved else ""
        yield Finding("settings", True, f"the service has {', '.join(has) or 'the defaults'}{risk}")


def _health(client: Client) -> Iterator[Finding]:
    sections = client.tool("health", max_results=1)["sections"]
    problems = [Finding(name, False, each) for name, part in sections.items() for each in part["problems"]]
    yield from problems or [Finding("indexes", True, counted(sections["indexes"]["total"], "repository", ","))]
