"""requests, and httpx and aiohttp, which are called alike."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

REQUESTS = Client(
    words("python"),
    calls=sending(request=Sends(0, url=1), stream=Sends(0, url=1), ws_connect=Sends("GET")),
    origins=r"requests(\.sessions)?(\.[Ss]ession)?|httpx(\.(Async)?Client)?|aiohttp(\.ClientSession)?|PoolManager",
    imitations=r"\b(responses|respx|requests_mock|aioresponses|mock|Mock|MagicMock)\b",
)
