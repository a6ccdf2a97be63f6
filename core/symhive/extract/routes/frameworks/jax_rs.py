"""JAX-RS, as Jersey, Quarkus and Dropwizard use it."""

from symhive.extract.routes.annotations import AnnotatedRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class JaxRs(AnnotatedRoutes):
    framework = Framework(
        words("java kotlin"),
        hints=(r"ws \. rs\b",),
        verbs=verbs("{2}", Path=ANY),
        prefixes=words("Path"),
        clients=words("RegisterRestClient"),
    )
