"""Asynq, whose tasks have a type that is a string."""

from symhive.features.links.messages.framework import Framework
from symhive.features.links.messages.keys import Text, Topic
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.rules import passes, sends
from symhive.model.language import words

TASKS = Framework(
    "asynq",
    "task",
    words("go"),
    (passes(Call("HandleFunc Handle", on="."), Text(), methods="ProcessTask"), sends(Call("NewTask"), Topic())),
    hints=("asynq",),
)
