from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symhive.languages.php.library import LIBRARY
from symhive.model.facts import Fact, Import
from symhive.model.identifiers import unspaced
from symhive.model.language import words
from symhive.model.parsed.reading import receiver_word
from symhive.resolve.customs import Customs
from symhive.resolve.project import Project, folder_of, join, nearest
from symhive.resolve.values import Foreign, Instance, Value, Want, symbols_of

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver
    from symhive.snapshot.symbol import File
from symhive.languages.php.syntax import PHP
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing

_MAKERS = words("app resolve make get createMock createStub mock getMockForAbstractClass")


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    if "file" not in each.tags:
        return None
    written = each.module.lstrip("/")
    return project.first(join(folder_of(importer), written)) or nearest(project.ending(join(written)), importer)


def past_traits(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """`parent::` does not see the traits that the class itself uses."""
    if receiver_word(resolver.syntax_of(file), call.span[0]) != "parent":
        return None
    own = resolver.names.own(file, call.span[0], as_type=True)
    bases = resolver.hierarchy.bases(own) if isinstance(own, Instance) else ()
    parents = [each for each in bases if not (isinstance(each, Instance) and "trait" in each.symbol.definition.tags)]
    if not 0 < len(parents) < len(bases):
        return None
    return resolver.members.find(parents[0], resolver.syntax_of(file).text(call.span), Want.CALL)


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    return _made_by_container(resolver, file, call) or _documented_above(resolver, file, call)


def _documented_above(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A method that only says `array` inherits the docblock of the one that it overrides."""
    for method in symbols_of(resolver.calls.callee(file, call))[:1]:
        if resolver.calls.returned(method, ()) == Foreign("array"):
            return next((resolver.calls.returned(each, ()) for each in resolver.hierarchy.overridden(method)), None)
    return None


def _made_by_container(resolver: Resolver, file: File, call: Fact) -> Value | None:
    """A container that is asked for `Mailer::class` gives a `Mailer`."""
    syntax = resolver.syntax_of(file)
    arguments = resolver.calls.arguments(file, call) if syntax.text(call.span) in _MAKERS else []
    if not arguments or not unspaced(syntax.text(arguments[0])).endswith("::class"):
        return None
    return resolver.types.instantiate(resolver.expressions.of(file, arguments[0]), (), file)


PHP_RULES = LanguageRules(
    language=PHP,
    library=LIBRARY,
    scoping=Scoping(path_is_type=False, fields_apart=True),
    typing=Typing(is_typed=False),
    calling=Calling(super_is_constructor=False),
    importing=Importing(locate=locate),
    hooks=Hooks(special_callee=past_traits, special_call=special_call),
    customs=Customs(optional_return_types=True),
)
