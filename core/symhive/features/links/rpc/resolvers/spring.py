"""Spring for GraphQL, and Netflix's DGS."""

from symhive.features.links.messages.framework import Argument, Framework, Site
from symhive.features.links.messages.frameworks.families import JVM
from symhive.features.links.messages.places import Annotation
from symhive.features.links.messages.rules import marks
from symhive.features.links.rpc.fields import ANY_TYPE, SYSTEM, MarkedField
from symhive.model.identifiers import words_in
from symhive.resolve.files import parameters_of

_NAME = Argument(0, "name field value")


class OfSource(MarkedField):
    """The type is given, or else it is that of the first parameter."""

    def holder_at(self, site: Site) -> str:
        span = site.call.labelled("typeName", "parentType")
        parameters = parameters_of(site.subject) if site.subject else []
        written = words_in(site.call.text(span or (parameters[0].type if parameters else None)))
        return written[-1] if written else ANY_TYPE


RESOLVERS = Framework(
    SYSTEM,
    "rpc",
    JVM,
    (
        *(
            marks(Annotation(f"{root}Mapping Dgs{root}"), MarkedField(_NAME, root))
            for root in ("Query", "Mutation", "Subscription")
        ),
        marks(Annotation("SchemaMapping BatchMapping DgsData"), OfSource(_NAME)),
    ),
)
