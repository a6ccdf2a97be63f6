"""Which repositories may hold a name, told without loading their views."""

import re
from collections.abc import Mapping, Sequence

from symhive.features.lookup import unadorned
from symhive.store import name_filters
from symhive.store.client import Store
from symhive.store.name_filters import WORD, Kind, NameFilter
from symhive.store.repos import Repo

MAX_NAME_LENGTH = 1000
_KIND = re.compile(r"#[a-z]+(~\d+)?$|\(\)$")
_SEPARATOR = re.compile(r"[.:\\]|->|#")


class NameFilters:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._filters: dict[tuple[str, Kind], NameFilter] = {}  # by repository name

    async def defining(self, typed: str, repos: Sequence[Repo]) -> list[Repo]:
        """`typed` is a name, however qualified. A name may itself hold dots, so every tail of it counts."""
        typed = typed.strip()[-MAX_NAME_LENGTH:]
        tails = {
            spelling[start:].encode()
            for spelling in (typed, _KIND.sub("", typed), unadorned(typed))
            for start in (0, *(edge for each in _SEPARATOR.finditer(spelling) for edge in each.span()))
        }
        return [repo for repo in repos if any(map((await self._of(repo, "defined")).may_hold, tails))]

    async def mentioning(self, names: Sequence[str], repos: Sequence[Repo]) -> list[Repo]:
        def mentions(held: NameFilter) -> bool:
            return any(all(map(held.may_hold, WORD.findall(name.encode()))) for name in names)

        return [repo for repo in repos if mentions(await self._of(repo, "mentioned"))]

    def keep_only(self, repos: Mapping[str, Repo]) -> None:
        names = {repo.name for repo in repos.values()}
        self._filters = {key: held for key, held in self._filters.items() if key[0] in names}

    async def _of(self, repo: Repo, kind: Kind) -> NameFilter:
        held = self._filters.get((repo.name, kind))
        if held is None or not held.is_current(repo):
            held = await self._store.call(name_filters.current, repo, kind)
            self._filters[repo.name, kind] = held
        return held
