"""Clients that no other file describes, known only by their names: generated ones, and those of other libraries."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

UNNAMED = Client(
    words(
        "python go java kotlin scala csharp ruby php rust dart swift javascript typescript tsx vue svelte astro html"
    ),
    calls={**sending(request=Sends(), fetch=Sends()), **sending("{1}"), **sending("{2}"), "del": Sends("DELETE")},
    customary=r"(?i)[$@]?\w*(client|api|https?|agent|requests?|req|session|conn|connection|instance|ajax|dio|fetcher)",
    is_guess=True,
)
# Generators describe each request with an object, as in `request(config, { method: "GET", url: "/users" })`.
GENERATED = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls=dict.fromkeys(("request", "__request", "customInstance"), Sends(url=-1)),
    customary="this",
    bare=True,
    is_guess=True,
)
