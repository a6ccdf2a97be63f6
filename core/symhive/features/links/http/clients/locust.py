"""Locust's users."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

LOCUST = Client(words("python"), calls=sending(request=Sends(0, url=1)), customary="client", hint=rb"locust")
