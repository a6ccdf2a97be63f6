"""Emitters of named events: Node's, the DOM's, Socket.IO's, NestJS's `@OnEvent`, and those written like them."""

import re
from collections.abc import Iterable

from symhive.extract.routes.written import FrameworkCall, site_ending
from symhive.features.links.messages.ends import UNSURE, Channel
from symhive.features.links.messages.framework import Argument, Framework, Key, Site
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.keys import FIRST, Text
from symhive.features.links.messages.origins import declarations
from symhive.features.links.messages.places import Annotation, Call, receiver_text
from symhive.features.links.messages.rules import marks, passes, sends
from symhive.features.links.messages.strings import keys_at
from symhive.model.language import words
from symhive.resolve.files import syntax_of
from symhive.resolve.values import Instance

# Libraries emit these from their own objects, so such a name alone does not make two ends meet.
_COMMON = words(
    """abort aborted add blur cancel change changed click close closed complete completed connect connected connection
    data delete disconnect done drain end error exit failed finish focus init input keydown listening load message open
    progress readable ready remove request reset resize response resume retry scroll select start stop submit success
    timeout update upgrade warning"""
)
_SHARED = Channel("the application's emitter")
_MAKES = re.compile(r"new\s|[\w.]*(?:mitt|[eE]mitter|Bus|Events)\w*(?:<.*>)?\(", re.DOTALL)


class Emitted(Text):
    def channel(self, site: Site, key: str) -> Channel:
        return _emitter(site)._replace(needs_proof=key in _COMMON or "*" in key)


class Shared(Text):
    def channel(self, site: Site, key: str) -> Channel:
        return _SHARED


class OfCustomEvent(Emitted):
    """`target.dispatchEvent(new CustomEvent("name"))`."""

    def read(self, site: Site) -> Iterable[Key]:
        span = FIRST.of(site.call)
        made = site_ending(site.file, span[1]) if span else None
        name = FIRST.of(made) if made else None
        return [Key(each, self.channel(site, each)) for each in (keys_at(site.graph, site.file, name) if name else ())]

    def literal(self, call: FrameworkCall) -> str:
        return ""


def _emitter(site: Site) -> Channel:
    graph, file, end = site.graph, site.file, site.call.receiver_end
    if end is None or end < 0:
        return UNSURE
    value, written = graph.meanings.held_by_chain(file, end), receiver_text(site.call.syntax, site.call.start)
    lineage = [value.symbol, *graph.hierarchy.ancestors(value)] if isinstance(value, Instance) and value.sure else []
    types = tuple(each.id for each in lineage)
    if written in site.call.syntax.language.keywords.self_names or written == "self":
        return Channel(types=types, is_self=True)
    declared = list(declarations(graph, file, end))
    if not declared:
        return (
            Channel(written, is_origin=True) if written in ("window", "document", "process") else Channel(types=types)
        )
    last = declared[-1]
    is_origin = last.value is not None and _MAKES.match(syntax_of(last.file).text(last.value)) is not None
    if not is_origin and "EventEmitter2" in last.text:
        return _SHARED
    return Channel(last.id, is_origin, types)


EMITTERS = Framework(
    "emitter",
    "event",
    JAVASCRIPT | words("python"),
    (
        passes(
            Call("on once $on $once addListener prependListener addEventListener subscribe add_listener", on="."),
            Emitted(),
            Argument(1),
        ),
        marks(Annotation("on"), Emitted()),
        marks(Annotation("OnEvent"), Shared()),
        marks(Annotation("SubscribeMessage"), Emitted()),
        sends(Call("emit $emit emitAsync emitWithAck trigger publish fire", on="."), Emitted()),
        sends(Call("dispatchEvent", on="."), OfCustomEvent()),
    ),
)
