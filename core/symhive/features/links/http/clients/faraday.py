"""Faraday, and Ruby's other clients."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

FARADAY = Client(
    words("ruby"),
    calls=sending(get_response=Sends("GET"), post_form=Sends("POST")),
    origins=r"Faraday(\.new)?|HTTParty|RestClient|HTTP(\.(headers|auth|timeout|follow|accept))*",
)
