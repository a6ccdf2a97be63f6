"""A symbol's uses and what it uses, direct or across a boundary. Whatever follows calls gets them here."""

from collections.abc import Sequence

from symhive.base.deadline import checked
from symhive.features.links.boundaries import Links
from symhive.resolve.account import Account
from symhive.resolve.graph import Graph
from symhive.resolve.reference import Reference
from symhive.snapshot.symbol import File, Symbol


def account_of(graph: Graph, symbol: Symbol, skipped: set[str] | None = None) -> Account:
    return accounts_of(graph, [symbol], skipped)[0]


def accounts_of(graph: Graph, symbols: Sequence[Symbol], skipped: set[str] | None = None) -> list[Account]:
    """The resolver's accounts, with the links among their references.

    With `skipped`, the files for which no time is left are noted there.
    """
    links, accounts = graph.view.derived(Links), graph.accounts(symbols, skipped)
    return [_with(account, links.into(each)) for each, account in checked(zip(symbols, accounts, strict=True))]


def _with(account: Account, links: list[Reference]) -> Account:
    return account._replace(references=_merged(account.references, links)) if links else account


def calls_to(graph: Graph, symbol: Symbol) -> list[Reference]:
    """The calls that are known or likely to reach it."""
    direct = [each for each in graph.calls_to(symbol) if each.confidence != "low"]
    return _merged(direct, graph.view.derived(Links).into(symbol))


def uses_in(graph: Graph, place: File | Symbol) -> list[Reference]:
    """The links come first, since they say more than a plain use of the same handler."""
    return [*graph.view.derived(Links).out_of(place), *graph.uses_in(place)]


def _merged(direct: list[Reference], links: list[Reference]) -> list[Reference]:
    """In `send_mail.delay()` the task is both named and linked to. That is one use, and the link stands for it."""
    lines = {(each.file, each.line) for each in links}
    files = {file for file, _ in lines}
    kept = (
        each for each in direct if each.usage != "use" or each.file not in files or (each.file, each.line) not in lines
    )
    return [*kept, *links]
