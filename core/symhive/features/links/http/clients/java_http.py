"""The JDK's `HttpClient`, OkHttp and REST Assured."""

from symhive.features.links.http.client import IN_CHAIN, Client, Sends, sending
from symhive.model.language import words

_LANGUAGES = words("java kotlin scala")

JDK = Client(_LANGUAGES, calls={"uri": Sends(IN_CHAIN), "newBuilder": Sends(IN_CHAIN)}, origins=r"HttpRequest(\.\w+)*")
OK_HTTP = Client(_LANGUAGES, calls={"url": Sends(IN_CHAIN)}, origins=r"Request\.Builder(\.\w+)*")
REST_ASSURED = Client(
    _LANGUAGES,
    calls=sending(),
    origins=r"RestAssured\w*|(given|when|RequestSpecification)(\.(?!then|extract|get|post|put|patch|delete)\w+)*",
    stays_inside=True,
)
