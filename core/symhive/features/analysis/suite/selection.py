"""The test files to run after a change, likeliest first."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from symhive.features.analysis.impact import users_in
from symhive.features.analysis.suite.names import Names
from symhive.features.analysis.suite.nodes import NAMED, Below, Place, Step
from symhive.features.analysis.suite.packages import folders_importing
from symhive.features.analysis.suite.runners import Suite, command_for, is_configuration, words_of
from symhive.features.analysis.suite.walk import Walk
from symhive.features.analysis.uses import accounts_of
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.files import language_in
from symhive.resolve.graph import Graph
from symhive.resolve.project import folder_of
from symhive.resolve.reference import Confidence
from symhive.snapshot.origin import is_document, is_test_path
from symhive.snapshot.symbol import File, Symbol

IN_COMMAND = 5  # test files
MAX_RESOLVED = 300  # changed symbols whose uses the resolver is asked for
NEAR, FAR = 4.0, 20.0  # a test that is at most so near is likely, and one without a known distance counts as so far
CLASS_WEIGHT, SIZE_WEIGHT = 0.5, 0.5  # against the distance and the shared words. Four traced suites agree on these

Distances = Mapping[str, Sequence[float]]


class Selected(Struct):
    path: str
    confidence: Confidence  # `high`: it has changed, or is proven to use what has. `medium`: a few steps lead there


class Selection(NamedTuple):
    files: Sequence[Selected] = ()
    command: str = ""  # runs the first few
    note: str = ""  # why it holds more than may be needed


def tests_to_run(graph: Graph, symbols: Sequence[Symbol], files: Sequence[File] = ()) -> Selection:
    """`files` have changed outside their symbols."""
    view, suite = graph.view, graph.view.derived(Suite)
    if not (suite.paths or suite.has_inline_tests):
        return Selection()
    named: list[Place] = [*symbols, *files]
    setting = next((each.path for each in named if _is_setting(each)), "")
    changed = [*symbols, *(each for file in files for each in file.symbols())]
    code = [each for each in changed if language_in(each.file).is_code]
    others = [*files, *(each.file for each in changed if not language_in(each.file).is_code)]
    places = [view.derived(Names).place_of(each.file, each) for each in code]
    places += [each for each in others if not is_document(each.path)]
    users = _proven_users(graph, code[:MAX_RESOLVED])
    starts = [Step(each, 0) for each in dict.fromkeys(places)] + [Step(each, NAMED) for each in users]
    starts += [Step(Below(""), FAR)] * bool(setting)
    holders = dict.fromkeys(graph.meanings.container_of(each) for each in code if each.kind == "method")
    classes = [Step(each, 0) for each in holders if each]
    walk = Walk(view, [each.node for each in starts], [each.node for each in classes])
    distances, proven = walk.distances(starts), {each.path for each in (*places, *users)}
    paths = walk.tests()
    if not (walk.is_whole or setting) and (folders := folders_importing(graph, _files_of(places))) is not None:
        paths = [path for path in paths if folder_of(path) in folders or path in proven]
    scores = _scores(graph, paths, named, distances, walk.distances(classes))
    own = {each.path for each in places}
    ranked = sorted(scores, key=lambda path: (path not in own, scores[path], path))

    def confidence(path: str) -> Confidence:
        return "high" if path in proven else "medium" if distances.get(path, [FAR])[0] <= NEAR else "low"

    note = "" if walk.is_whole else "It reaches too much to follow it all, so more tests are named than may run it."
    return Selection(
        [Selected(path, confidence(path)) for path in ranked],
        command_for(view, ranked[:IN_COMMAND]),
        f"{setting} is configuration, which may affect any test." if setting else note,
    )


def _is_setting(place: Place) -> bool:
    return is_configuration(place.path) and not (isinstance(place, Symbol) and place.kind in CALLABLE_KINDS)


def _files_of(places: Sequence[Place]) -> list[File]:
    return [each if isinstance(each, File) else each.file for each in places]


def _proven_users(graph: Graph, symbols: Sequence[Symbol]) -> list[Place]:
    """The resolver finds some uses that no name gives away."""
    names = graph.view.derived(Names)
    uses = (each for account in accounts_of(graph, symbols, set()) for each in users_in(account))
    proven = (each for each in uses if each.confidence == "high" and (not each.via or is_test_path(each.file.path)))
    return list(dict.fromkeys(names.place_of(each.file, each.source) for each in proven))


def _scores(
    graph: Graph, paths: Sequence[str], changed: Sequence[Place], to_change: Distances, to_class: Distances
) -> dict[str, float]:
    """The lowest is the likeliest: it is near the change and its class, is named like it, and tests much."""
    suite, files = graph.view.derived(Suite), graph.view.files
    names = {*(each.path for each in changed), *(each.qualified_name for each in changed if isinstance(each, Symbol))}
    words = {word for name in names for word in words_of(name)}
    return {
        path: _together(to_change.get(path, [FAR]))
        + CLASS_WEIGHT * _together(to_class.get(path, [FAR]))
        - sum(map(suite.rarity, sorted(words_of(path) & words)))
        - SIZE_WEIGHT * math.log1p(files[path].content.size)
        for path in paths
    }


def _together(distances: Sequence[float]) -> float:
    """Several ways count as one that is somewhat shorter than the shortest."""
    return distances[0] - math.log(sum(math.exp(distances[0] - each) for each in distances))
