"""jQuery."""

from symhive.features.links.http.client import Client, Sends
from symhive.model.language import words

JQUERY = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls={"ajax": Sends(), "get": Sends("GET"), "getJSON": Sends("GET"), "post": Sends("POST")},
    origins=r"\$|jQuery|jquery",
    is_rooted=True,
    customary=r"\$|jQuery",
)
