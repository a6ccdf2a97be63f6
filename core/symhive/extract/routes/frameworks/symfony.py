"""Symfony's `#[Route]` attributes."""

from symhive.extract.routes.annotations import AnnotatedRoutes
from symhive.extract.routes.framework import ANY, Framework
from symhive.extract.routes.names import Naming
from symhive.model.language import words


class Symfony(AnnotatedRoutes):
    framework = Framework(
        words("php"),
        hints=(r"Route \(",),
        verbs={"Route": ANY},
        keeps_last_slash=True,
        naming=Naming(labels=("name",)),
        prefixes=words("Route"),
    )
