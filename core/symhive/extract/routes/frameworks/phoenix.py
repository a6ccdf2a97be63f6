"""Phoenix, whose paths and modules follow from the scopes around a route."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from symhive.extract.routes.declaration import Address, Declaration, InModule
from symhive.extract.routes.framework import ANY, Framework, verbs
from symhive.extract.routes.paths import joined, methods_in
from symhive.extract.routes.reader import RouteReader
from symhive.extract.routes.source import SourceFile, defined_at
from symhive.extract.routes.written import FrameworkCall, sites_named
from symhive.model.facts import Span
from symhive.model.language import words

_ACTIONS = (
    ("index", "GET", ""), ("edit", "GET", "{}/edit"), ("new", "GET", "new"), ("show", "GET", "{}"),
    ("create", "POST", ""), ("update", "PATCH", "{}"), ("update", "PUT", "{}"), ("delete", "DELETE", "{}"),
)  # fmt: skip


class Scope(NamedTuple):
    path: str = ""
    module: str = ""

    def of(self, written: str) -> str:
        return ".".join(filter(None, (self.module, written)))


class Phoenix(RouteReader):
    framework = Framework(
        words("elixir"),
        hints=(r":router\b", r"Phoenix \. Router\b"),
        verbs=verbs(live="GET", match=ANY),
        blocks=words("scope resources"),
        resources={"resources": _ACTIONS},
    )

    def declarations(self, file: SourceFile) -> Iterator[Declaration]:
        blocks = self._prefixes.blocks(self.framework, file)
        for site in sites_named(file, {*self.framework.verbs, *self.framework.resources}):
            around = defined_at(file, site.start)
            if site.receiver_end is None and len(site.positional) > 1 and around and around.definition.kind == "module":
                scope = reduce(self._inside, blocks.around(site.start), Scope())
                yield from (self._resources if site.name == "resources" else self._route)(site, scope)

    def _inside(self, scope: Scope, block: FrameworkCall) -> Scope:
        path = joined((scope.path, self._string(block, block.argument(0, "path"))))
        module = block.tight(block.argument(1, "alias"))
        if block.name == "scope":
            return Scope(path, scope.of(module if module[:1].isupper() else ""))
        record = re.sub(r"(?<=\w)(?=[A-Z])", "_", module.rpartition(".")[2].removesuffix("Controller")).lower()
        return scope._replace(path=joined((path, self._key(block, f"{record}_"))))

    def _route(self, site: FrameworkCall, scope: Scope) -> Iterator[Declaration]:
        arguments = list(site.positional)
        listed = methods_in(site.text(arguments.pop(0))) if site.name == "match" else []
        if len(arguments) > 1:
            path, module, *rest = arguments
            action = "mount" if site.name == "live" else self._string(site, next(iter(rest), None))
            address = Address(joined((scope.path, self._string(site, path)), keeps_last_slash=False))
            method = next(iter(listed), str(self.framework.verbs[site.name]))
            yield Declaration(site, method, [address], InModule(scope.of(site.tight(module)), action))

    def _resources(self, site: FrameworkCall, scope: Scope) -> Iterator[Declaration]:
        only, left_out = (re.findall(r"\w+", site.text(site.labelled(each))) for each in ("only", "except"))
        base, key = self._string(site, site.positional[0]), self._key(site, "")
        for action, method, tail in _ACTIONS:
            is_kept = (site.labelled("only") is None or action in only) and action not in left_out
            if is_kept and (key or action != "index"):
                address = Address(joined((scope.path, base, tail.format(key)), keeps_last_slash=False))
                yield Declaration(site, method, [address], InModule(scope.of(site.tight(site.positional[1])), action))

    def _key(self, site: FrameworkCall, record: str) -> str:
        """The parameter that picks one record. A singleton has none."""
        is_single = site.text(site.labelled("singleton")) == "true"
        return "" if is_single else f":{record}{self._string(site, site.labelled('param')) or 'id'}"

    def _string(self, site: FrameworkCall, span: Span | None) -> str:
        return self._prefixes.string(site.file, span)
