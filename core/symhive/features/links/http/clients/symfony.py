"""Symfony's client, its test client and its names for routes."""

from symhive.features.links.http.client import ROUTE_URL, Client, Sends
from symhive.model.language import words

CLIENT = Client(
    words("php"),
    calls=dict.fromkeys(("request", "jsonRequest", "xmlHttpRequest"), Sends(0, url=1)),
    origins=r"HttpClientInterface|KernelBrowser|createClient",
    customary=r"\$?client",
)
NAMES = Client(
    words("php"),
    calls=dict.fromkeys(("generateUrl", "redirectToRoute", "generate"), ROUTE_URL),
    origins=r"AbstractController|UrlGeneratorInterface|RouterInterface",
    stays_inside=True,
    templates=(".twig",),
    tags=(rb"""(?<![\w.])(?:path|url)\(\s*["']([\w.]+)["']""",),
)
