"""Redis's channels."""

from symhive.features.links.messages.framework import ANY_LANGUAGE, Argument, Framework
from symhive.features.links.messages.keys import Topic
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.rules import sends, subscribes
from symhive.model.language import words

_CHANNEL = Topic(Argument(0, "channel"))

CHANNELS = Framework(
    "redis",
    "event",
    ANY_LANGUAGE,
    (
        subscribes(Call("subscribe psubscribe pSubscribe Subscribe SubscribeAsync", on="."), _CHANNEL),
        sends(Call("publish Publish PublishAsync convertAndSend", on="."), _CHANNEL),
    ),
    hints=("redis", "jedis", "valkey"),
)
# These take a context first.
GO_CHANNELS = Framework(
    "redis",
    "event",
    words("go"),
    (
        subscribes(Call("Subscribe PSubscribe", on="."), Topic(Argument(1))),
        sends(Call("Publish", on="."), Topic(Argument(1))),
    ),
    hints=CHANNELS.hints,
)
