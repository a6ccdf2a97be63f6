"""The strings that spell a route's path without being part of a known request.

Not every way to send a request is known. So before a handler is said to have no callers, these are counted.
"""

import re
from collections.abc import Iterator

from symhive.base.deadline import checked
from symhive.base.text import decode
from symhive.features.links.http.clients import clients_for
from symhive.features.links.http.joined import Joined
from symhive.features.links.http.request import address_of
from symhive.features.links.http.services import is_elsewhere
from symhive.features.links.index import Route, Routes
from symhive.features.links.matching import Base, literals_of, match
from symhive.indexes.cover import cover_of
from symhive.indexes.text import Needs
from symhive.resolve.reference import Leftover
from symhive.snapshot.symbol import File, Symbol, fetched
from symhive.snapshot.view import View

MAX_LINE_BYTES = 400  # of the line before the string; a longer one is of a bundle

_PATH = re.compile(rb"""["'`]((?:\$?\{[\w.]*\}|https?://[\w.:-]+)?/[^\s"'`]{1,300})["'`]""")
_COMMENT = re.compile(rb"\s*(?://|#|\*|/\*)")


def quoted_paths(view: View, handler: Symbol) -> list[Leftover]:
    routes = [each for each in view.derived(Routes).handled_by(handler) if literals_of(each.pattern)]
    if not routes:
        return []
    needs = Needs(choices=(tuple(Needs((f"/{literals_of(each.pattern)[-1]}",)) for each in routes),))
    declaring = {each.symbol.path for each in view.derived(Routes).all if each.symbol.kind == "route"}
    files = (each for each in cover_of(view).holding(needs) if clients_for(each.content.language))
    files = (each for each in files if each.path not in declaring)
    return [found for file in checked(fetched(files)) for found in _in_file(view, file, routes)]


def _in_file(view: View, file: File, routes: list[Route]) -> Iterator[Leftover]:
    source = file.content.source
    requested = {tuple(literals_of(each.address.path)) for each in view.derived(Joined).by_path.get(file.path, ())}
    mounts = "|".join(re.escape(name) for each in routes for name in each.framework.mounts | each.framework.groups)
    is_prefix = re.compile(rf"""(?:\b(?:{mounts or "prefix"})\(|prefix\W*)$""".encode())
    for quoted in _PATH.finditer(source):
        address = address_of(decode(quoted[1]))
        spelled = tuple(literals_of(address.path))
        if is_elsewhere(address) or any(each[-len(spelled) :] == spelled for each in requested):
            continue
        fits = (match(each.pattern, address.path, Base.WORDS if address.base else Base.NONE) for each in routes)
        if any(each and each.is_likely and each.spells_any for each in fits):
            before = source[max(quoted.start() - MAX_LINE_BYTES, 0) : quoted.start()].rpartition(b"\n")[2]
            if len(before) < MAX_LINE_BYTES and not _COMMENT.match(before) and not is_prefix.search(before):
                yield Leftover(file, quoted.start(1), decode(quoted[1]), "request")
