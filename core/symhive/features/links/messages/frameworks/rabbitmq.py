"""RabbitMQ's clients. A consumer hears its queue's name, and the keys that its file binds the queue to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symhive.extract.routes.written import FrameworkCall, sites_named
from symhive.features.links.messages.ends import EVERYWHERE
from symhive.features.links.messages.framework import ANY_LANGUAGE, Argument, Framework, Key, Site
from symhive.features.links.messages.keys import Text, Topic, is_ours
from symhive.features.links.messages.places import Annotation, Call
from symhive.features.links.messages.rules import marks, sends, subscribes
from symhive.features.links.messages.strings import keys_at

_QUEUE = Argument(0, "queue queues queue_name")
_EXCHANGE_FIRST = Argument(1, "routing_key routingKey"), Argument(0, "exchange")
# By the name of the call that binds a queue: where its routing key and its exchange are given.
_BINDS = {
    "queue_bind": (Argument(2, "routing_key"), Argument(1, "exchange")),
    "queueBind": (Argument(2), Argument(1)),
    "bindQueue": (Argument(2), Argument(1)),
    "QueueBindAsync": (Argument(2, "routingKey"), Argument(1, "exchange")),
    "QueueBind": (Argument(1, "routingKey"), Argument(2, "exchange")),
}


def _routed(site: Site, call: FrameworkCall, key: Argument, exchange: Argument) -> list[Key]:
    """Without a routing key, an exchange sends to all its queues."""
    keys, exchanges = (
        keys_at(site.graph, site.file, span) if (span := each.of(call)) else [] for each in (key, exchange)
    )
    only = exchanges[0] if keys and len(exchanges) == 1 and exchanges[0][0] not in "$*" else ""
    return [Key(each, EVERYWHERE._replace(only=only)) for each in keys or exchanges]


@dataclass(frozen=True)
class Routed(Topic):
    exchange: Argument = _EXCHANGE_FIRST[1]

    def read(self, site: Site) -> Iterable[Key]:
        if site.call.name == "convertAndSend" and len(site.call.positional) == 2:
            return Text().read(site)
        return [] if is_ours(site) else _routed(site, site.call, self.argument, self.exchange)

    def literal(self, call: FrameworkCall) -> str:
        return ""


class Consumed(Topic):
    def read(self, site: Site) -> Iterator[Key]:
        yield from super().read(site)
        queue = site.call.text(self.argument.of(site.call))
        for bind in sites_named(site.file, _BINDS):
            if bind.text(_QUEUE.of(bind)) == queue:
                yield from _routed(site, bind, *_BINDS[bind.name])

    def literal(self, call: FrameworkCall) -> str:
        return ""


QUEUES = Framework(
    "amqp",
    "event",
    ANY_LANGUAGE,
    (
        marks(Annotation("RabbitListener RabbitSubscribe subscriber"), Text(Argument(0, "queues queue routingKey"))),
        subscribes(
            Call("consume Consume basic_consume basicConsume BasicConsume BasicConsumeAsync"),
            Consumed(_QUEUE),
            Argument(1, "on_message_callback callback"),
        ),
        sends(Call("sendToQueue"), Topic()),
        sends(
            Call("publish Publish basic_publish basicPublish BasicPublish BasicPublishAsync convertAndSend"),
            Routed(_EXCHANGE_FIRST[0]),
        ),
        sends(Call("PublishWithContext"), Routed(Argument(2), exchange=Argument(1))),
    ),
    hints=("amqp", "rabbit", "pika"),
)
