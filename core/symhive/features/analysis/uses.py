"""A symbol's uses and what it uses, direct or across a boundary. Whatever follows calls gets them here."""

from collections.abc import Sequence

from symhive.base.deadline import checked
from symhive.features.links.boundaries import Links
from symhive.features.links.exchange import HINT_WORDS, Exchange
from symhive.features.links.http.boundary import HttpLinks
from symhive.features.links.http.joined import sent_from
from symhive.features.links.http.quoted import quoted_paths
from symhive.indexes.cover import cover_of
from symhive.libraries.coming_back import calls_coming_back, completed
from symhive.libraries.outside import OutsideCode
from symhive.resolve.account import Account
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.snapshot.origin import is_test_path
from symhive.snapshot.symbol import File, Symbol
from symhive.snapshot.view import View

MAX_EXPECTED_NAMES = 20


def account_of(graph: Graph, symbol: Symbol, skipped: set[str] | None = None) -> Account:
    return accounts_of(graph, [symbol], skipped)[0]


def accounts_of(graph: Graph, symbols: Sequence[Symbol], skipped: set[str] | None = None) -> list[Account]:
    """The resolver's accounts, with the links among their references.

    With `skipped`, the files for which no time is left are noted there.
    """
    cover_of(graph.view).expect(HINT_WORDS, [each.name for each in symbols[:MAX_EXPECTED_NAMES]])
    accounts = graph.accounts(symbols, skipped)
    return [_with_links(graph.view, *each) for each in checked(zip(symbols, accounts, strict=True))]


def _with_links(view: View, symbol: Symbol, account: Account) -> Account:
    account = completed(view.derived(OutsideCode), symbol, account)
    if links := view.derived(Links).into(symbol):
        account = account._replace(references=_merged(account.references, links))
    quoted = [] if links else quoted_paths(view, symbol)
    if unsure := [*view.derived(HttpLinks).unsure(symbol), *quoted, *view.derived(Exchange).unsure(symbol)]:
        account = account._replace(own_leftovers=[*account.own_leftovers, *unsure])
    return account


def only_points(view: View, use: Reference) -> bool:
    """A page's link, or code that makes a route's URL, depends on a handler without running it.

    A test is taken to go on and send the request.
    """
    if use.via != "http" or is_test_path(use.file.path):
        return False
    requests = sent_from(view, use.file.path)
    return not any(each.start == use.start and each.kind == "call" for each in requests)


def calls_to(graph: Graph, symbol: Symbol) -> list[Reference]:
    """The calls that are known or likely to reach it."""
    direct = [each for each in graph.calls_to(symbol) if each.confidence != "low"]
    return _merged(direct, graph.view.derived(Links).into(symbol))


def uses_in(graph: Graph, place: File | Symbol) -> list[Reference]:
    """The links come first, since they say more than a plain use of the same handler."""
    libraries = graph.view.derived(OutsideCode)
    if isinstance(place, Symbol) and place.path not in graph.view.files:
        return libraries.uses_in(place)
    return [*graph.view.derived(Links).out_of(place), *graph.uses_in(place), *calls_coming_back(libraries, place)]


def _merged(direct: list[Reference], links: list[Reference]) -> list[Reference]:
    """In `send_mail.delay()` the task is both named and linked to. That is one use, and the link stands for it."""
    lines = {(each.file, each.line) for each in links}
    files = {file for file, _ in lines}
    kept = (
        each for each in direct if each.usage != "use" or each.file not in files or (each.file, each.line) not in lines
    )
    return [*kept, *links]
