"""NestJS."""

from symhive.extract.routes.annotations import AnnotatedRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Nest(AnnotatedRoutes):
    framework = Framework(
        words("javascript typescript tsx"),
        hints=(r"@ Controller \(",),
        verbs=verbs("{1}", All=ANY, Sse="GET"),
        prefixes=words("Controller"),
        mounts=words("setGlobalPrefix"),
    )
