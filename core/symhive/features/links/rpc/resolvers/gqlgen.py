"""gqlgen, whose resolvers are the methods of types such as `queryResolver`."""

from symhive.features.links.messages.framework import Framework
from symhive.features.links.messages.places import Methods
from symhive.features.links.messages.rules import marks
from symhive.features.links.rpc.fields import SYSTEM, MarkedField
from symhive.model.language import words

RESOLVERS = Framework(
    SYSTEM, "rpc", words("go"), (marks(Methods("Resolver", r"^[a-z]\w*Resolver\.[A-Z]"), MarkedField()),)
)
