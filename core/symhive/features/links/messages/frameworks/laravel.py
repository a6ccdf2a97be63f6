"""Laravel's jobs and events, and Symfony's messages and events: the class of an object chooses what runs."""

from collections.abc import Iterable

from symhive.features.links.messages.framework import Argument, Framework, Key, Site
from symhive.features.links.messages.keys import FirstParameter, Given, ItsClass, NamedKey, Receiver, Text, types_at
from symhive.features.links.messages.places import Annotation, Call, Method, Methods, Pattern
from symhive.features.links.messages.rules import marks, passes, sends
from symhive.model.language import words

_RUNS = "handle __invoke"
_DISPATCHES = "dispatch dispatchSync dispatchNow dispatchAfterResponse"
_ON_CLASS = Call(
    f"{_DISPATCHES} dispatchIf dispatchUnless withChain", on=r"^(?!\$|(?:.*\\)?(?:Bus|Event|Dispatcher)$)."
)
_OF_OBJECT = Call(f"{_DISPATCHES} dispatch_sync dispatch_now", on=r"^$|^\$|\)$|(?:Bus|Dispatcher)$")


class Listed(NamedKey):
    """The `A` of `A::class => [...]`."""

    def read(self, site: Site) -> Iterable[Key]:
        return types_at(site.graph, site.file, site.call.call.span)


JOBS = Framework(
    "laravel job",
    "task",
    words("php"),
    (
        marks(Method("handle"), ItsClass()),
        marks(Methods("Job", r"Job\.__invoke$"), ItsClass()),
        sends(_ON_CLASS, Receiver(runs=_RUNS)),
        sends(_OF_OBJECT, Given(runs=_RUNS)),
        sends(Call("chain batch push withChain", on=r"(?:Bus|Queue|Job)$|dispatch"), Given(runs=_RUNS)),
        sends(Call("later", on=r"Queue$"), Given(Argument(1), runs=_RUNS)),
    ),
)
EVENTS = Framework(
    "laravel event",
    "event",
    words("php"),
    (
        marks(Method("handle"), FirstParameter()),
        marks(Methods("Listener Handler", r"(?:Listener|Handler)\.__invoke$"), FirstParameter()),
        marks(Annotation("AsEventListener AsMessageHandler"), FirstParameter("__invoke"), "__invoke"),
        passes(Pattern("listen subscribe", rb"\b([A-Z]\w*)::class\s*=>\s*\["), Listed(), None, _RUNS),
        passes(Call("listen"), Given(), Argument(1), _RUNS),
        passes(Call("listen addListener"), Text(), Argument(1), _RUNS),
        sends(_ON_CLASS, Receiver(with_ancestors=True)),
        sends(_OF_OBJECT, Given(with_ancestors=True)),
        sends(Call("event broadcast", on="^$"), Given(with_ancestors=True)),
        sends(Call("dispatch until", on="Event$"), Given(with_ancestors=True)),
        sends(Call("event dispatch", on="^$|(?i:events?)$"), Text()),
    ),
)
