"""Whether the callers that were followed from a symbol are all that there are."""

from symhive.features.analysis.impact import Impact
from symhive.features.analysis.unnamed_use import is_called_implicitly
from symhive.features.links.index import Routes
from symhive.resolve.graph import Graph
from symhive.snapshot.origin import is_test
from symhive.snapshot.symbol import Symbol


def entry_points(graph: Graph, impact: Impact) -> list[Symbol]:
    """The followed symbols that a request, a framework or the runtime may call, so that callers go unseen."""
    routes = graph.view.derived(Routes)
    return [
        each
        for each in impact.followed
        if not is_test(each)
        and each.name.lower() != "main"
        and (each.kind == "route" or routes.handled_by(each) or is_called_implicitly(graph, each))
    ]


def is_complete(graph: Graph, impact: Impact) -> bool:
    """Whether only the affected places can reach the change. Only then may an answer say that no test does."""
    accounts = (account for each, account in impact.followed.items() if not is_test(each))
    return impact.is_exhausted and all(each.is_settled for each in accounts) and not entry_points(graph, impact)
