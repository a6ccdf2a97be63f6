"""Ktor's client, which its tests use too."""

from symhive.features.links.http.client import Client, sending
from symhive.model.language import words

KTOR = Client(words("kotlin"), calls=sending(), origins="HttpClient", customary="client", hint=rb"io\.ktor")
