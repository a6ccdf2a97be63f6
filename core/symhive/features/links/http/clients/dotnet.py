"""`HttpClient` of .NET, which ASP.NET's tests use too."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

HTTP_CLIENT = Client(
    words("csharp"),
    calls={
        **sending("{1}Async"),
        **sending("{1}AsJsonAsync"),
        **sending("{1}FromJsonAsync"),
        **dict.fromkeys(("GetStringAsync", "GetStreamAsync", "GetByteArrayAsync"), Sends("GET")),
    },
    origins=r"HttpClient|CreateClient",
    customary=r"_?[hH]ttp(Client)?",
)
MESSAGE = Client(words("csharp"), calls={"HttpRequestMessage": Sends(0, url=1)}, origins=r"Net\.Http", bare=True)
