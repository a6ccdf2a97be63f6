"""Whether the callers that were followed from a symbol are all that there are."""

from symhive.features.analysis.unnamed_use import is_called_implicitly
from symhive.features.links.index import Routes
from symhive.resolve.graph import Graph
from symhive.resolve.impact import Impact
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol


def entry_points(graph: Graph, impact: Impact) -> list[Symbol]:
    """Where a chain of callers can go on unseen, through a request, a framework or the runtime."""
    routes = graph.view.derived(Routes)
    return [
        each
        for each in impact.followed
        if not is_test(each)
        and each.name.lower() != "main"
        and (each.kind == "route" or routes.handled_by(each) or is_called_implicitly(graph, each))
    ]


def is_complete(graph: Graph, impact: Impact) -> bool:
    """Nothing but the affected places can reach the change, so "no test" is true if none of them is a test."""
    accounts = (graph.account(each) for each in impact.followed if not is_test(each))
    return impact.is_exhausted and all(each.is_settled for each in accounts) and not entry_points(graph, impact)
