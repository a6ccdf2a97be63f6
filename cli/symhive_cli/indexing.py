"""Indexes what a user named, with a progress bar."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from symhive.errors import UnavailableError
from symhive_cli.client import Client, RefusedError


def index_all(
    client: Client,
    targets: Sequence[str],
    *,
    ref: str | None = None,
    ignore: Sequence[str] = (),
    incremental: bool = True,
) -> bool:
    """One that fails is reported and the rest go on. Returns whether all were indexed."""
    failures = 0
    for target in targets:
        started = time.monotonic()
        if is_folder(target):
            path = str(Path(os.path.expanduser(target)).absolute())  # noqa: PTH111 (`Path` raises for `~nobody`)
            tool, arguments = "index_folder", {"path": path, "extra_ignore_patterns": ignore or None}
        else:
            tool, arguments = "index_repo", {"url": target, "ref": ref}
        events = client.events("POST", f"/v1/tools/{tool}", {**arguments, "incremental": incremental})
        try:
            click.echo(_summary(_result(events, target), time.monotonic() - started))
        except RefusedError as error:
            failures += 1
            click.echo(f"symhive: {error}", err=True)
    return not failures


def is_folder(target: str) -> bool:
    """`owner/name` is a repository unless such a folder exists."""
    return os.path.lexists(target) or target.startswith((".", "/", "~")) or "/" not in target.rstrip("/")


def _result(events: Iterator[tuple[str, Any]], title: str) -> Any:
    for name, data in _with_bar(events, title) if sys.stderr.isatty() else events:
        if name == "result":
            return data
    raise UnavailableError("The server stopped before the job ended. `symhive status` shows how far it got.")


def _with_bar(events: Iterator[tuple[str, Any]], title: str) -> list[tuple[str, Any]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        for name, data in events:
            if name != "progress":
                return [(name, data)]
            bar.update(task, completed=data["done"], total=data["total"])
    return []


def _summary(indexed: dict[str, Any], seconds: float) -> str:
    counts = f"{indexed['files']:,} files, {indexed['symbols']:,} symbols, {indexed['parsed']:,} files parsed"
    reasons = Counter(each["reason"] for each in indexed["skipped"]).most_common()
    skipped = [f"  Skipped {count:,}: {reason}" for reason, count in reasons]
    notes = [f"  {note}" for note in indexed["notes"]]
    return "\n".join([f"Indexed {indexed['repo']} in {seconds:.1f} s: {counts}", *skipped, *notes])
