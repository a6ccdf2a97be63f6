import re
from collections.abc import Sequence

from symhive.languages.solidity.attached import attached_function
from symhive.languages.solidity.syntax import SOLIDITY
from symhive.model.facts import Fact, Import
from symhive.model.identifiers import words_in
from symhive.model.language import words
from symhive.model.shard import VALUE_KINDS
from symhive.resolve.customs import Customs
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Scoping, Visibility
from symhive.resolve.project import Guess, Project, folder_of, folders_above, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.standard_library import Library
from symhive.resolve.values import Value
from symhive.snapshot.symbol import File, Symbol

_REMAPPING = re.compile(r"""(?m)(?:^\s*|["'])([^\s"'=:]+)=([^\s"'=]+)""")


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    """A path is relative, or else starts at a project's root once Foundry's remappings are applied."""
    if each.module.startswith("."):
        return project.first(join(folder_of(importer), each.module))
    for folder in folders_above(importer):
        remappings = project.remember(_remappings, folder)
        remapped = [new + each.module.removeprefix(old) for old, new in remappings if each.module.startswith(old)]
        if found := project.first(*(join(folder, path) for path in (*remapped[:1], each.module))):
            return found
    package, _, inside = each.module.partition("/")
    guessed = project.ending(f"lib/{package}/src/{inside}") or project.ending(each.module)
    return Guess(nearest(guessed, importer)[:1]) if guessed else []


def _remappings(project: Project, folder: str) -> list[tuple[str, str]]:
    """The longest prefix comes first, since it wins."""
    texts = (project.text(join(folder, name)) for name in ("remappings.txt", "foundry.toml"))
    return sorted((each for text in texts for each in _REMAPPING.findall(text)), key=lambda each: -len(each[0]))


def converted(ask: Questions, file: File, call: Fact) -> Value | None:
    """`Token(a)` only names the contract, but gives an instance of it."""
    return ask.invoke(ask.callee(file, call), file, call) if "reference" in call.settings else None


def visibility(symbol: Symbol) -> Visibility:
    """`internal`, which a state variable is by default, reaches the heirs of a contract."""
    written = set(words_in(symbol.signature))
    if "private" in written:
        return "private"
    is_state = symbol.parent and symbol.kind in VALUE_KINDS and "contract" in symbol.parent.modifiers
    return "protected" if "internal" in written or (is_state and "public" not in written) else "public"


SOLIDITY_RULES = LanguageRules(
    language=SOLIDITY,
    visibility=visibility,
    library=Library(
        maps=words("mapping"),
        common_methods=words("call delegatecall staticcall send transfer push pop concat wrap unwrap encode decode"),
    ),
    scoping=Scoping(class_scope="methods"),
    calling=Calling(overloads=True, names_arguments=False),
    importing=Importing(locate=locate, imports_are_exported=True),
    hooks=Hooks(special_callee=attached_function, special_call=converted),
    customs=Customs(runtime_names=words("fallback receive")),
)
