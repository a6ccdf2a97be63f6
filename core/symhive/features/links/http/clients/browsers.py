"""What drives a browser in tests: Cypress, Playwright and Puppeteer."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

_LANGUAGES = words("javascript typescript tsx python")

CYPRESS = Client(_LANGUAGES, calls={"request": Sends(), "visit": Sends("GET", is_link=True)}, customary="cy")
PAGES = Client(_LANGUAGES, calls={"goto": Sends("GET", is_link=True)}, customary=r"\w*[pP]age")
PLAYWRIGHT = Client(
    _LANGUAGES,
    calls=sending(fetch=Sends()),
    origins=r"APIRequestContext|request\.newContext",
    customary="request",
    hint=rb"playwright",
)
