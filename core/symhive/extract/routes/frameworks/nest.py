"""NestJS."""

from symhive.extract.routes.annotations import AnnotatedRoutes
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.source import Defined
from symhive.extract.routes.written import annotations_of
from symhive.model.language import words


class Nest(AnnotatedRoutes):
    framework = Framework(
        words("javascript typescript tsx"),
        hints=(r"@ Controller \(",),
        verbs=verbs("{1}", All=ANY, Sse="GET"),
        prefixes=words("Controller"),
        mounts=words("setGlobalPrefix"),
    )

    def _versions(self, controller: Defined, handler: Defined) -> list[str]:
        """With versions in the URL, a handler has its own, or else its controller's, or else the default."""
        enabled = self._setting(controller.file, words("enableVersioning"))
        if enabled is None or not (enabled.text(enabled.labelled("type")) or "URI").endswith("URI"):
            return [""]
        given = [
            *((each, span) for each in annotations_of(handler) if each.name == "Version" for span in each.positional),
            *((each, each.labelled("version")) for each in annotations_of(controller) if each.name == "Controller"),
            (enabled, enabled.labelled("defaultVersion")),
        ]
        site, span = next((each for each in given if each[1]), (enabled, None))
        written = enabled.labelled("prefix")
        prefix = self._prefixes.string(enabled.file, written).replace("${false}", "") if written else "v"
        versions = self._prefixes.strings(site.file, span)
        return [prefix + each if each and "VERSION_NEUTRAL" not in each else "" for each in versions]
