"""Tells which class's method a call reaches, for tests that try many expressions against one set of classes."""

import re

from symhive.resolve.graph import Graph
from tests.support.views import view_of

_EXPECTED = re.compile(r"(?:#|//) => ?(.*)")


def check_receivers(fixture, method="hit"):
    """Each line that ends in `# => Post` uses `Post`'s method. `Post?` is a guess, and nothing means no binding."""
    view, wrong, checked = view_of(fixture), [], 0
    for file in view.files.values():
        references = list(view.derived(Graph).meanings.references_named(file, method))
        for number, line in enumerate(file.content.source.decode().splitlines(), 1):
            if expected := _EXPECTED.search(line):
                found = {
                    (target.definition.owner or (target.parent or target).name)
                    + ("" if each.towards(target).confidence == "high" else "?")
                    for each in references
                    for target in each.targets
                    if each.line == number
                }
                checked += 1
                if sorted(found) != expected[1].split():
                    wrong.append(f"{line.strip()}, but found {sorted(found)}")
    assert checked and not wrong, "\n".join(wrong)
