"""The clients that test a JavaScript server in its own process: supertest, chai-http, Fastify's and Hono's."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

SUPERTEST = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls={**sending(), "del": Sends("DELETE")},
    origins=r"supertest(\.\w+)?|SuperTest|SuperAgentTest|TestAgent|chai\.request(\.\w+)?|pactum\.spec",
    stays_inside=True,
)
INJECTED = Client(
    words("javascript typescript tsx vue svelte astro html"),
    calls={"inject": Sends(), "request": Sends()},
    customary=r"app|server|fastify",
    only_in_tests=True,
    stays_inside=True,
)
