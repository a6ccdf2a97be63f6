"""Kafka's clients."""

from symhive.features.links.messages.framework import ANY_LANGUAGE, Argument, Framework
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.keys import Text, Topic
from symhive.features.links.messages.places import Annotation, Call, Pattern
from symhive.features.links.messages.rules import marks, sends, subscribes

_TOPIC = Topic(Argument(0, "topic topics Topic"))
_LABELLED = Topic(Argument(None, "topic topics Topic GroupTopics"))

TOPICS = Framework(
    "kafka",
    "event",
    ANY_LANGUAGE,
    (
        marks(Annotation("KafkaListener Incoming agent subscriber"), Text(Argument(0, "topics value")), "handle"),
        subscribes(
            Call("subscribe Subscribe SubscribeTopics ConsumePartition KafkaConsumer AIOKafkaConsumer"), _TOPIC, None
        ),
        subscribes(Call("Consume", on="."), Topic(Argument(1)), methods="ConsumeClaim"),
        subscribes(Pattern("ReaderConfig", rb"\b(ReaderConfig)\s*\{"), _LABELLED, None),
        sends(
            Call("send send_and_wait sendDefault produce Produce ProduceAsync", on=r"(?i)producer|kafka|template|^p$"),
            _TOPIC,
        ),
        sends(Call("produce_sync produce_async deliver_message"), _LABELLED),
        sends(Call("ProducerRecord"), _TOPIC),
        sends(Call("to", on="Record$"), _TOPIC),
        sends(
            Pattern("Topic", rb"\b(ProducerMessage|Message|Record|Writer|WriterConfig)\s*\{(?=[^{}]*\bTopic:)"),
            _LABELLED,
        ),
        sends(Pattern("TopicPartition", rb"\bTopicPartition:\s*\w+\.(TopicPartition)\s*\{"), _LABELLED),
    ),
    hints=("kafka", "sarama", "kgo"),
)
# These name their topic so plainly that the file need not name the library.
LABELLED = Framework(
    "kafka",
    "event",
    JAVASCRIPT,
    (
        subscribes(Call("subscribe", on="(?i)consumer"), Text(_LABELLED.argument), None),
        sends(Call("send", on="(?i)producer"), Text(_LABELLED.argument)),
    ),
)
