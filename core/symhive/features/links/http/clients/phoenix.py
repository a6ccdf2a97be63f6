"""Phoenix's request tests."""

from symhive.features.links.http.client import Client, sending
from symhive.model.language import words

CONN_TESTS = Client(words("elixir"), calls=sending(url=1), bare=True, hint=rb"ConnCase|ConnTest", stays_inside=True)
