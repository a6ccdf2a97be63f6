"""GraphQL Ruby: a type declares a `field`, which its method or another class resolves."""

from collections.abc import Iterator

from symhive.features.links.messages.framework import Framework, Key, KeyReader, Rule, Site
from symhive.features.links.messages.keys import FIRST
from symhive.features.links.messages.origins import functions_passed
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.strings import literal_at
from symhive.features.links.rpc.fields import SYSTEM, field_key, type_served_by
from symhive.model.language import words


class Declared(KeyReader):
    def read(self, site: Site) -> Iterator[Key]:
        span, holder = FIRST.of(site.call), site.file.symbol_at(site.call.start)
        name = literal_at(site.call.syntax, span) if span else ""
        if name and holder and holder.definition.is_type:
            other = site.call.labelled("resolver", "mutation")
            own = [each for each in holder.children if each.name == name and each.kind == "method"]
            for each in functions_passed(site.graph, site.file, other, "resolve") if other else own:
                yield field_key(type_served_by(holder.name), name)._replace(handler=each)


FIELDS = Framework(
    SYSTEM,
    "rpc",
    words("ruby"),
    (Rule("handles", Call("field", on="^$"), Declared(), is_elsewhere=True, by_class="resolve"),),
)
