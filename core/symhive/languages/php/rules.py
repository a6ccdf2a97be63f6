from collections.abc import Sequence

from symhive.languages.php.library import LIBRARY
from symhive.languages.php.syntax import PHP
from symhive.model.facts import Fact, Import
from symhive.model.identifiers import unspaced
from symhive.model.language import words
from symhive.model.parsed.reading import receiver_word
from symhive.resolve.customs import Customs
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing
from symhive.resolve.project import Project, folder_of, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Value, Want, symbols_of
from symhive.snapshot.symbol import File

_MAKERS = words("app resolve make get createMock createStub mock getMockForAbstractClass")


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    if "file" not in each.tags:
        return None
    written = each.module.lstrip("/")
    return project.first(join(folder_of(importer), written)) or nearest(project.ending(join(written)), importer)


def past_traits(ask: Questions, file: File, call: Fact) -> Value | None:
    """`parent::` does not see the traits that the class itself uses."""
    if receiver_word(syntax_of(file), call.span[0]) != "parent":
        return None
    own = ask.this(file, call.span[0], as_type=True)
    bases = ask.bases(own) if isinstance(own, Instance) else ()
    parents = [each for each in bases if not (isinstance(each, Instance) and "trait" in each.symbol.definition.tags)]
    if not 0 < len(parents) < len(bases):
        return None
    return ask.member(parents[0], syntax_of(file).text(call.span), Want.CALL)


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    return _made_by_container(ask, file, call) or _documented_above(ask, file, call)


def _documented_above(ask: Questions, file: File, call: Fact) -> Value | None:
    """A method that only says `array` inherits the docblock of the one that it overrides."""
    for method in symbols_of(ask.callee(file, call))[:1]:
        if ask.returned(method) == Foreign("array"):
            return next((ask.returned(each) for each in ask.overridden(method)), None)
    return None


def _made_by_container(ask: Questions, file: File, call: Fact) -> Value | None:
    """A container that is asked for `Mailer::class` gives a `Mailer`."""
    syntax = syntax_of(file)
    arguments = ask.arguments(file, call) if syntax.text(call.span) in _MAKERS else []
    if not arguments or not unspaced(syntax.text(arguments[0])).endswith("::class"):
        return None
    return ask.instance_of(file, arguments[0])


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
