"""reqwest, and the test requests of axum and actix."""

from symhive.features.links.http.client import IN_CHAIN, Client, Sends, sending
from symhive.model.language import words

REQWEST = Client(
    words("rust"),
    calls=sending(request=Sends(0, url=1)),
    origins=r"reqwest(\.blocking)?|(Client|TestServer)(\.new|\.builder(\.\w+)*)?(\.unwrap)?",
    hint=rb"reqwest|axum_test",
)
TESTS = Client(words("rust"), calls={"uri": Sends(IN_CHAIN)}, origins=r"(Test)?Request(\.\w+)+", stays_inside=True)
