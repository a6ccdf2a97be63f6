"""Go's net/http."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework
from symhive.model.language import words


class NetHttp(CalledRoutes):
    framework = Framework(
        words("go"),
        hints=("Handle",),
        verbs={"Handle": ANY, "HandleFunc": ANY},
        keeps_last_slash=True,
        makers=r"\bhttp\.(?:New)?ServeMux$",
        customary=r"\w+",
        mounts=words("StripPrefix"),
        mounted=r"^http\.StripPrefix\((?!.*FileServer)",
        method_and_path=r"(?:([A-Z]+)\s+(?:[\w.-]+(?=/))?)?(.*?)(?:\{\$\})?",  # `GET example.com/{$}`
        instance_method="ServeHTTP",
    )
