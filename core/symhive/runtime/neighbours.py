"""Looks for the clients of one repository in the others that the caller's key covers."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from symhive.base.deadline import in_time, time_is_up
from symhive.base.errors import NotFoundError, UnavailableError
from symhive.runtime.call import Call
from symhive.snapshot.view import View
from symhive.store.repos import Repo

T = TypeVar("T")

MAX_READ = 50  # repositories, of those whose text may hold a client


class Neighbours(NamedTuple, Generic[T]):
    found: Mapping[str, T]  # by the repository's name, where it is not empty
    unsearched: list[str]


async def among_neighbours(
    call: Call,
    is_wanted: Callable[[Repo], bool],
    is_promising: Callable[[View], bool],
    search: Callable[[View, Collection[str]], T],
) -> Neighbours[T]:
    """`is_promising` takes a quick look first. `search` is given a repository's view, and the names of all of them."""
    service, visible = call.service, await call.service.repos.visible(call.caller.key)
    others = [each for each in visible if each.id != call.repo.id and each.generation and is_wanted(each)]

    def may_hold(repo: Repo) -> bool:
        return service.glances.look(repo, lambda glance: is_promising(glance.view()))

    sifted = await call.store.call(lambda _: {each: may_hold(each) for each in in_time(others)})
    waiting = {each.name: each for each in others if sifted.get(each, True)}
    names, found = [each.name for each in visible], {}
    for repo in list(waiting.values())[:MAX_READ]:
        if time_is_up():
            break
        asking = replace(
            call, target=repo, listener=None, doubts=[], named_paths=(), glancing=repo not in service.views
        )
        try:
            if result := await asking.read(partial(_searched, search, names)):
                found[repo.name] = result
        except (NotFoundError, UnavailableError):  # it was removed meanwhile, or has lost its index
            continue
        del waiting[repo.name]
    return Neighbours(found, sorted(waiting))


def _searched(search: Callable[[View, Collection[str]], T], names: Collection[str], view: View) -> T:
    return search(view, names)
