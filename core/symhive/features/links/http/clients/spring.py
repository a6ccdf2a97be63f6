"""Spring's clients and test clients."""

from symhive.extract.routes.framework import METHODS
from symhive.features.links.http.client import IN_CHAIN, Client, Sends, sending
from symhive.model.language import words

_LANGUAGES = words("java kotlin scala")

REST_TEMPLATE = Client(
    _LANGUAGES,
    calls={
        **sending("{0}ForObject"),
        **sending("{0}ForEntity"),
        **sending(postForLocation=Sends("POST"), headForHeaders=Sends("HEAD"), exchange=Sends(1), execute=Sends(1)),
    },
    origins=r"(Test)?Rest(Template|Operations)|RestTemplateBuilder(\.\w+)*\.build",
    customary=r"\w*[rR]estTemplate",
)
REQUEST_ENTITY = Client(_LANGUAGES, calls=sending(method=Sends(0, url=1)), origins="RequestEntity")
WEB_CLIENT = Client(
    _LANGUAGES,
    calls={"uri": Sends(IN_CHAIN)},
    # The origin of an injected `WebClient.Builder` has its package, but not the class around it.
    origins=r"((Web|WebTest|Rest|RestTest)Client|springframework\.web\.[\w.]*client\.Builder)(\.\w+)*"
    r"|MockMvcTester\.\w+",
)
MOCK_MVC = Client(
    _LANGUAGES,
    calls=sending(request=Sends(0, url=1), multipart=Sends("POST")),
    origins=r"MockMvc(RequestBuilders)?|RestDocumentationRequestBuilders",
    bare=True,
    hint=rb"MockMvc|RestDocumentationRequestBuilders",
    stays_inside=True,
    imitations=r"[wW]ire[mM]ock",
)
EXCHANGE = Client(_LANGUAGES, annotations={f"{each.title()}Exchange": each for each in METHODS})
