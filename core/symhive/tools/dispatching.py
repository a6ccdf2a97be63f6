"""What tools may ask of the dispatcher, which lies in a higher layer and so cannot be imported."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple, Protocol

from symhive.runtime.answer import Answer
from symhive.runtime.call import Call
from symhive.tools.budget import Fitted
from symhive.tools.registry import Tool


class Relay(Protocol):
    """Calls another tool for the same caller. A tool is given one if it has a parameter of this type."""

    def __call__(self, name: str, given: Mapping[str, Any]) -> Awaitable[Fitted]: ...


class Served(NamedTuple):
    call: Call
    tool: Tool
    arguments: Mapping[str, Any]
    answer: Answer
    text: str
    seconds: float


Observer = Callable[[Served], Awaitable[None]]
OBSERVERS: list[Observer] = []


def after_answer(observer: Observer) -> Observer:
    """Has `observer` told of each answer, off the caller's path. It never hears of a personal caller."""
    OBSERVERS.append(observer)
    return observer
