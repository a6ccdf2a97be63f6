"""axios, and ky, got and superagent, which are called alike."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

AXIOS = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls=sending(
        request=Sends(), axios=Sends(), ky=Sends(), got=Sends(), postForm=Sends("POST"), putForm=Sends("PUT")
    ),
    origins=r"(axios|ky|got|superagent)(\.(default|create|extend|agent))*|Axios(Instance|Static)?|KyInstance",
    customary=r"\$?axios(Instance)?|\$http",
    makers=words("create extend"),
    imitations=r"\b(nock|msw|axios-mock-adapter|fetch-mock|miragejs)\b",
)
