import re
from collections.abc import Iterable, Sequence

from symhive.languages.r.syntax import R
from symhive.model.facts import Fact, Import
from symhive.model.language import words
from symhive.model.parsed.reading import code_after, receiver_end
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Hooks, Importing, LanguageRules, Scoping, Typing, Variants
from symhive.resolve.project import Guess, Project, folder_of, folders_above, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import remembered
from symhive.resolve.standard_library import Library
from symhive.resolve.values import Foreign, Named, Value, Want, doubted, symbols_of
from symhive.snapshot.symbol import File, Symbol

_PACKAGE = re.compile(r"^Package:\s*(\S+)", re.MULTILINE)
_TEST_HELPER = re.compile(r"(?:^|/)(?:helper|setup)[^/]*$")
_UNLIKE_A_BUILTIN = re.compile(r"[a-z](?:_[a-z]|[A-Z])")


def _packages(project: Project) -> dict[str, str]:
    """The folder of each package, by its name."""
    named = ((_PACKAGE.search(project.text(path)), path) for path in project.ending("DESCRIPTION"))
    return {found[1]: folder_of(path) for found, path in named if found}


def _code_of(project: Project, root: str) -> list[str]:
    return [path for path in project.files_in(join(root, "R")) if path.lower().endswith(".r")]


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    """A sourced path starts at the working folder, which is taken to be one above the script."""
    if "package" in each.tags:
        root = project.remember(_packages).get(each.module)
        return [] if root is None else _code_of(project, root)
    above = project.first(*(join(folder, each.module) for folder in folders_above(importer)))
    elsewhere = nearest(project.ending(each.module), importer)
    return above or (Guess(elsewhere) if len(elsewhere) > 1 else elsewhere)


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    syntax = syntax_of(file)
    if not syntax.code.startswith(b"::", code_after(syntax, at + len(name.encode()))):
        return _defined(ask, file, name)
    root = ask.project.remember(_packages).get(name)
    return Foreign(name, module=name) if root is None else ask.module_at(_code_of(ask.project, root))


@remembered(None)
def _defined(ask: Questions, file: File, name: str) -> Named | None:
    """What another file defines: one that is sourced, a test's helper, or one of the package or application."""
    namesakes = [each for each in ask.view.named(name) if each.file.content.language == R.name and _is_global(each)]
    if not namesakes:
        return None
    roots = ask.project.remember(_packages).values()
    # Shiny loads the folder `R` beside an application, as R does that of a package.
    own = next((each for each in folders_above(file.path) if each in roots), folder_of(file.path))
    helpers = [each.path for each in namesakes if _TEST_HELPER.search(each.path)]
    for paths in (
        [path for path in helpers if folder_of(path) == folder_of(file.path)],
        ask.included(file.path),
        _code_of(ask.project, own),
        ask.included_with(file),
    ):
        if reached := tuple(each for each in namesakes if each.path in paths):
            return Named(reached, sure=len({each.path for each in reached}) == 1)
    is_guess = len(namesakes) == 1 and _UNLIKE_A_BUILTIN.search(name) and not folder_of(file.path).endswith("R")
    return Named(tuple(namesakes), sure=False) if is_guess else None


def _is_global(symbol: Symbol) -> bool:
    return symbol.parent is None and "hidden" not in symbol.definition.tags


def special_callee(ask: Questions, file: File, call: Fact) -> Value | None:
    """A call passes over a variable of its name unless that holds a function, which only a run can tell."""
    syntax, at = syntax_of(file), call.span[0]
    if receiver_end(syntax, at) is not None:
        return None
    name = syntax.text(call.span)
    function = ask.lookup(file, name, at, Want.CALL)
    if any("hidden" in each.definition.tags for each in symbols_of(function)):  # a method is reached by its generic
        return _generic(ask, file, name)
    variable = ask.lookup(file, name, at, Want.VALUE)
    return doubted(function) if symbols_of(function) and symbols_of(variable) != symbols_of(function) else None


def _generic(ask: Questions, file: File, name: str) -> Value:
    own = tuple(filter(_is_global, file.named(name)))
    return Named(own) if own else _defined(ask, file, name) or Foreign(name, sure=False)


def dispatching_calls(symbol: Symbol) -> Variants | None:
    """`print(x)` may run `print.invoice`, so the calls of each generic that a name could belong to are left over."""
    name = symbol.name
    generics = tuple(name[:at] + "(" for at in range(1, len(name) - 1) if name[at] == ".")
    return Variants(generics, _calls_of_generics, "") if generics and symbol.kind == "function" else None


def _calls_of_generics(source: bytes, name: bytes, _kind: str) -> Iterable[int]:
    calls = re.finditer(rb"(?<![\w.$@])([\w.]++)\(", source)
    return (each.start() for each in calls if name.startswith(each[1] + b"."))


R_RULES = LanguageRules(
    language=R,
    visibility=lambda symbol: "private" if symbol.name.startswith(".") else "public",
    library=Library(common_methods=words("clone print format get set add remove run start stop close read write")),
    scoping=Scoping(locals_shadow_calls=False),
    typing=Typing(is_typed=False),
    importing=Importing(locate=locate),
    hooks=Hooks(special_name=special_name, special_callee=special_callee, variants=dispatching_calls),
    customs=Customs(
        branches=r"if|for|while|repeat|&&|\|\|",
        line_comment="#",
        runtime_names=words(".onLoad .onAttach .onUnload .onDetach"),
        has_callbacks=re.compile(rb"(?m)^(?:[\w.]+\.\w+|`.*`) *(?:<-|=) *function|\bsetMethod\("),
        may_be_callback=lambda symbol: bool(re.search(r"\W", symbol.name)) or "hidden" in symbol.definition.tags,
        manifests=(Manifest("DESCRIPTION", rb"Package:"),),
    ),
)
