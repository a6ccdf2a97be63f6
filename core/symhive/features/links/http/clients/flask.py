"""The names for routes of Flask, Quart and Starlette, in code and in Jinja templates."""

from symhive.features.links.http.client import ROUTE_URL, Client
from symhive.model.language import words

FLASK = Client(
    words("python html"),
    calls={"url_for": ROUTE_URL, "url_path_for": ROUTE_URL},
    origins=r"flask(\.helpers)?|quart",
    customary=r"request|app|router",
    bare=True,
    stays_inside=True,
    templates=(".html", ".jinja", ".jinja2", ".j2", ".txt"),
)
