import re
from collections.abc import Sequence

from symhive.languages.expected_types import expected_type
from symhive.languages.zig.syntax import THIS, ZIG
from symhive.model.facts import Fact, Import
from symhive.model.language import words
from symhive.model.parsed.reading import code_before, follows
from symhive.model.written_type import LIST
from symhive.resolve.customs import Customs, Manifest
from symhive.resolve.files import header_of, parameters_of, scopes_of, syntax_of
from symhive.resolve.language import Calling, Hooks, Importing, LanguageRules, Typing, Visibility
from symhive.resolve.project import Guess, Project, folder_of, folders_above, join
from symhive.resolve.questions import Questions
from symhive.resolve.standard_library import Library
from symhive.resolve.values import OPAQUE, Foreign, Instance, Module, Named, Value, Want, following, symbols_of
from symhive.snapshot.symbol import File, Symbol

# `addModule("name", .{ .root_source_file = b.path("a.zig")`, or the same after `const name = b.createModule(.{`.
# It is matched once spaces and comments are gone.
_MODULE = re.compile(
    r'(?:addModule\("([^"]+)",|const(\w+?)(?:_mod|_module)?=\w+\.createModule\()'
    r'\.\{[^;]*?\.root_source_file=\w+\.path\("([^"]+)"'
)
_SPACING = re.compile(r'("(?:\\.|[^"\\\n])*")|//.*|\s+')  # the group is a string, which stays as it is


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    """A module's name is given by `build.zig`, which is a program, so what is read from its text is a guess."""
    if "in_scope" in each.tags:
        return None
    if each.module.endswith(".zig"):
        return project.first(join(folder_of(importer), each.module))
    for folder in folders_above(importer):
        if root := project.remember(_modules, folder).get(each.module):
            return Guess(project.first(join(folder, root)))
    return []


def _modules(project: Project, folder: str) -> dict[str, str]:
    found = _MODULE.findall(_SPACING.sub(r"\1", project.text(join(folder, "build.zig"))))
    return {public or private: root for public, private, root in found}


def _is_field(symbol: Symbol) -> bool:
    return symbol.kind == "field" and "static" not in symbol.definition.tags


def visibility(symbol: Symbol) -> Visibility:
    is_variant = symbol.kind == "constant" and "static" not in symbol.definition.tags
    return "public" if _is_field(symbol) or is_variant or {"pub", "export"} & {*symbol.modifiers} else "private"


def _containers(file: File, at: int) -> list[Symbol]:
    return [Symbol(file, each.index) for each in scopes_of(file).at(at).outwards() if each.is_type]


def in_containers(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A declaration of a type around the place. Zig forbids shadowing, so these may be tried after the file's."""
    containers = _containers(file, at)
    if name == THIS:
        return Named((containers[0],), indirect=True) if containers else ask.module_at([file.path])
    for container in containers:
        members = ask.own_members(container, name)
        if declared := tuple(each for each in members if not _is_field(each)):
            return Named(declared)
    return None


def of_expected_type(ask: Questions, file: File, call: Fact) -> Value | None:
    """In `.init()` the type is the one that the place expects."""
    if "inferred" not in call.settings:
        return None
    syntax = syntax_of(file)
    at = code_before(syntax, call.span[0]) - 1
    expected = expected_type(ask, file, code_before(syntax, at) - len("try") if follows(syntax, at, b" try") else at)
    if isinstance(expected, Instance | Module | Foreign):
        return ask.member(expected, syntax.text(call.span), Want.CALL)
    return OPAQUE


def builtin_result(ask: Questions, file: File, call: Fact) -> Value | None:
    syntax = syntax_of(file)
    name = syntax.text(call.span)
    if name == "@This":
        return in_containers(ask, file, THIS, call.span[0])
    if name == "@import":
        statement = next((each for each in syntax.imports if each.start <= call.span[0] < each.end), None)
        paths = ask.located(file, statement) if statement else None
        return ask.module_at(paths) if paths else Foreign(name, sure=False)
    return _of_passed_type(ask, file, call, name)


def _of_passed_type(ask: Questions, file: File, call: Fact, name: str) -> Value | None:
    """The result of `allocator.create(T)`, or of our own `fn get(comptime T: type) T`."""
    callee, arguments = ask.callee(file, call), ask.arguments(file, call)
    if isinstance(callee, Foreign) and name in ("create", "alloc") and arguments:
        made = ask.written_type(file, arguments[0])
        return made if name == "create" else Foreign(LIST, (made,))
    for function in symbols_of(callee)[:1]:
        text, result = syntax_of(function.file).text, header_of(function).type
        # Paired from the end, since the first parameter may take the receiver.
        for parameter, argument in zip(reversed(parameters_of(function)), reversed(arguments), strict=False):
            if result and text(result).lstrip("!?*") == text(parameter.span):
                return following(callee, ask.written_type(file, argument))
    return None


ZIG_RULES = LanguageRules(
    language=ZIG,
    visibility=visibility,
    library=Library(
        anything=words("anytype type anyopaque"),
        common_methods=words("""
            init deinit append appendSlice get getPtr put contains count next write writeAll print read alloc create
            destroy free dupe format lock unlock close reset clone pop insert remove iterator eql hash
        """),
    ),
    typing=Typing(types_name_values=True, files_are_types=True),
    calling=Calling(names_arguments=False),
    importing=Importing(locate=locate, imports_are_exported=True),
    hooks=Hooks(special_name=in_containers, special_callee=of_expected_type, special_call=builtin_result),
    customs=Customs(
        branches=r"if|for|while|catch|orelse|and|or|=>",
        runtime_names=words("main build panic std_options"),
        duck_methods=words("format jsonStringify jsonParse jsonParseFromValue hash eql"),
        manifests=(Manifest("build.zig", rb"addModule\("),),
    ),
)
