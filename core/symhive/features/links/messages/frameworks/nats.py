"""NATS, and MQTT, whose subjects are written alike."""

from symhive.features.links.messages.framework import ANY_LANGUAGE, Argument, Framework
from symhive.features.links.messages.keys import Topic
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.rules import sends, subscribes

_SUBJECT = Topic(Argument(0, "subject topic"))
_SUBSCRIBES = "subscribe Subscribe SubscribeSync SubscribeAsync QueueSubscribe ChanSubscribe pull_subscribe"

NATS = Framework(
    "nats",
    "event",
    ANY_LANGUAGE,
    (
        subscribes(Call(_SUBSCRIBES, on="."), _SUBJECT, Argument(-1, "cb callback")),
        sends(Call("publish Publish PublishAsync request Request RequestAsync", on="."), _SUBJECT),
    ),
    hints=("nats",),
)
MQTT = Framework(
    "mqtt",
    "event",
    ANY_LANGUAGE,
    (
        subscribes(Call("subscribe Subscribe message_callback_add", on="."), _SUBJECT),
        sends(Call("publish Publish", on="."), _SUBJECT),
    ),
    hints=("mqtt",),
)
