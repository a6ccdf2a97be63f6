"""Which file an `#include` means."""

import re
from collections.abc import Sequence

from symhive.model.facts import Import
from symhive.resolve.project import Project, folder_of, join, nearest

_ASIDE = re.compile(r"(?:^|/)(?:tools|tests?|examples?|samples|mocks?|stubs?)/")


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    """The build's include path is unknown, so the nearest file whose path ends as written is taken."""
    if "in_scope" in each.tags:
        return None
    written, folder = each.module.replace("\\", "/"), folder_of(importer)
    return project.remember(_included, written, folder, "system" in each.tags)


def _included(project: Project, written: str, folder: str, is_system: bool) -> list[str]:
    if not is_system and (beside := project.first(join(folder, written))):
        return beside
    tail = join(written).replace("../", "")
    found = project.ending(tail)
    suffix = f"include/{tail}"
    roots = [path.removesuffix(suffix) for path in found if f"/{path}".endswith(f"/{suffix}")]
    # An `include` folder serves the code beside it before any other.
    if above := [root for root in roots if f"{folder}/".startswith(root)]:
        return [max(above, key=len) + suffix]
    if is_system and (roots or "/" not in tail):  # `<time.h>` is not `compat/sys/time.h`
        found = [root + suffix for root in roots] or [path for path in found if path.count("/") < 2]
    found = nearest(found, f"{folder}/")
    return [path for path in found if not _ASIDE.search(path)] or found
