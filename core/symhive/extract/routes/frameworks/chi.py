"""chi."""

from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.model.language import words


class Chi(CalledRoutes):
    framework = Framework(
        words("go"),
        hints=("go-chi/chi", r'\. (?:Get|Post|Put|Patch|Delete) \( "/'),
        verbs=verbs("{1}", Handle=ANY, HandleFunc=ANY, Method=0, MethodFunc=0),
        precedence=1,
        makers=r"\bchi\.(?:NewRouter|NewMux|Router|Mux)$",
        customary=r"r|mux|\w*[rR]outer",
        mounts=words("Mount"),
        callbacks=words("Route Group"),
        instance_method="ServeHTTP",
    )
