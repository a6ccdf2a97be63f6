import re
from collections.abc import Sequence

from symhive.languages.go.library import LIBRARY
from symhive.languages.go.syntax import GO
from symhive.model.facts import Fact, Import
from symhive.model.language import words
from symhive.model.parsed.reading import follows
from symhive.resolve.customs import Customs
from symhive.resolve.files import syntax_of
from symhive.resolve.language import Hooks, Importing, LanguageRules, Typing, Visibility
from symhive.resolve.project import Guess, Project, folder_of, folders_above, join
from symhive.resolve.questions import Questions
from symhive.resolve.values import Value
from symhive.snapshot.symbol import File, Symbol

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_PREDECLARED = words("""
    any bool byte comparable error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16
    uint32 uint64 uintptr iota append cap clear close copy delete len make max min new panic print recover
""")
# A parameter or a result, before its type.
_MERE_WORD = re.compile(rb"\0 [\w*\[]")


def visibility(symbol: Symbol) -> Visibility:
    return "public" if symbol.name[:1].isupper() else "package"


def package_files(path: str, project: Project) -> Sequence[str]:
    """The files of its folder. Only a test sees the other tests."""
    is_test = path.endswith("_test.go")
    return [each for each in _go_files(project, folder_of(path)) if is_test or not each.endswith("_test.go")]


def locate(each: Import, importer: str, project: Project) -> Sequence[str]:
    """An import names a folder. Its tests can be imported only by its own external tests."""
    folder = project.remember(_folder_named, each.module, folder_of(importer))
    if folder is None:
        return []
    files = package_files(importer if folder == folder_of(importer) else join(folder, "_"), project)
    # Without a `go.mod`, only the end of the path is known to agree.
    is_declared = project.remember(_modules) or each.module.startswith(".") or folder.endswith(each.module)
    return files if is_declared else Guess(files)


def _go_files(project: Project, folder: str) -> list[str]:
    return [path for path in project.files_in(folder) if path.endswith(".go")]


def _folder_named(project: Project, spec: str, importer_folder: str) -> str | None:
    modules = project.remember(_modules)
    above = folders_above(f"{importer_folder}/")
    candidates = [join(importer_folder, spec)] if spec.startswith(".") else []
    # The module around the importer comes before a namesake, and a longer name before a shorter one.
    for name, folder in sorted(modules, key=lambda module: (-len(module[0]), module[1] not in above)):
        if name == "std" or f"{spec}/".startswith(f"{name}/"):
            candidates.append(join(folder, spec.removeprefix(name).lstrip("/") if name != "std" else spec))
    candidates += [join(folder, "vendor", spec) for folder in above]
    if not modules and "." in spec.partition("/")[0]:
        parts = spec.split("/")
        candidates += ["/".join(parts[depth:]) for depth in range(min(len(parts), 4))]
    return next((folder for folder in candidates if _go_files(project, folder)), None)


def _modules(project: Project) -> list[tuple[str, str]]:
    declared = ((_MODULE.search(project.text(path)), path) for path in project.ending("go.mod"))
    return [(found[1], folder_of(path)) for found, path in declared if found]


def module_names(project: Project) -> list[str]:
    return [name for name, _ in project.remember(_modules)]


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """Finds an imported package whose name is not the one that its path suggests."""
    return None if name in _PREDECLARED else ask.imported_package(file, name)


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    """`new(T)` and `make(T)` give a `T`."""
    syntax = syntax_of(file)
    if syntax.text(call.span) not in ("new", "make") or follows(syntax, call.span[0], b"."):
        return None
    arguments = ask.arguments(file, call)
    return ask.written_type(file, arguments[0]) if arguments else None


GO_RULES = LanguageRules(
    language=GO,
    visibility=visibility,
    library=LIBRARY,
    typing=Typing(multiple_values=True, structural_interfaces=True),
    importing=Importing(locate=locate, package_files=package_files, package_names=module_names),
    hooks=Hooks(mere_word=_MERE_WORD, special_name=special_name, special_call=special_call),
    customs=Customs(runtime_names=words("_ main init")),
)
