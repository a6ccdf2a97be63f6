"""Active Job, Sidekiq, Resque and Delayed Job: a class is enqueued, and its `perform` runs."""

from symhive.features.links.messages.framework import Argument, Framework
from symhive.features.links.messages.keys import Given, ItsClass, Receiver
from symhive.features.links.messages.places import Call, Method
from symhive.features.links.messages.rules import marks, sends
from symhive.model.language import words

_STARTS = (
    "perform_later perform_now perform_async perform_in perform_at perform_bulk perform_inline perform_sync push_bulk"
)

JOBS = Framework(
    "job",
    "task",
    words("ruby"),
    (
        marks(Method("perform"), ItsClass()),
        sends(Call(_STARTS), Receiver(runs="perform", through="set")),
        sends(Call("enqueue", on=r"^(?:::)?Resque$|Delayed::Job$"), Given(runs="perform")),
        sends(Call("enqueue_in enqueue_at enqueue_to", on=r"Resque$"), Given(Argument(1), runs="perform")),
        sends(Call("push push_bulk", on=r"Sidekiq::Client"), Given(Argument(None, "class"), runs="perform")),
    ),
)
