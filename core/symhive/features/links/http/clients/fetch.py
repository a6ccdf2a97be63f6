"""`fetch`, the functions that imitate it, and the browser's other ways to send a request."""

from symhive.features.links.http.client import Client, Sends
from symhive.model.language import words

FETCH = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls={
        **dict.fromkeys(("fetch", "$fetch", "ofetch", "useFetch", "useLazyFetch", "Request"), Sends()),
        **dict.fromkeys(("EventSource", "WebSocket", "useSWR", "useSWRImmutable"), Sends("GET")),
        "sendBeacon": Sends("POST"),
    },
    origins=r"window|globalThis|global|navigator|[\w-]+-fetch|undici|ofetch(\.create)?|\$fetch\.create|swr",
    customary=r"event",
    bare=True,
    is_rooted=True,
)
XML_HTTP_REQUEST = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls={"open": Sends(0, url=1)},
    origins="XMLHttpRequest",
    customary=r"xhr|xhttp",
    is_rooted=True,
)
LOCATION = Client(
    FETCH.languages,
    calls=dict.fromkeys(("assign", "replace"), Sends("GET", is_link=True)),
    origins=r"(?:window\.|document\.)?location",
    customary="location",
    hint=rb"location\s*\.\s*(?:assign|replace)",
    is_rooted=True,
)
