"""A symbol's uses across repositories: first in those that define it, then in its importers and its clients."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import structs

from symhive.base.errors import AmbiguousError, NotFoundError
from symhive.base.limits import MAX_RESULTS
from symhive.features.library_lookup import shadowing
from symhive.features.links.offer import Offer
from symhive.features.lookup import find_symbol, path_of_place, unadorned
from symhive.indexes.cover import cover_of
from symhive.indexes.shelves import Shelves, fold
from symhive.indexes.text import Needs
from symhive.model.identifiers import words_in
from symhive.runtime.answer import Listing
from symhive.runtime.call import Call
from symhive.runtime.glances import Glance
from symhive.runtime.packages import MAX_PUBLISHERS, Consumer, Published
from symhive.server.across.survey import Survey
from symhive.server.across.tally import counts_of, some
from symhive.snapshot.view import View
from symhive.store.repos import Repo
from symhive.tools.sites import Kind, Leftovers, Site, Uses

MAX_NAME_LENGTH = 1000
_KIND = re.compile(r"#[a-z]+(~\d+)?$|\(\)$")
_SEPARATOR = re.compile(r"[.:\\]|->|#")


async def follow_symbol(survey: Survey, repos: Sequence[Repo]) -> None:
    typed, tally = survey.arguments["symbol_id"], survey.tally
    holding = await survey.sift(repos, partial(_defines, typed, _tails(typed)))
    await survey.ask_until_full(list(holding), survey.as_asked)
    defining = [repo for repo in holding if repo.name in tally.answers]
    if not defining:
        if not holding:
            await _follow_library_symbol(survey, repos)
        return
    others = [repo for repo in repos if repo not in holding]
    tally.reopen(repo.name for repo in others)
    published = {
        repo.name: await survey.read(repo, partial(Published.of, typed=typed)) for repo in defining[:MAX_PUBLISHERS]
    }
    spellings = tuple(Needs((f" {name} ",)) for each in published.values() for name in each.names)
    offers = {repo.name: await survey.read(repo, partial(_offer, typed)) for repo in defining[:MAX_PUBLISHERS]}

    def may_use(glance: Glance) -> bool:
        return _mentions(glance, spellings) or any(each.may_have_clients_in(glance.view()) for each in offers.values())

    def ask(call: Call, view: View) -> Listing | None:
        return _with_clients(survey, _uses(survey, call, published, view), offers, [each.name for each in repos], view)

    consumers = await survey.sift(others, may_use)
    if consumers and len(defining) > MAX_PUBLISHERS:
        tally.notes.append(f"Imports were followed only to {some(published)}. Narrow repo, or pass the full symbol_id.")
    if len(holding) > 1:
        tally.notes.append(
            f"Each of {some([repo.name for repo in holding])} has its own symbol of this name, and answers for "
            "that alone. Pass the full symbol_id to see their uses of one another's."
        )
    await survey.ask_until_full(list(consumers), lambda call: call.read(partial(ask, call)))


async def _follow_library_symbol(survey: Survey, repos: Sequence[Repo]) -> None:
    """No repository defines it, so each that has its last word answers for the version that it uses."""
    typed = _KIND.sub("", unadorned(survey.arguments["symbol_id"].strip()[-MAX_NAME_LENGTH:]))
    spellings = tuple(Needs((f" {word} ",)) for word in words_in(typed)[-1:])
    survey.tally.reopen(repo.name for repo in repos)
    users = await survey.sift(repos, lambda glance: _mentions(glance, spellings))
    await survey.ask_until_full(list(users), survey.as_asked)


def _tails(typed: str) -> set[str]:
    """`typed` is a name, however qualified. A name may itself hold dots, so every tail of it counts."""
    typed = typed.strip()[-MAX_NAME_LENGTH:]
    spellings = {typed, _KIND.sub("", typed), unadorned(typed), unadorned(typed.rpartition("::")[2])}
    return {
        spelling[start:]
        for spelling in spellings
        for start in (0, *(edge for each in _SEPARATOR.finditer(spelling) for edge in each.span()))
    }


def _defines(typed: str, tails: set[str], glance: Glance) -> bool:
    tables = [segment.part(Shelves).table for segment in glance.segments]
    is_listed = any(table[tail.encode(errors="replace")] for table in tables for tail in tails)
    if not (is_listed or path_of_place(typed)) and set(map(fold, tails)).isdisjoint(glance.components):
        return False
    try:
        view = glance.view()
        return not shadowing(view, typed, find_symbol(view, typed))
    except AmbiguousError:
        return True
    except NotFoundError:
        return False


def _mentions(glance: Glance, spellings: tuple[Needs, ...]) -> bool:
    return bool(spellings) and any(cover_of(glance.view()).holding(Needs(choices=(spellings,))))


def _offer(typed: str, view: View) -> Offer:
    return Offer.of(view, find_symbol(view, typed))


def _with_clients(
    survey: Survey, uses: Listing | None, offers: Mapping[str, Offer], repos: Sequence[str], view: View
) -> Listing | None:
    """Adds the requests, RPCs and messages that one repository sends to another's symbol."""
    links = {each.reference for offer in offers.values() for each in offer.foreign_clients_in(view, repos)}
    if not links or survey.arguments.get("kind") not in (None, "call"):
        return uses
    if uses is None:
        own = survey.tally.answers[next(iter(offers))]
        uses = structs.replace(own.with_rows([]), **dict.fromkeys(counts_of(own), 0), notes=[], leftovers=Leftovers())
    kind: Kind | None = "call" if uses.ROWS == "references" else None
    rows = [Site.of(each, kind) for each in sorted(links, key=lambda each: (each.file.path, each.start))]
    return structs.replace(uses.with_rows([*uses.rows, *rows][: survey.wanted]), total=uses.total + len(rows))


def _uses(survey: Survey, call: Call, published: Mapping[str, Published], view: View) -> Listing | None:
    """One repository's uses of another's symbol. What the publisher has answered for itself is taken away."""

    def ask(joined: View, symbol_id: str) -> Any:
        return survey.run_tool(call, joined, symbol_id=symbol_id, max_results=MAX_RESULTS)

    for name, each in published.items():
        if (both := view.derived(Consumer).uses(each, ask)) is not None:
            own = survey.tally.answers[name]
            counts = {key: max(count - getattr(own, key), 0) for key, count in counts_of(both).items()}
            counts["total"] = len(both.rows)
            theirs = structs.replace(own.with_rows(both.rows[: survey.wanted]), **counts, notes=[])
            if isinstance(both, Uses) and isinstance(own, Uses):
                return structs.replace(theirs, leftovers=both.leftovers.beyond(own.leftovers, view))
            return theirs
    return None
