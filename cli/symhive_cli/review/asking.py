"""Has a checkout reviewed: by a server that holds it already, or else by a service that is started for this alone."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import convert

from symhive.base import address
from symhive.base.errors import SymhiveError
from symhive.base.settings import Settings
from symhive.features.changes.report import Report
from symhive_cli.client import Client
from symhive_cli.review.base import Base
from symhive_cli.review.temporary import temporary_service
from symhive_cli.working_copy.keeper import Keeper, UnsentError, find

_ALONE = "Other repositories were not checked, since this change was not sent to your server. {}"


class NotSentError(SymhiveError):
    pass


def review_of(checkout: Path, base: Base) -> Report:
    settings, notes = Settings.load(), []
    with ExitStack() as stack:
        caller = None
        if Client.connected(settings) or address.running_pid(settings.data_folder):
            server = Client.find()
            caller = _as_its_folder(server, checkout)
            if caller is None and server.is_connected:
                try:
                    caller = stack.enter_context(_as_working_copy(server, checkout, base, settings))
                except (NotSentError, UnsentError) as reason:
                    notes.append(_ALONE.format(reason))
        if caller is None:
            server = stack.enter_context(temporary_service())
            caller = server.calling_as(repo=server.tool("index_folder", path=str(checkout))["repo"])
        answer = caller.request("POST", "/v1/review", {"base": base.commit})
    report = convert(answer, Report)
    report.base = f"{base.name} ({report.base})"
    if not report.files:
        notes.append("To review commits, pass --base with the ref that they start from, such as HEAD~1.")
    report.notes += notes
    return report


def _as_its_folder(server: Client, checkout: Path) -> Client | None:
    """If the server indexes this very folder."""
    source = find(server.request, [str(checkout)]) if address.is_on_this_machine(server.url) else None
    return server.calling_as(repo=source.repo) if source and Path(source.path) == checkout else None


@contextmanager
def _as_working_copy(server: Client, checkout: Path, base: Base, settings: Settings) -> Iterator[Client]:
    """The copy is deleted afterwards. Otherwise a CI job's would be reported as a conflict to the change's author."""
    if not address.syncs(settings.data_folder, is_asked_for=True):
        raise NotSentError("Working copies are off; set SYMHIVE_SYNC=1.")
    with tempfile.TemporaryDirectory() as cache:
        keeper = Keeper(checkout, Path(cache), copy_id=secrets.token_hex(8))
        try:
            if not (copy := keeper.update(server.request, {"base": base.commit}, os.environ.get("SYMHIVE_REPO", ""))):
                raise NotSentError("It does not hold this repository; index it there, or set SYMHIVE_REPO to its name.")
            yield server.calling_as(repo=copy.repo, copy=copy.header)
        finally:
            with suppress(SymhiveError):  # it expires anyway
                server.request("DELETE", f"/v1/copies/{keeper.id}")
