"""Spring."""

from symhive.extract.routes.annotations import AnnotatedRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Spring(AnnotatedRoutes):
    framework = Framework(
        words("java kotlin"),
        hints=(r"@ (?:\w+ \. )*(?:Request|Get|Post|Put|Patch|Delete)Mapping\b",),
        verbs=verbs("{1}Mapping", RequestMapping=ANY),
        keeps_last_slash=True,
        prefixes=words("RequestMapping"),
        clients=words("FeignClient"),
    )
