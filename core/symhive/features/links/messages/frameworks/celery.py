"""Celery, and the queues whose tasks are written like its own: Django's, Dramatiq, Huey and RQ's `@job`."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from symhive.features.links.messages.framework import Argument, Framework, Key, KeyReader, Site
from symhive.features.links.messages.keys import Itself, Receiver, Text
from symhive.features.links.messages.places import Annotation, Call
from symhive.features.links.messages.rules import marks, sends
from symhive.model.language import words


class RegisteredName(KeyReader):
    """The name that a task is given, or else the one under which it is imported."""

    def read(self, site: Site) -> Iterator[Key]:
        if site.call.labelled("name"):
            yield from Text(Argument(None, "name")).read(site)
        elif site.subject:
            path = PurePosixPath(site.file.path)
            packages = [each for each in path.parents if each.name and f"{each}/__init__.py" in site.graph.project]
            module = path.relative_to(packages[-1].parent if packages else ".").with_suffix("")
            yield Key(".".join([*(part for part in module.parts if part != "__init__"), site.subject.name]))


_TASK = Annotation("task shared_task periodic_task job actor", ends_name=True)
_STARTS = "delay apply_async delay_on_commit apply_async_on_commit s si"
_COMMON_STARTS = (
    "apply signature subtask starmap chunks enqueue aenqueue send_with_options message schedule defer defer_async kiq"
)

CELERY = Framework(
    "celery",
    "task",
    words("python"),
    (
        marks(_TASK, Itself()),
        marks(_TASK, RegisteredName()),
        sends(Call(_STARTS, on=r"\w$"), Receiver()),
        sends(Call(f"{_COMMON_STARTS} send", on=r"[\w)]$"), Receiver(through="using configure", is_marked=True)),
        sends(Call("send_task signature Signature"), Text(Argument(0, "name"))),
    ),
)
