"""The annotated interfaces of Retrofit and Refit."""

from symhive.extract.routes.framework import METHODS
from symhive.features.links.http.client import Client
from symhive.model.language import words

RETROFIT = Client(words("java kotlin dart"), annotations={each: each for each in METHODS}, hint=rb"retrofit")
REFIT = Client(words("csharp"), annotations={each.title(): each for each in METHODS}, hint=rb"Refit")
