"""MediatR and its like in .NET, MassTransit among them: the type of a message chooses its handlers."""

from symhive.features.links.messages.framework import Framework
from symhive.features.links.messages.keys import Given, TypeArgument
from symhive.features.links.messages.places import Base, Call, Calls
from symhive.features.links.messages.rules import marks, sends
from symhive.model.language import words

_METHODS = "Handle HandleAsync Consume"
_LISTENERS = "INotificationHandler IConsumer IHandleMessages IEventHandler IIntegrationEventHandler IDomainEventHandler"

REQUESTS = Framework(
    "request",
    "task",
    words("csharp"),
    (
        marks(Base("IRequestHandler IStreamRequestHandler ICommandHandler IQueryHandler"), TypeArgument(), _METHODS),
        sends(Call("Send SendAsync CreateStream", on="."), Given()),
    ),
)
NOTIFICATIONS = Framework(
    "notification",
    "event",
    words("csharp"),
    (
        marks(Base(_LISTENERS), TypeArgument(), _METHODS),
        sends(
            Calls("Publish Event", r"Publish\w*|(?:Add|Raise|Register|Enqueue)\w*Event(?:Async)?"),
            Given(with_ancestors=True),
        ),
    ),
    copies_classes=True,
)
