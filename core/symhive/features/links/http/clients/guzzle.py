"""Guzzle."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

GUZZLE = Client(
    words("php"),
    calls={**sending(request=Sends(0, url=1)), **sending("{0}Async")},
    origins=r"GuzzleHttp\.Client(Interface)?",
)
