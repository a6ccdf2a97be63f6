"""NestJS and TypeGraphQL."""

from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import annotations_of
from symhive.features.links.messages.framework import Argument, Framework, Site
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.keys import FIRST
from symhive.features.links.messages.places import Annotation
from symhive.features.links.messages.rules import marks
from symhive.features.links.rpc.fields import ANY_TYPE, SYSTEM, MarkedField
from symhive.model.identifiers import words_in

_NAME = Argument(0, "name")


class OfResolver(MarkedField):
    """The type is the one that the class's `@Resolver` names."""

    def holder_at(self, site: Site) -> str:
        holder = site.subject.parent if site.subject else None
        written = annotations_of(Defined(site.file, holder.index)) if holder else ()
        named = (words_in(each.text(FIRST.of(each))) for each in written if each.name == "Resolver")
        return next((each[-1] for each in named if each), ANY_TYPE)


RESOLVERS = Framework(
    SYSTEM,
    "rpc",
    JAVASCRIPT,
    (
        *(marks(Annotation(root), MarkedField(_NAME, root)) for root in ("Query", "Mutation", "Subscription")),
        marks(Annotation("ResolveField FieldResolver"), OfResolver(_NAME)),
    ),
    hints=("graphql",),
)
