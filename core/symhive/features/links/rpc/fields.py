"""The key of a GraphQL field, and how servers' frameworks write it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from symhive.features.links.messages.framework import Argument, Key, KeyReader, Site
from symhive.features.links.messages.strings import literal_at
from symhive.features.links.rpc.spelling import folded, spellings

SYSTEM = "graphql"
ANY_TYPE = "*"

_ROOT = re.compile(r"(Quer|Mutation|Subscription)(?:y|ies|s)?(?:Root|Type|Resolvers?)?$")


def field_key(holder: str, field: str) -> Key:
    """Servers spell a field by the custom of their language."""
    return Key(f"{folded(holder)}.{folded(field)}", written=f"{holder}.{field}")


def type_served_by(name: str) -> str:
    """The schema's type for a class such as `UserQueries` or `OrderType`."""
    if root := _ROOT.search(name[:1].upper() + name[1:]):
        return root[1].replace("Quer", "Query")
    return re.sub(r"(?<=.)(?:Type|Node|Resolvers?)$", "", name[:1].upper() + name[1:])


@dataclass(frozen=True)
class MarkedField(KeyReader):
    """The field that the marked method resolves. What is not given is named like the method, or like its class."""

    field: Argument | None = None
    holder: str = ""
    prefix: str = ""  # of the method's name

    def read(self, site: Site) -> Iterable[Key]:
        if site.subject is None or site.subject.definition.is_type:
            return []
        span = self.field.of(site.call) if self.field else None
        given = literal_at(site.call.syntax, span) if span else ""
        name = given or spellings(site.subject.name.removeprefix(self.prefix) or site.subject.name)[0]
        return [field_key(self.holder or self.holder_at(site), given or name[0].lower() + name[1:])]

    def holder_at(self, site: Site) -> str:
        names = site.subject.qualified_name.split(".") if site.subject else []
        return type_served_by(names[-2]) if len(names) > 1 else ANY_TYPE
