"""A change breaks code in another repository, which imports this one's package."""

import pytest

from symhive.features.changes.breakage import Breakage
from symhive.features.changes.diff import Diff
from symhive.indexes.cover import view_in_memory
from symhive.resolve.graph import Graph
from symhive.runtime.importers import Importers
from tests.server.test_across import PACKAGES
from tests.support.views import content_of, view_of


@pytest.mark.parametrize("edit", ["harged()", "harge(card {})"])
@pytest.mark.parametrize("language", PACKAGES)
def test_an_importer_breaks_but_neither_a_namesake_nor_another_version(language, edit):
    library, consumer, stranger = PACKAGES[language]
    edit = edit.format({"go": "int", "java": "c", "python": ""}.get(language, ": A"))
    before = view_of(library)
    edited = {path: text.replace("harge()", edit) for path, text in library.items() if "harge()" in text}
    after = before.overlaid({path: content_of(path, text) for path, text in edited.items()})
    diff = Diff("old", "new", *({path: side.files[path] for path in edited} for side in (before, after)))
    importers = Importers(Breakage(after.derived(Graph), diff), diff)
    [uses] = importers.broken_in(view_of(consumer)).values()
    assert (uses[-1].line, uses[-1].confidence) == (4, "high")
    assert importers.broken_in(view_of(stranger)) == importers.broken_in(view_of(consumer | library)) == {}


@pytest.mark.parametrize("name", ["acme/lib", "acme/src"])
def test_a_publisher_may_be_named_like_a_source_folder(name):
    path = "billing/__init__.py"
    before = view_in_memory(name, {path: content_of(path, "def charge(): ...\n")})
    after = before.overlaid({path: content_of(path, "def charge(card): ...\n")})
    diff = Diff("old", "new", *({path: side.files[path]} for side in (before, after)))
    consumer = view_of({"requirements.txt": "billing\n", "shop.py": "from billing import charge\ncharge()\n"})
    [[use]] = Importers(Breakage(after.derived(Graph), diff), diff).broken_in(consumer).values()
    assert (use.line, use.confidence) == (2, "high")
