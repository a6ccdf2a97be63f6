import re
from collections.abc import Sequence

from symhive.languages.bash.syntax import BASH
from symhive.model.facts import Fact, Import
from symhive.resolve.customs import Customs
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Hooks, Importing, LanguageRules, Typing, visibility_by_underscore
from symhive.resolve.project import Project, folder_of, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.values import Foreign, Named, Value
from symhive.snapshot.symbol import File

# Up to the last expansion, as in `$(dirname "$0")/` and `${ROOT}/`.
_COMPUTED_FOLDER = re.compile(r".*(?:[)}`]|\$\w+|~)/", re.DOTALL)
_BEFORE_VARIABLE = re.compile(rb"\b(\w+_)\$")  # `run_$name` needs no quotes
_UNLIKE_A_PROGRAM = re.compile(r"_|::|[a-z][A-Z]")
# Any word, but for the one in `export -f name`.
_MERE_WORD = re.compile(rb"^(?!.*\b(?:export|unset|declare|typeset|readonly) -f)")


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    """A sourced file's folder is known only at run time, so this takes the nearest path that ends as written."""
    written = re.sub("[\"']", "", each.module)
    tail = _COMPUTED_FOLDER.sub("", written)
    beside = join(folder_of(importer), tail)
    if found := project.first(beside, f"{beside}.bash"):  # Bats' `load` adds the extension
        return found
    return nearest(project.ending(re.sub(r"^(?:\.\.?/)+", "", tail)), importer)


def special_callee(ask: Questions, file: File, call: Fact) -> Value:
    name = syntax_of(file).text(call.span)
    found = _defined(ask, file, name, ("function",))
    return found or Foreign(name, sure=not ask.view.defining[name])


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    return _defined(ask, file, name, ("function", "variable", "constant"))


@remembered(None)
def _defined(ask: Questions, file: File, name: str, kinds: tuple[str, ...]) -> Named | None:
    """A shell has one set of names: a file sees what it sources, and what is sourced along with it."""
    namesakes = [each for each in ask.view.named(name) if each.kind in kinds and each.file.content.language == "bash"]
    if not namesakes:
        return None
    reached = [each for each in namesakes if each.path in ask.included(file.path)]
    reached = reached or [each for each in namesakes if each.path in ask.included_with(file)]
    if not reached:
        namesakes = [each for each in namesakes if each.parent is None] or namesakes  # the others are a test's doubles
        is_guess = _UNLIKE_A_PROGRAM.search(name) and len(namesakes) == 1
        return Named(tuple(namesakes), sure=False) if is_guess else None
    paths = ask.nearest_paths(file, reached)
    return Named(tuple(each for each in reached if each.path in paths), sure=len(paths) == 1)


BASH_RULES = LanguageRules(
    language=BASH,
    visibility=visibility_by_underscore,
    typing=Typing(is_typed=False),
    importing=Importing(locate=locate),
    hooks=Hooks(mere_word=_MERE_WORD, special_callee=special_callee, special_name=special_name),
    customs=Customs(
        branches=r"if|elif|for|while|until|;;|&&|\|\|",
        line_comment="#",
        glued_names=lambda source: ((start, b"") for start in _BEFORE_VARIABLE.findall(source)),
    ),
)
