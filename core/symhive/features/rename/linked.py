"""The links that reach a symbol by its name. A rename lists them, and leaves their text alone."""

import re
from collections.abc import Iterator

from symhive.base.text import decode
from symhive.features.links.boundaries import Links
from symhive.features.links.index import Routes
from symhive.features.rename.subject import RenameSite, Subject, Verdict
from symhive.resolve.reference import Reference

_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'""")


def linked_sites(subject: Subject, certain: list[RenameSite]) -> Iterator[RenameSite]:
    """A link on a line that the rename changes, such as `send_mail.delay()`, follows the name by itself."""
    view = subject.graph.view
    changed = {(site.file, site.file.content.line_at(site.start)) for site in certain}
    for member in subject.family:
        routes = view.derived(Routes).handled_by(member)
        declared = "".join(text for route in routes for text in _QUOTED.findall(decode(route.symbol.source)))
        for link in view.derived(Links).into(member):
            if (link.file, link.line) not in changed and _depends_on(link, subject.name, declared):
                yield RenameSite(link.file, link.start, link.name, Verdict.UNCERTAIN)


def _depends_on(link: Reference, name: str, declared: str) -> bool:
    """`declared` is what the symbol's routes spell out. That part of an address outlives a rename."""
    line = decode(link.file.content.lines(link.line, link.line))
    if link.via == "rpc" or re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])", line):
        return True
    return _plain(name) in _plain(line) and _plain(name) not in _plain(declared)


def _plain(text: str) -> str:
    """Frameworks turn `set_password` into `set-password` or `setPassword`."""
    return re.sub("[-_]", "", text).lower()
