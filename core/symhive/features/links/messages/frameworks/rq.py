"""RQ, and the others that are handed the function to run: Django Q, FastAPI's background tasks and Temporal."""

from symhive.features.links.messages.framework import Argument, Framework, Rule
from symhive.features.links.messages.keys import FIRST, Function
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.rules import passes, sends
from symhive.model.language import words


def _runs(place: Call, argument: Argument) -> tuple[Rule, Rule]:
    """Nothing marks such a function, so the same call also makes it a handler."""
    return sends(place, Function(argument)), passes(place, Function(argument), argument)


RQ = Framework(
    "rq",
    "task",
    words("python"),
    (
        *_runs(Call("enqueue enqueue_call prepare_data async_task"), Argument(0, "f func")),
        *_runs(Call("enqueue_in enqueue_at"), Argument(1, "f func")),
        *_runs(Call("add_task", on="(?i)background|tasks$"), Argument(0, "func")),
    ),
)
TEMPORAL = Framework(
    "temporal",
    "task",
    words("python go"),
    (
        *_runs(Call("execute_activity start_activity execute_activity_method execute_workflow start_workflow"), FIRST),
        *_runs(Call("ExecuteActivity ExecuteLocalActivity ExecuteChildWorkflow"), Argument(1)),
        *_runs(Call("ExecuteWorkflow"), Argument(2)),
    ),
)
