"""BullMQ and Bull, also through NestJS. The key is the queue's name, and a job's name narrows it."""

import re
from collections.abc import Iterator

from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import annotations_of
from symhive.features.links.messages.ends import EVERYWHERE, Channel
from symhive.features.links.messages.framework import Argument, Framework, Key, KeyReader, Site
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.keys import Text
from symhive.features.links.messages.origins import declarations
from symhive.features.links.messages.places import Annotation, Call, bracketed
from symhive.features.links.messages.rules import marks, sends, subscribes
from symhive.features.links.messages.strings import keys_at
from symhive.model.parsed.reading import items
from symhive.resolve.files import syntax_of

_QUEUE = re.compile(rb"(?:Queue|Bull)\s*(?:<[^()]*>)?\s*\(")


class QueueOfReceiver(KeyReader):
    def read(self, site: Site) -> Iterator[Key]:
        end = site.call.receiver_end
        for each in declarations(site.graph, site.file, end) if end and end > 0 else ():
            syntax = syntax_of(each.file)
            made = _QUEUE.search(syntax.code, *each.span)
            arguments = bracketed(syntax, made.end() - 1) if made else None
            for name in items(syntax, arguments)[:1] if arguments else ():
                yield from (Key(key, _of_job(site)) for key in keys_at(site.graph, each.file, name))


class QueueOfClass(KeyReader):
    """For a method of a class that `@Processor` marks."""

    def read(self, site: Site) -> Iterator[Key]:
        holder = site.subject.parent if site.subject else None
        for each in annotations_of(Defined(site.file, holder.index)) if holder else ():
            if each.name == "Processor" and (name := Argument(0, "name").of(each)):
                yield from (Key(key, _of_job(site)) for key in keys_at(site.graph, site.file, name))


def _of_job(site: Site) -> Channel:
    span = Argument(0, "name").of(site.call)
    names = keys_at(site.graph, site.file, span) if span else []
    return EVERYWHERE._replace(only=names[0]) if len(names) == 1 and "*" not in names[0] else EVERYWHERE


QUEUES = Framework(
    "bull",
    "task",
    JAVASCRIPT,
    (
        subscribes(Call("Worker"), Text(), Argument(1)),
        subscribes(Call("process", on="(?i)queue"), QueueOfReceiver()),
        marks(Annotation("Processor"), Text(Argument(0, "name")), "process"),
        marks(Annotation("Process"), QueueOfClass()),
        sends(Call("add addBulk upsertJobScheduler", on=r"\w$"), QueueOfReceiver()),
    ),
    hints=("bull", "queue"),
)
