"""Signals that are objects: Django's, Blinker's, Celery's own, and those of Qt for Python."""

from symhive.features.links.messages.framework import Argument, Framework
from symhive.features.links.messages.keys import Variable
from symhive.features.links.messages.places import Annotation, Call
from symhive.features.links.messages.rules import marks, passes, sends
from symhive.model.language import words


def _signal(argument: Argument | None = None, sender: int | None = None) -> Variable:
    return Variable(r"[sS]ignal\(", "signal", argument, only=Argument(sender, "sender"))


SIGNALS = Framework(
    "signal",
    "event",
    words("python"),
    (
        marks(Annotation("receiver"), _signal(Argument(0, "signal"))),
        marks(Annotation("connect connect_via"), _signal()),
        passes(Call("connect", on=r"\w$"), _signal(sender=1), Argument(0, "receiver")),
        sends(Call("send send_robust asend asend_robust send_async", on=r"\w$"), _signal(sender=0)),
        sends(Call("emit", on=r"\w$"), _signal()),
    ),
)
