"""Checks the links of RPC, tasks and events against marks in a fixture."""

import re

from symhive.features.links.exchange import Exchange
from tests.support.views import split_files, view_of

_MARK = re.compile(r"=>> (.+)")


def check_links(fixture):
    """A line that reaches handlers ends with `=>> A.b, c?`: their qualified names, with `?` for `medium`.

    Any other link fails, and so does one that is found from only one of its ends.
    """
    files = split_files(fixture)
    expected = {
        (path, number, name)
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        for mark in _MARK.findall(line)
        for name in mark.split(", ")
    }
    view = view_of(files)
    exchange = view.derived(Exchange)
    entries = {end.symbol for end in exchange.all_ends() if end.side == "declares"}
    inward = {_row(link, each) for each in view.symbols() if each not in entries for link in exchange.into(each)}
    assert inward == expected, f"invented {inward - expected}, missing {expected - inward}"
    links = [link for file in view.files.values() for link in exchange.out_of(file)]
    outward = {_row(link, each) for link in links for each in link.targets if each not in entries}
    assert outward == expected, f"from the senders: invented {outward - expected}, missing {expected - outward}"
    return view


def _row(link, handler):
    return link.file.path, link.line, handler.qualified_name + "?" * (link.confidence == "medium")
