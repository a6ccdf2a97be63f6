"""Which repositories may hold a name, told without loading their views."""

import re
from collections.abc import Mapping, Sequence

from symhive.store import name_filters
from symhive.store.client import Store
from symhive.store.name_filters import NameFilter
from symhive.store.repos import Repo

_KIND = re.compile(r"#[a-z]+(~\d+)?$|\(\)$")


class NameFilters:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._filters: dict[str, NameFilter] = {}  # by repository name

    async def holding(self, typed: str, repos: Sequence[Repo]) -> list[Repo]:
        """`typed` is a name, however qualified. A name may itself hold dots, so every tail of it counts."""
        name = _KIND.sub("", typed.strip()[-300:])
        tails = {typed, name, *(name[each.end() :] for each in re.finditer(r"[.:\\#]|->", name))}
        filters = [await self._current(repo) for repo in repos]
        return [repo for repo, held in zip(repos, filters, strict=True) if any(map(held.may_hold, tails))]

    def keep_only(self, repos: Mapping[str, Repo]) -> None:
        for name in self._filters.keys() - {repo.name for repo in repos.values()}:
            del self._filters[name]

    async def _current(self, repo: Repo) -> NameFilter:
        held = self._filters.get(repo.name)
        if held is None or not held.is_current(repo):
            held = self._filters[repo.name] = await self._store.call(name_filters.current, repo)
        return held
