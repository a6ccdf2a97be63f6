"""The test clients of Django and its REST framework, Flask, FastAPI and aiohttp."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

TEST_CLIENTS = Client(
    words("python"),
    calls=sending(request=Sends(0, url=1), generic=Sends(0, url=1), open=Sends(), websocket_connect=Sends("GET")),
    origins=r"test\.(client\.)?(Async|API)?Client|(Test|Flask)Client|test_client|TestApp|TestCase\.(async_)?client",
    customary=r"(async_|api_|test_|admin_)?client",
    only_in_tests=True,
    stays_inside=True,
    imitations=r"RequestFactory",
)
