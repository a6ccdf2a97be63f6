"""A view's files and symbols, those that the rest of the code leans on most first.

Only the order comes from the view's survey, which may be older than the view. The files and symbols are always the
view's own, and those that the survey does not know stand with the ones that nothing uses.
"""

from bisect import insort

from symhive.indexes.links import Target
from symhive.indexes.ranks import symbol_key, unused_score
from symhive.indexes.standing import kind_cost
from symhive.indexes.survey import Surveys
from symhive.resolve.files import language_in
from symhive.snapshot.content import Content
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View


class Importance:
    """Made for one question."""

    def __init__(self, view: View) -> None:
        self._survey, differing = view.derived(Surveys).of(view, current_if_small=True)
        survey, files = self._survey, view.files
        ranked = map(files.get, map(survey.paths.__getitem__, survey.ranks.order))
        self.files = [file for file in ranked if file and file.path not in differing]
        changed = [file for path in differing if (file := files.get(path)) and language_in(file).is_code]
        for file in sorted(changed, key=self._place):
            insort(self.files, file, key=self._place)
        is_unranked = bool(files) and not survey.paths
        self.notes = ["The repository is still being ranked, so the order says little. Ask again later."] * is_unranked

    def _place(self, file: File) -> tuple[float, str]:
        number = self._survey.numbers.get(file.path)
        score = 0 if number is None else self._survey.ranks.scores[number]
        return -(score or unused_score(file.path)), file.path

    def symbols_of(self, file: File, limit: int | None = None) -> list[Symbol]:
        """The most used first. Of those that no other file uses, public and long ones lead."""
        number = self._survey.numbers.get(file.path)
        weights = {} if number is None else self._survey.ranks.weights_in(number)
        visibility = language_in(file).visibility

        def standing(symbol: Symbol) -> tuple[float, ...]:
            found, cost = symbol.definition, kind_cost(symbol)
            weight = weights.get(symbol_key(*Target.of(symbol)[1:]), 0) * (1 - cost)
            return -weight, found.parent >= 0, cost, visibility(symbol) != "public", found.start - found.end

        # The order is kept with the decoded file, so that it outlasts saves of other files.
        orders, key = file.content.derived(_no_orders), (file.path, hash(tuple(weights.items())))
        if (order := orders.get(key)) is None:
            symbols = sorted((each for each in file.symbols() if each.name != "_"), key=standing)
            orders.clear()
            order = orders[key] = [each.index for each in symbols]
        return [Symbol(file, index) for index in order[:limit]]


def _no_orders(content: Content) -> dict[tuple[str, int], list[int]]:
    return {}
