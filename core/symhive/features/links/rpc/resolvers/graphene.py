"""Graphene, Strawberry and Ariadne."""

import re
from collections.abc import Iterator

from symhive.features.links.messages.framework import Argument, Framework, Key, KeyReader, Rule, Site
from symhive.features.links.messages.keys import FIRST
from symhive.features.links.messages.origins import declarations, functions_passed, name_ending
from symhive.features.links.messages.places import Annotation, Call, Methods
from symhive.features.links.messages.rules import marks
from symhive.features.links.rpc.fields import ANY_TYPE, SYSTEM, MarkedField, field_key
from symhive.model.language import words


class OfObject(MarkedField):
    """`@user.field("name")`, where `user = ObjectType("User")`."""

    def holder_at(self, site: Site) -> str:
        end = site.call.receiver_end
        for each in declarations(site.graph, site.file, end) if end else ():
            if made := re.search(r"""ObjectType\(\s*["'](\w+)|(Query|Mutation|Subscription)Type\(""", each.text):
                return made[1] or made[2]
        return ANY_TYPE


class MutationField(KeyReader):
    """`create_user = CreateUser.Field()`."""

    def read(self, site: Site) -> Iterator[Key]:
        end, field = site.call.receiver_end, site.file.symbol_at(site.call.start)
        span = name_ending(site.file, end) if end else None
        for each in functions_passed(site.graph, site.file, span, _MUTATES) if span and field else ():
            yield field_key("Mutation", field.name if field else "")._replace(handler=each)


_MUTATES = "perform_mutation mutate_and_get_payload mutate"

GRAPHENE = Framework(
    SYSTEM,
    "rpc",
    words("python"),
    (
        marks(Methods("resolve_", r"\.resolve_\w+$"), MarkedField(prefix="resolve_")),
        Rule("handles", Call("Field", on=r"\b[A-Z]\w+$"), MutationField(), is_elsewhere=True, by_class=_MUTATES),
    ),
    hints=("graphene",),
)
STRAWBERRY = Framework(
    SYSTEM,
    "rpc",
    words("python"),
    (marks(Annotation("field mutation subscription"), MarkedField(Argument(None, "name"))),),
    hints=("strawberry",),
)
ARIADNE = Framework(SYSTEM, "rpc", words("python"), (marks(Annotation("field"), OfObject(FIRST)),), hints=("ariadne",))
