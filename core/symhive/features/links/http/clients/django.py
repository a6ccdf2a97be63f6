"""Django's names for routes."""

from symhive.features.links.http.client import ROUTE_URL, Client, Sends
from symhive.model.language import words

DJANGO = Client(
    words("python"),
    calls={
        "reverse": ROUTE_URL,
        "reverse_lazy": ROUTE_URL,
        **dict.fromkeys(("redirect", "resolve_url"), Sends("GET", takes="url or name", is_link=True)),
    },
    origins=r"(django|rest_framework|django_hosts)(\.(urls|shortcuts|reverse|core|urlresolvers|resolvers|base))+",
    stays_inside=True,
    templates=(".html", ".txt", ".xml", ".json"),
    tags=(rb"""\{%-?\s*(?:\w+_)?url\s+["']([\w:.-]+)["']""",),
)
