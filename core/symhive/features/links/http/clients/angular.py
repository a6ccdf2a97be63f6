"""Angular's `HttpClient`, and NestJS's `HttpService`."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

ANGULAR = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls=sending(request=Sends(0, url=1)),
    origins="HttpClient",
)
NEST = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls=sending(request=Sends()),
    origins=r"HttpService(\.axiosRef)?",
)
