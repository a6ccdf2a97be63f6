"""Runs a whole-repository analysis without keeping other callers from the view."""

import math
from collections.abc import Callable, Hashable
from typing import TypeVar

from symhive.features.analysis.analysis import Analyses, Steps
from symhive.runtime.call import Call
from symhive.snapshot.view import View

T = TypeVar("T")
A = TypeVar("A")

SLICE_SECONDS = 0.015
MAX_RESTARTS = 2  # then it holds the view, or frequent saves would keep it from ever ending


async def analysed(
    call: Call, analysis: Callable[..., Steps[T]], arguments: tuple[Hashable, ...], answer: Callable[[View, T], A]
) -> A:
    generations: set[int] = set()

    def attempt(view: View) -> list[A]:
        generations.add(view.generation)
        seconds = SLICE_SECONDS if len(generations) <= MAX_RESTARTS else math.inf
        return [answer(view, result) for result in view.derived(Analyses).work(analysis, arguments, seconds)]

    while not (answers := await call.read(attempt)):
        pass
    return answers[0]
