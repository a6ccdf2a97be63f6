from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from symhive.languages.go.mending import prepare
from symhive.model.facts import Fact, Import
from symhive.model.language import Language, Library, Visibility, giving, words
from symhive.model.parsed.reading import follows
from symhive.resolve.project import Guess, Project, folder_of, folders_above, join
from symhive.resolve.values import Value
from symhive.snapshot.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.resolve.resolver import Resolver

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_PREDECLARED = words("""
    any bool byte comparable error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16
    uint32 uint64 uintptr iota append cap clear close copy delete len make max min new panic print recover
""")
_NOT_THE_NAME = re.compile(r"^go-|[-.]go$|\.v\d+$")
_FIELD = re.compile(r"(?<=[\n;{])[ \t]*(\w+(?:, *\w+)*)[ \t]+(?=[\w*\[(<])([^\n;{}/]*)")


def structs_as_records(written: str) -> str:
    """`struct { a, b T }`, the usual row of a table of tests, as `{ a: T; b: T }`."""
    if "struct" not in written:
        return written
    written = re.sub(r"\bstruct\s*\{", "*{", written)
    return _FIELD.sub(lambda field: "".join(f";{name}: {field[2]}" for name in field[1].split(",")), written)


def visibility(symbol: Symbol) -> Visibility:
    return "public" if symbol.name[:1].isupper() else "package"


def expand_import(each: Import) -> Iterable[Import]:
    """By custom a package is named after the last part of its path, less a version."""
    if "by_package_name" not in each.tags:
        return (each,)
    *_, outer, last = ["", *each.module.split("/")]
    name = outer if outer and re.fullmatch(r"v[2-9]\d*", last) else last
    return (structs.replace(each, alias=_NOT_THE_NAME.sub("", name).replace("-", "")),)


def package_files(path: str, project: Project) -> Sequence[str]:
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


def special_name(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    """A package whose name is not the one that its path suggests."""
    return None if name in _PREDECLARED else resolver.modules.by_package_name(file, name)


def special_call(resolver: Resolver, file: File, call: Fact) -> Value | None:
    syntax = resolver.syntax_of(file)
    if syntax.text(call.span) not in ("new", "make") or follows(syntax, call.span[0], b"."):
        return None
    arguments = resolver.calls.arguments(file, call)
    return resolver.types.written(file, arguments[0]) if arguments else None


GO = Language(
    name="go",
    queries=("go/query.scm",),
    extensions=(".go",),
    prepare=prepare,
    aliases=("golang",),
    expand_import=expand_import,
    visibility=visibility,
    separators=(b".",),
    type_noise=re.compile(r"<-|//.*|`.*`"),
    plain_type=structs_as_records,
    null_names=words("nil"),
    self_names=frozenset(),
    super_names=frozenset(),
    multiple_values=True,
    structural_interfaces=True,
    library=Library(
        anything=words("any interface"),
        functions=giving({
            "Self": """
                append cmp.Or maps.All maps.Clone slices.All slices.Backward slices.Clone slices.Compact
                slices.Concat slices.Delete slices.DeleteFunc slices.Insert
            """,
        }),
        common_methods=words("""
            Error String Close Read Write Lock Unlock RLock RUnlock Len Add Done Wait Get Set Next Err Reset
            Bytes Load Store Run Fatal Fatalf Errorf Log Logf Printf Name Value Header Stop Start Equal
            Flush Format
        """),
    ),
    locate=locate,
    package_files=package_files,
    special_name=special_name,
    special_call=special_call,
)  # fmt: skip
