"""Spring's application events, and Guava's, which are also chosen by their class."""

from symhive.features.links.messages.framework import Argument, Framework
from symhive.features.links.messages.frameworks.families import JVM
from symhive.features.links.messages.keys import FirstParameter, Given, TypeArgument
from symhive.features.links.messages.places import Annotation, Base, Call
from symhive.features.links.messages.rules import marks, sends

_LISTENS = Annotation("EventListener TransactionalEventListener ApplicationModuleListener Subscribe")

EVENTS = Framework(
    "application event",
    "event",
    JVM,
    (
        marks(_LISTENS, FirstParameter()),
        marks(_LISTENS, Given(Argument(0, "classes value"))),
        marks(Base("ApplicationListener"), TypeArgument(), "onApplicationEvent"),
        sends(Call("publishEvent registerEvent multicastEvent"), Given(with_ancestors=True)),
        sends(Call("post", on=r"(?i)bus\b"), Given(with_ancestors=True)),
    ),
)
