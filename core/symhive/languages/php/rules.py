from collections.abc import Sequence

from symhive.languages.php.frameworks.containers import CONTAINERS
from symhive.languages.php.frameworks.documented import DOCUMENTED
from symhive.languages.php.frameworks.eloquent import ELOQUENT
from symhive.languages.php.frameworks.laravel import LARAVEL
from symhive.languages.php.letter_case import in_other_case
from symhive.languages.php.library import LIBRARY
from symhive.languages.php.syntax import PHP
from symhive.model.facts import Fact, Import
from symhive.model.parsed.reading import receiver_word
from symhive.resolve.customs import Customs
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Typing
from symhive.resolve.project import Project, folder_of, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Value, Want, symbols_of
from symhive.snapshot.symbol import File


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


def documented_above(ask: Questions, file: File, call: Fact) -> Value | None:
    """A method that only says `array` inherits the docblock of the one that it overrides."""
    for method in symbols_of(ask.callee(file, call))[:1]:
        if ask.returned(method) == Foreign("array"):
            return next((ask.returned(each) for each in ask.overridden(method)), None)
    return None


PHP_RULES = LanguageRules(
    language=PHP,
    library=LIBRARY,
    scoping=Scoping(path_is_type=False, fields_apart=True),
    typing=Typing(is_typed=False),
    calling=Calling(super_is_constructor=False),
    importing=Importing(locate=locate),
    hooks=Hooks(special_callee=past_traits, special_call=documented_above, variants=in_other_case),
    frameworks=(ELOQUENT, LARAVEL, DOCUMENTED, CONTAINERS),
    customs=Customs(optional_return_types=True),
)
