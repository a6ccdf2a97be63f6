"""Redux Toolkit's endpoints, as in `builder.query({ query: (id) => "/users/" + id })`."""

from symhive.features.links.http.client import Client, Sends
from symhive.model.language import words

RTK_QUERY = Client(
    words("javascript typescript tsx"),
    calls=dict.fromkeys(("query", "mutation", "infiniteQuery"), Sends(described_by="query")),
    origins="EndpointBuilder",
    customary=r"b|build|builder",
    hint=rb"[eE]ndpoint",
)
