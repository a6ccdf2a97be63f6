"""What the resolver makes of the calls of one name."""

from symhive.resolve.graph import Graph
from tests.support.views import view_of


def calls_named(files, path, name):
    view = view_of(files)
    return [each for each in view.derived(Graph).calls_in(view.files[path]) if each.name == name]


def verdict(files, path="use.py", name="hit"):
    """Each call's confidence, with the classes or files that it is bound to. A third party's call is left out."""
    return [
        (call.confidence, sorted(each.parent.name if each.parent else each.path for each in call.targets))
        for call in calls_named(files, path, name)
    ]
