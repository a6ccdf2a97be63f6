"""Go's `net/http` with `httptest`, and resty."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

NET_HTTP = Client(
    words("go"),
    calls={
        "Get": Sends("GET"),
        "Head": Sends("HEAD"),
        "Post": Sends("POST"),
        "PostForm": Sends("POST"),
        "NewRequest": Sends(0, url=1),
        "NewRequestWithContext": Sends(1, url=2),
    },
    origins=r"net/http(\.(Default)?Client)?|httptest\.\w+\.Client|retryablehttp(\.\w*Client)?",
)
_TEST_REQUESTS = {"NewRequest": Sends(0, url=1), "NewRequestWithContext": Sends(1, url=2)}
ROUTED_TESTS = Client(words("go"), _TEST_REQUESTS, "httptest", hint=rb"ServeHTTP\(|\.Test\(", stays_inside=True)
# A test that makes a handler's context itself calls the handler directly, and no router sees its URL.
OTHER_TESTS = Client(
    words("go"),
    _TEST_REQUESTS,
    "httptest",
    hint=rb"\A(?![^\0]*(?:CreateTestContext|\.NewContext)\()",
    stays_inside=True,
    is_guess=True,
)
RESTY = Client(words("go"), calls=sending("{1}", Execute=Sends(0, url=1)), origins=r"resty\b.*\.R(\.(Set|With)\w+)*")
