"""Laravel's client, its test requests and its names for routes."""

from symhive.features.links.http.client import ROUTE_URL, Client, Sends, sending
from symhive.model.language import words

HTTP = Client(
    words("php"),
    calls=sending(send=Sends(0, url=1)),
    origins=r"Http(\.(with\w+|as\w+|accept\w*|baseUrl|timeout|retry))*",
)
TESTS = Client(
    words("php"),
    calls={**sending(json=Sends(0, url=1), call=Sends(0, url=1), visit=Sends("GET")), **sending("{0}Json")},
    origins=r"(TestCase|Laravel)(\.(actingAs|be|as[A-Z]\w*|with\w+|from|followingRedirects))*|actingAs",
    customary=r"\$this",
    bare=True,
    only_in_tests=True,
    stays_inside=True,
)
NAMES = Client(
    words("php html javascript typescript tsx vue svelte"),
    calls=dict.fromkeys(("route", "to_route", "signedRoute", "temporarySignedRoute", "redirectToRoute"), ROUTE_URL),
    origins=r"URL|Redirect|redirect|url|ziggy(-js)?",
    bare=True,
    stays_inside=True,
    templates=(".blade.php",),
    tags=(rb"""(?<![\w>:])(?:secure_)?url\(\s*(?P<path>["'][^()\n]*(?:\([^()\n]*\)[^()\n]*)*)\)""",),
)
