"""Keeps the indexed repositories of an owner in step with its host.

The owner is listed, and the listing is compared with the last one by the host's ids, which outlast a rename. The
invariant is that nothing is removed on the word of a listing alone, since pages shift and tokens lapse: a repository
counts as deleted only once the host, asked about that very one with a login that could see it, says that it is gone.
Each step can be repeated, so a worker may die anywhere.
"""

import logging
import time
from collections import defaultdict
from contextlib import suppress

from redis import Redis

from symhive.base.errors import ForbiddenError, InvalidError, NotFoundError, SymhiveError
from symhive.base.hosts.advice import UNSTATED_LIMIT_SECONDS, RateLimitedError, how_to_give_token
from symhive.base.hosts.configured import host_of
from symhive.base.hosts.host import Api, Host, Hosted
from symhive.base.settings import Settings
from symhive.runtime.sources import url_source
from symhive.store import indexing, jobs, memories, owners, repos
from symhive.store.indexing import IndexRequest
from symhive.store.owners import Owner
from symhive.store.repos import Repo
from symhive_workers.hosts.tokens import Tokens

MAX_FORMER_NAMES = 10

log = logging.getLogger(__name__)


def follow(redis: Redis, settings: Settings, owner_id: str) -> None:
    """Records a failure with the owner. The next poll or webhook tries again."""
    owner = _still_followed(redis, owner_id)
    if not owner or time.time() < owner.not_before:
        return
    host, outcome = host_of(f"{owner.site}/", settings), {}
    try:
        with Tokens(redis, settings).api(host, owner.name) as api:
            outcome = _Round(redis, settings, host, api, owner).run()
    except SymhiveError as error:
        log.warning("listing failed", extra={"repo": f"{owner.name}/*", "error": str(error)})
        pause = error.seconds or UNSTATED_LIMIT_SECONDS if isinstance(error, RateLimitedError) else 0
        outcome = {"error": str(error), "not_before": time.time() + pause}
    owners.update(redis, owner_id, tried_at=time.time(), **outcome)


def _still_followed(redis: Redis, owner_id: str) -> Owner | None:
    for wish in owner.wishes if (owner := owners.get(redis, owner_id)) else ():
        with suppress(NotFoundError):  # jobs are kept for a week
            if jobs.get(redis, wish.batch).state == "cancelled":
                owners.withdraw(redis, owner_id, wish.batch)
    return owners.get(redis, owner_id)


class _Round:
    def __init__(self, redis: Redis, settings: Settings, host: Host, api: Api, owner: Owner) -> None:
        self._redis, self._settings, self._host, self._api, self._owner = redis, settings, host, api, owner
        self._known = owners.members(redis, owner.id)
        self._gap = ""  # why the listing may lack some that exist
        self._by_url: defaultdict[str, list[Repo]] = defaultdict(list)

    def run(self) -> dict[str, object]:
        """Returns the fields of `Owner` that change."""
        listed, pages = self._list()
        missing = {each.id: self._look_up(each) for each in self._known.values() if each.id not in listed}
        for repo in repos.every(self._redis):
            self._by_url[repo.source.url.lower()].append(repo)
        now: dict[str, Hosted | None] = {**listed, **missing}
        taken = {new.name.lower() for new in now.values() if new}
        # Deletions go first, and then whichever gives up a name that another takes.
        for old in sorted(self._known.values(), key=lambda old: (bool(now[old.id]), old.name.lower() not in taken)):
            if (new := now[old.id]) != old:
                self._follow_change(old, new)
                has_left = new and old.id in missing and not self._owner.holds(new.name)
                owners.set_member(self._redis, self._owner.id, old.id, None if has_left else new)
        self._add(list(listed.values()))
        return {"listed_at": time.time(), "pages": pages, "error": self._gap}

    def _list(self) -> tuple[dict[str, Hosted], int]:
        listed: dict[str, Hosted] = {}
        next_url, pages = "", 0
        while next_url or not pages:
            found, next_url, gap = self._host.list_owner(self._api, self._owner.name, next_url)
            listed |= {each.id: each for each in found}
            pages, self._gap = pages + 1, self._gap or gap
        return listed, pages

    def _look_up(self, old: Hosted) -> Hosted | None:
        """What has become of a repository that was not listed. `None` if it is gone, and `old` if that is unknown."""
        if not (old.is_public or self._api.token.secret):
            self._gap = f"Private repositories are no longer listed. To log in, {how_to_give_token(self._host)}."
        if self._gap:
            return old
        try:
            found = self._host.repository(self._api, old.name)
        except NotFoundError:
            return None
        except ForbiddenError as error:
            self._gap = f"{old.name} is no longer listed. {error}"
            return old
        return found if found.id == old.id else None

    def _follow_change(self, old: Hosted, new: Hosted | None) -> None:
        if new and new.name.lower() != old.name.lower():
            self._rename(old.name, new.name)
        is_retired = new and new.archived and not old.archived and self._owner.wants(old) and not self._owner.wants(new)
        if not new or is_retired:
            for repo in self._by_url.pop(self._url((new or old).name), ()):
                log.warning("removed, as its host has deleted or archived it", extra={"repo": repo.name})
                repos.remove(self._redis, repo.id)

    def _rename(self, old_name: str, new_name: str) -> None:
        """A repository's id comes from its URL, so each ref is indexed anew. No file is parsed again."""
        with suppress(InvalidError):  # a name that symhive cannot take; polling goes on following the redirect
            old_source, new_source = (self._source(each) for each in (old_name, new_name))
            if old_source.repo_id in owners.left_out(self._redis):
                owners.leave_out(self._redis, new_source)
                owners.take_back(self._redis, old_source.repo_id)
            memories.adopt(self._redis, old_source.repo_id, new_source.repo_id)
            for repo in self._by_url.pop(self._url(old_name), ()):
                source = self._source(new_name, repo.source.ref)
                indexing.submit(self._redis, IndexRequest(source, bulk=True))
                claim = repos.claim_for(self._redis, source)
                memories.reattribute(self._redis, new_source.repo_id, repo.id, source.repo_id, claim)
                formerly = [(repo.name, repo.source), *repo.formerly][:MAX_FORMER_NAMES]
                repos.update(self._redis, source.repo_id, formerly=formerly)
                repos.remove(self._redis, repo.id)
                self._by_url[self._url(new_name)] += repos.get_many(self._redis, [source.repo_id])

    def _add(self, listed: list[Hosted]) -> None:
        """Indexes those that are wanted and absent. One whose first index has failed is tried now and then."""
        left_out = owners.left_out(self._redis)
        present = {repo.id for same_url in self._by_url.values() for repo in same_url}
        for repo_id in left_out & present:  # somebody has indexed it again
            owners.take_back(self._redis, repo_id)
        for each in sorted(filter(self._owner.wants, listed), key=lambda each: each.fork):
            with suppress(InvalidError):
                source = self._source(each.name)
                if source.repo_id in present or source.repo_id in left_out:
                    continue
                if each != self._known.get(each.id) or owners.may_retry(self._redis, source.repo_id):
                    indexing.submit(self._redis, IndexRequest(source, bulk=True))
        owners.add_members(self._redis, self._owner.id, (each for each in listed if each.id not in self._known))

    def _source(self, name: str, ref: str = "") -> repos.Source:
        return url_source(self._host.clone_url(name), ref, self._settings)

    def _url(self, name: str) -> str:
        return self._host.clone_url(name).lower()
