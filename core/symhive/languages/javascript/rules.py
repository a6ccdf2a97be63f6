"""What JavaScript and TypeScript do in a way of their own."""

import re
from dataclasses import replace

from msgspec import structs

from symhive.languages.declarations import holds_ours
from symhive.languages.javascript.frameworks.containers import CONTAINERS
from symhive.languages.javascript.frameworks.pinia import PINIA
from symhive.languages.javascript.frameworks.wrappers import WRAPPED_FUNCTIONS
from symhive.languages.javascript.frameworks.zustand import ZUSTAND
from symhive.languages.javascript.library import LIBRARY
from symhive.languages.javascript.modules import locate
from symhive.languages.javascript.syntax import JAVASCRIPT, TSX, TYPESCRIPT
from symhive.model.facts import Fact, Span
from symhive.model.language import words
from symhive.model.parsed.reading import code_after
from symhive.model.shard import CALLABLE_KINDS
from symhive.resolve.customs import Customs
from symhive.resolve.files import language_in, syntax_of
from symhive.resolve.language import (
    Calling,
    Hooks,
    Importing,
    LanguageRules,
    Objects,
    Scoping,
    Typing,
    Visibility,
    visibility_by_keyword,
)
from symhive.resolve.limits import NEARBY_BYTES
from symhive.resolve.project import Project, folder_of, folders_above, join, nearest
from symhive.resolve.questions import Questions
from symhive.resolve.values import (
    UNKNOWN,
    Foreign,
    InlineType,
    Instance,
    Module,
    Named,
    Value,
    Want,
    doubted,
    either,
    symbols_of,
)
from symhive.snapshot.symbol import File, Symbol

_DOCUMENTED = re.compile(rb"@param\s+\{(.+?)\}\s+\[?([\w$]+)(?![\w$.])")
_RETURNED = re.compile(rb"@returns?\s+\{(.+?)\}")
_BOUND_TO_THIS = re.compile(rb"\s*\.bind\(\s*this\s*[,)]")
_AUTO_IMPORTED = re.compile(r"(?:^|/)(?:composables|utils)/.*\.[jt]s$")
_PACKAGE_NAME = re.compile(r'"name"\s*:\s*"([^"]+)')
# What starts with `$` in a Svelte component and reads no store.
_RUNES = rb"\$(?:state|derived|effect|props|bindable|inspect|host)"
RUNE = re.compile(rb"%b(?:\.(?:raw|snapshot|by|pre|tracking|root|id|trace))?\s*[(<]" % _RUNES)


def special_name(ask: Questions, file: File, name: str, at: int) -> Value | None:
    """A CommonJS module's names for itself, what the repository declares of `window`, and Nuxt's own imports."""
    if name in ("module", "exports"):
        module = Module(frozenset({file.path}))
        return module if name == "exports" else InlineType((("exports", module),))
    return _window(ask) if name == "window" else _imported_by_nuxt(ask, file, name)


def _imported_by_nuxt(ask: Questions, file: File, name: str) -> Value | None:
    paths = [path for path in ask.view.defining[name] if _AUTO_IMPORTED.search(path)]
    configs = (join(folder, f"nuxt.config.{each}") for folder in folders_above(file.path) for each in ("ts", "js"))
    if not paths or not (config := ask.project.first(*configs)):
        return None
    home = f"{folder_of(config[0])}/".lstrip("/")
    files = [ask.view.files[path] for path in nearest(paths, file.path) if path.startswith(home)]
    found = [each for other in files for each in other.named(name) if "export" in each.modifiers]
    return Named(tuple(found), sure=False) if found else None


def _window(ask: Questions) -> Value | None:
    declared = [
        Instance(each)
        for each in ask.view.named("Window")
        if each.kind == "interface" and (each.path.endswith(".d.ts") or b"declare global" in each.file.content.source)
    ]
    return either(declared) if declared else None


def documented_parameter(ask: Questions, file: File, parameter: Fact) -> Value | None:
    """JSDoc's `@param {A} a`. Comments name types that nothing imports, so only ours are believed."""
    source, function = file.content.source, file.symbol_at(parameter.span[0])
    if function is None or parameter.span[0] >= function.definition.body_start:
        return None
    for tag in _DOCUMENTED.finditer(source, *_comment_before(function)):
        if tag[2] == source[slice(*parameter.span)]:
            value = ask.written_type(file, tag.span(1))
            return value if holds_ours(value) else None
    return None


def _comment_before(function: Symbol) -> Span:
    """For JSDoc, empty lines do not part a comment from its function."""
    definition = function.definition
    if definition.doc_start < definition.doc_end:
        return definition.doc_start, definition.doc_end
    start = max(definition.start - NEARBY_BYTES, 0)
    end = start + len(function.file.content.source[start : definition.start].rstrip())
    return syntax_of(function.file).prose.covering(end - 1) or (0, 0)


def special_call(ask: Questions, file: File, call: Fact) -> Value | None:
    """`require("./a")` and `import("./a")` give the module. In `a.call()`, `a` is still whatever it names."""
    syntax = syntax_of(file)
    if "reference" in call.settings and syntax.code.startswith((b".", b"?."), code_after(syntax, call.span[1])):
        return ask.denoted(file, call.span, Want.VALUE)
    if (name := syntax.text(call.span)) == "bind":
        return _bound(ask.receiver(file, call))
    if name in ("call", "apply") and (function := _bound(ask.receiver(file, call))):
        return None if symbols_of(ask.callee(file, call)) else ask.invoke(function, file, None)
    if name not in ("require", "import"):
        return None if language_in(file).typing.is_typed else _documented_result(ask, file, call)
    statement = next((each for each in syntax.imports if each.start <= call.span[0] < each.end), None)
    if not statement or not (paths := ask.located(file, statement)):
        return None
    module = ask.module_at(paths)
    return module if name == "require" else Foreign("Promise", (module,))


def _documented_result(ask: Questions, file: File, call: Fact) -> Value | None:
    """JSDoc's `@returns {A}`, where the function's own code does not tell."""
    called = symbols_of(callee := ask.callee(file, call))
    if len(called) != 1 or called[0].kind not in CALLABLE_KINDS or "construct" in call.settings:
        return None
    tag = _RETURNED.search(called[0].file.content.source, *_comment_before(called[0]))
    if tag is None or ask.invoke(callee, file, call) is not UNKNOWN:
        return None
    value = ask.written_type(called[0].file, tag.span(1))
    return doubted(value) if holds_ours(value) else None


def _bound(function: Value | None) -> Value | None:
    """`run.bind(this)` gives a function that runs `run`."""
    is_function = isinstance(function, Named) and function.symbols[0].kind in CALLABLE_KINDS
    return structs.replace(function, indirect=True) if isinstance(function, Named) and is_function else None


_member_visibility = visibility_by_keyword("public")


def visibility(symbol: Symbol) -> Visibility:
    if symbol.name.startswith("#"):
        return "private"
    if symbol.kind in ("method", "field"):
        return _member_visibility(symbol)
    return "public" if {"export", "exports"}.intersection(symbol.modifiers) else "package"


def store_names(symbol: Symbol, name: str) -> list[str]:
    """Any variable may hold a store, which a Svelte component reads with a `$` before its name."""
    return [f"${name}"] if symbol.kind in ("variable", "constant") else []


def package_names(project: Project) -> list[str]:
    return _PACKAGE_NAME.findall("".join(map(project.text, project.ending("package.json"))))


JAVASCRIPT_RULES = LanguageRules(
    language=JAVASCRIPT,
    visibility=visibility,
    library=LIBRARY,
    scoping=Scoping(functions_bind_this=True, keeps_this=_BOUND_TO_THIS, nested_functions_escape=True, hoists=True),
    typing=Typing(is_typed=False),
    calling=Calling(counts_arguments=False),
    objects=Objects(
        literals=True,
        literal_methods=True,
        shorthand_keys=True,
        members_by_key=True,
        structural_types=True,
        inline_types=True,
        literal_types=True,
        values_in_types=True,
    ),
    importing=Importing(locate=locate, marks_exports=True, ambient_endings=(".d.ts",), package_names=package_names),
    hooks=Hooks(
        special_name=special_name,
        special_call=special_call,
        respell=store_names,
        special_parameter=documented_parameter,
    ),
    frameworks=(ZUSTAND, PINIA, WRAPPED_FUNCTIONS, CONTAINERS),
    customs=Customs(
        runtime_names=words("default constructor toString toJSON valueOf handler"),
        duck_methods=words("then handleEvent next"),
        defers_import=lambda source, start: source.startswith((b"import type ", b"import("), start),
    ),
)
TYPESCRIPT_RULES = replace(
    JAVASCRIPT_RULES,
    language=TYPESCRIPT,
    typing=replace(JAVASCRIPT_RULES.typing, types_name_values=True, is_typed=True),
    hooks=replace(JAVASCRIPT_RULES.hooks, special_parameter=None),
    customs=replace(JAVASCRIPT_RULES.customs, optional_return_types=True),
)
TSX_RULES = replace(TYPESCRIPT_RULES, language=TSX)
