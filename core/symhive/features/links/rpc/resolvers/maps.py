"""Maps of resolvers, as Apollo Server, Yoga and Mercurius take them: `{Query: {user: ...}}`."""

from collections.abc import Iterator

from symhive.features.links.messages.framework import Framework, Key, KeyReader, Rule, Site
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.origins import properties
from symhive.features.links.messages.places import Pattern
from symhive.features.links.rpc.fields import SYSTEM, field_key, type_served_by


class Properties(KeyReader):
    def read(self, site: Site) -> Iterator[Key]:
        if inner := site.call.call.arguments:
            for name, handler in properties(site.graph, site.file, (inner[0] - 1, inner[1] + 1)):
                if handler:
                    yield field_key(type_served_by(site.call.name), name)._replace(handler=handler)


# A type's entry in a map, or a variable that is named or typed like one.
_MAP = rb"\b([A-Z][a-z]\w*(?=\s*:)|\w*(?:Query|Queries|Mutations?|Subscriptions?|Resolvers)(?=\s*=))\s*[:=]\s*\{"

MAPS = Framework(
    SYSTEM,
    "rpc",
    JAVASCRIPT,
    (
        Rule(
            "handles",
            Pattern("Query Mutation Subscription resolvers Resolvers QueryResolvers MutationResolvers", _MAP),
            Properties(),
            is_elsewhere=True,
        ),
    ),
    hints=("resolver", "graphql", "apollo", "mutation"),
)
