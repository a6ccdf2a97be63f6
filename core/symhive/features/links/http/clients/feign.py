"""Feign's interfaces, which are annotated as Spring's controllers are."""

from symhive.extract.routes.framework import ANY, METHODS
from symhive.features.links.http.client import Client
from symhive.model.language import words

FEIGN = Client(
    words("java kotlin"),
    annotations={**{f"{each.title()}Mapping": each for each in METHODS}, "RequestMapping": ANY},
    marks=words("FeignClient"),
)
PLAIN_FEIGN = Client(words("java kotlin"), annotations={"RequestLine": ANY})
