"""ASP.NET: its controllers, and its minimal APIs."""

from symhive.extract.routes.annotations import AnnotatedRoutes
from symhive.extract.routes.calls import CalledRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.names import Naming
from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import FrameworkCall
from symhive.model.language import words


def _filled(path: str, controller: str, handler: str) -> str:
    path = path.replace("[controller]", controller.removesuffix("Controller"))
    return path.replace("[action]", handler.removesuffix("Async"))


class AspNetControllers(AnnotatedRoutes):
    framework = Framework(
        words("csharp"),
        hints=(r"Http(?:Get|Post|Put|Patch|Delete|Head|Options)\b", r"Route \("),
        verbs=verbs("Http{1}", Route=ANY),
        naming=Naming(labels=("Name",)),
        prefixes=words("Route RoutePrefix"),
        default_path="[controller]/[action]",
        absolute_marks=("/", "~/"),
        fill=_filled,
    )

    def _names(self, controller: Defined, handler: Defined, site: FrameworkCall) -> tuple[str, ...]:
        """Views ask for a URL by controller and action, which makes a name such as `Order.Detail`."""
        action = _filled("[controller].[action]", controller.definition.name, handler.definition.name)
        return (*super()._names(controller, handler, site), action)


class AspNetMinimal(CalledRoutes):
    framework = Framework(
        words("csharp"),
        hints=("Map",),
        verbs=verbs("Map{1}", MapMethods=1),
        makers=r"\b(?:Build|WebApplication|IEndpointRouteBuilder|RouteGroupBuilder)$",
        customary=r"\w+",
        naming=Naming(calls=("WithName",)),
        groups=words("MapGroup"),
    )
