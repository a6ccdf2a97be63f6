"""Runs a whole-repository analysis without keeping other callers from the view."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from symhive.features.analysis.analysis import Analyses, Steps
from symhive.runtime.call import Call
from symhive.snapshot.view import View

T = TypeVar("T")
A = TypeVar("A")


async def analysed(
    call: Call, analysis: Callable[..., Steps[T]], arguments: tuple[Hashable, ...], answer: Callable[[View, T], A]
) -> A:
    return await call.read(lambda view: answer(view, view.derived(Analyses).result(analysis, arguments)))
