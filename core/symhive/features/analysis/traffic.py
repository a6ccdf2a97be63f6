"""What passes between the parts of a repository over HTTP, RPC, queues and events."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from symhive.base.deadline import in_time
from symhive.features.analysis.layers import homes_in
from symhive.features.analysis.scan import kept_with_view
from symhive.features.links.exchange import Exchange
from symhive.features.links.http.boundary import ProductHttpLinks
from symhive.features.links.http.requests import ProductRequests, in_order
from symhive.features.links.http.services import service_of
from symhive.features.links.index import Routes
from symhive.features.links.messages.ends import EVERYWHERE, End
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.project import folders_above
from symhive.resolve.reference import Via
from symhive.snapshot.origin import is_test_path, is_vendored
from symhive.snapshot.view import View

MAX_NAMES = 20


class Service(Struct):
    service: str  # a folder that is built or deployed on its own
    language: str  # of most of its code
    serves: dict[Via, int]  # how many routes, RPCs, tasks and events


class Flow(Struct):
    source: str  # a service, or in a repository with only one, a component
    target: str
    via: Via
    calls: int
    names: list[str]  # of what is called, the most used first


class _Call(NamedTuple):
    source: str  # a path
    target: str
    via: Via
    name: str


@kept_with_view
def traffic_in(view: View) -> tuple[list[Service], list[Flow]]:
    """Tests are left out. A repository with only one service lists none."""
    project = view.derived(Graph).project

    def service(path: str) -> str:
        return service_of(project, path) or "."

    ends = [each for each in view.derived(Exchange).all_ends() if not is_test_path(each.file.path)]
    calls = [each for each in _calls_in(view, ends) if not is_test_path(each.source) and not is_test_path(each.target)]
    served: dict[str, Counter[Via]] = {service(each.source): Counter() for each in calls}
    for path, via in _handlers_in(view, ends):
        served.setdefault(service(path), Counter())[via] += 1
    if len(served) < 2:
        return [], _flows(calls, _component_in(view))
    languages: dict[str, Counter[str]] = defaultdict(Counter)
    for path, file in view.files.items():
        if language_in(file).is_code and not is_vendored(path):
            languages[service(path)][file.content.language] += file.content.size
    services = [
        Service(name, max(languages[name], key=languages[name].__getitem__, default=""), dict(served[name]))
        for name in sorted(served)
    ]
    return services, _flows(calls, service)


def _handlers_in(view: View, ends: list[End]) -> Iterator[tuple[str, Via]]:
    """A task may go by several names, and counts once. Events that stay in their process do not count."""
    paths = (each.symbol.path for each in view.derived(Routes).all)
    yield from ((path, "http") for path in paths if not is_test_path(path))
    public = (each for each in ends if each.side == "handles" and each.channel.holder == EVERYWHERE.holder)
    yield from {each.symbol or each: (each.file.path, each.via) for each in public}.values()


def _calls_in(view: View, ends: list[End]) -> Iterator[_Call]:
    has_routes = any(not is_test_path(each.symbol.path) for each in view.derived(Routes).all)
    requests = in_order(view.derived(ProductRequests)) if has_routes else []
    for request in in_time(each for each in requests if each.kind == "call"):
        routes, confidence = view.derived(ProductHttpLinks).routes_of(request)
        if routes and confidence != "low":
            yield _Call(request.file.path, routes[0].symbol.path, "http", routes[0].name)
    for sender in in_time(each for each in ends if each.is_sender):
        handlers = (each.handler for each in view.derived(Exchange).handlers_of(sender))
        targets = {each.file.path: each for each in handlers if each.side == "handles"}
        yield from (_Call(sender.file.path, path, each.via, each.label) for path, each in targets.items())


def _component_in(view: View) -> Callable[[str], str]:
    homes = homes_in(view)
    components = set(homes.values())
    return lambda path: (
        homes.get(path) or next((each for each in folders_above(path) if each in components), path.partition("/")[0])
    )


def _flows(calls: list[_Call], part_of: Callable[[str], str]) -> list[Flow]:
    names: dict[tuple[str, str, Via], Counter[str]] = {}
    for source, target, via, name in calls:
        if part_of(source) != part_of(target):
            names.setdefault((part_of(source), part_of(target), via), Counter())[name] += 1
    return [
        Flow(*key, counts.total(), [name for name, _ in counts.most_common(MAX_NAMES)])
        for key, counts in sorted(names.items())
    ]
