"""NestJS's microservice patterns, and its commands, queries and events."""

from symhive.features.links.messages.framework import Argument, Framework
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.keys import Given, Text
from symhive.features.links.messages.places import Annotation, Call
from symhive.features.links.messages.rules import marks, sends

PATTERNS = Framework(
    "nest pattern",
    "event",
    JAVASCRIPT,
    (
        marks(Annotation("MessagePattern EventPattern"), Text(Argument(0, "cmd"))),
        sends(Call("send emit", on="."), Text(Argument(0, "cmd"))),
    ),
    hints=("microservices",),
)
COMMANDS = Framework(
    "nest command",
    "task",
    JAVASCRIPT,
    (
        marks(Annotation("CommandHandler QueryHandler"), Given(), "execute"),
        sends(Call("execute", on="(?i)bus$"), Given()),
    ),
)
EVENTS = Framework(
    "nest event",
    "event",
    JAVASCRIPT,
    (
        *(marks(Annotation("EventsHandler"), Given(Argument(position)), "handle") for position in range(4)),
        sends(Call("publish publishAll apply", on="(?i)bus$|^this$"), Given()),
    ),
    hints=("cqrs",),
)
