"""The review of one file that was just edited."""

from collections.abc import Iterator

from msgspec import structs

from symhive.features.changes.diff import Diff
from symhive.features.dependents import dependents_of
from symhive.features.lookup import find_file
from symhive.resolve.graph import Graph
from symhive.runtime import history
from symhive.runtime.answer import Detail, Page
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.tools.change_rows import listed
from symhive.tools.core.review import SHOWN, Review, review_of, with_patches_that_fit
from symhive.tools.registry import tool


class FileImpact(Review, kw_only=True):
    dependents: list[str]

    def render(self, detail: Detail) -> Iterator[str]:
        yield from super().render(detail)
        yield from listed("files that depend on it", self.dependents, SHOWN[detail] * 4)


@tool("history", max_results=100)
async def analyze_file_impact(call: Call, page: Page, file_path: str, base: str = "") -> FileImpact:
    """After editing a file: index it now, and list its changed symbols, what they break and its dependents.

    It compares with `base`, or else with the last commit, or without git with the last index job.
    """
    paths = await history.paths_in(call, [file_path])
    versions = await history.in_git_or_index(call, base, paths)

    def analyze(view: View, diff: Diff) -> FileImpact:
        is_removed = any(diff.before.get(path) and path not in view.files for path in paths)
        dependents = {} if is_removed else dependents_of(view.derived(Graph), find_file(view, file_path))
        review = with_patches_that_fit(review_of(view, diff, [], page, call.no_change), page.max_tokens)
        return FileImpact(**structs.asdict(review), dependents=[each.path for each in dependents])

    return await history.read_at_target(call, versions, analyze)
