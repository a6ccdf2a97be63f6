"""The signs that a symbol is what a question is about. Each is a function, and a weight in weights.json.

There is one set of weights for short questions and one for reports. A signal that has no weight in a set is not worked
out. `benchmarks/fit_ranking.py` fits them.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from symhive.features.search.asked import Candidate

T = TypeVar("T")


class Signal(NamedTuple, Generic[T]):
    measure: Callable[[T, Candidate], float]
    is_relative: bool  # its value is taken as a share of the best candidate's


def signal(
    stage: dict[str, Signal[T]], relative: bool = False
) -> Callable[[Callable[[T, Candidate], float]], Callable[[T, Candidate], float]]:
    def add(measure: Callable[[T, Candidate], float]) -> Callable[[T, Candidate], float]:
        stage[measure.__name__] = Signal(measure, relative)
        return measure

    return add
