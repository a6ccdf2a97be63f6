"""Python's `urllib`."""

from symhive.features.links.http.client import Client, Sends
from symhive.model.language import words

URLLIB = Client(words("python"), calls={"urlopen": Sends(), "Request": Sends()}, origins=r"urllib\.request")
