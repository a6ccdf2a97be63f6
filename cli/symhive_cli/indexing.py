"""Indexes what a user named, with a progress bar."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from symhive.base.errors import RefusedError, UnavailableError
from symhive.base.wording import counted
from symhive_cli.client import Client

Events = Iterator[tuple[str, Any]]


class Options(NamedTuple):
    ref: str | None = None
    ignore: Sequence[str] = ()
    incremental: bool = True
    forks: bool = True
    archived: bool = True


def index_all(client: Client, targets: Sequence[str], options: Options) -> bool:
    """One that fails is reported and the rest go on. Returns whether all were indexed."""
    failures = []
    for title, tool, arguments in _calls(list(dict.fromkeys(targets)), options):
        started = time.monotonic()
        events = client.events("POST", f"/v1/tools/{tool}", {**arguments, "incremental": options.incremental})
        try:
            indexed = _result(events, title)
            click.echo(_summary(indexed, time.monotonic() - started))
            failed = [f"{each['repo']}: {each['error']}" for each in indexed.get("failed", ())]
        except RefusedError as error:
            failed = [str(error)]
        for failure in failed:
            click.echo(f"symhive: {failure}", err=True)
        failures += failed
    return not failures


def is_folder(target: str) -> bool:
    """`owner/name` is a repository unless such a folder exists."""
    return os.path.lexists(target) or target.startswith((".", "/", "~")) or "/" not in target.rstrip("/")


def _calls(targets: list[str], options: Options) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yields the title, tool and arguments of each call. Several URLs make one batch, and so does each `owner/*`."""
    urls = []
    for target in targets:
        if is_folder(target):
            path = str(Path(os.path.expanduser(target)).absolute())  # noqa: PTH111 (`Path` raises for `~nobody`)
            yield target, "index_folder", {"path": path, "extra_ignore_patterns": options.ignore or None}
        elif target.endswith("/*"):
            yield (target, "index_repos", {"owner": target, "forks": options.forks, "archived": options.archived})
        else:
            urls.append(target)
    if len(urls) > 1 and not options.ref:
        yield f"{len(urls):,} repositories", "index_repos", {"urls": urls}
    else:
        yield from ((url, "index_repo", {"url": url, "ref": options.ref}) for url in urls)


def _result(events: Events, title: str) -> Any:
    for name, data in _with_bar(events, title) if sys.stderr.isatty() else events:
        if name == "result":
            return data
    raise UnavailableError("The server stopped. The job goes on when it is back; `symhive status` shows it.")


def _with_bar(events: Events, title: str) -> list[tuple[str, Any]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        for name, data in events:
            if name != "progress":
                return [(name, data)]
            bar.update(task, completed=data["done"], total=data["total"], description=data["message"])
    return []


def _summary(indexed: dict[str, Any], seconds: float) -> str:
    subject = indexed.get("repo") or (
        f"{indexed['indexed']:,} of {indexed['indexed'] + len(indexed['failed']):,} repositories"
    )
    files, symbols = counted(indexed["files"], "file", ","), counted(indexed["symbols"], "symbol", ",")
    counts = f"{files}, {symbols}, {counted(indexed['parsed'], 'file', ',')} parsed"
    reasons = Counter(each["reason"] for each in indexed.get("skipped", ())).most_common()
    skipped = [f"  Skipped {count:,}: {reason}" for reason, count in reasons]
    notes = [f"  {note}" for note in indexed["notes"]]
    return "\n".join([f"Indexed {subject} in {seconds:.1f} s: {counts}", *skipped, *notes])
