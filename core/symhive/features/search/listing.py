"""Every symbol that passes the filters, for a search without a query."""

from symhive.base.deadline import in_time
from symhive.base.errors import InvalidError
from symhive.features.links.index import Routes
from symhive.features.search.filters import Filters
from symhive.features.search.hit import Hit, Ranking
from symhive.features.search.text import source_first
from symhive.snapshot.symbol import Symbol, fetched
from symhive.snapshot.view import View


def listed(view: View, scope: Filters, wanted: int) -> Ranking:
    """Source comes before tests, and each file is read from its top down."""
    if scope == Filters():
        raise InvalidError("Pass a name or plain words as query, or list symbols by kind, language or file_pattern.")
    paths = {path for kind in scope.kinds for path in view.index.paths("kinds", kind)} if scope.kinds else view.files
    # A route by file is no symbol, so its handler is listed for it.
    routed = {route.symbol for route in view.derived(Routes).all} if "route" in scope.kinds else set()
    files = source_first(filter(scope.has_file, {*map(view.files.__getitem__, paths), *(each.file for each in routed)}))
    symbols: list[Symbol] = []
    total = 0
    for file in in_time(fetched(files) if scope.kinds else files):
        if scope.kinds or len(symbols) < wanted:
            found = [each for each in file.symbols() if scope.has_kind(each.kind) or each in routed]
            symbols += found[: wanted - len(symbols)]
        total += len(found) if scope.kinds else file.content.symbols
    has_routes = routed or any(each.kind == "route" for each in symbols)
    full_names = {route.symbol: route.name for route in reversed(view.derived(Routes).all)} if has_routes else {}
    return Ranking([Hit(each, {}, "high", full_names.get(each, "")) for each in symbols], total)
