"""C and C++, which call each other and share their headers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from symhive.graph.project import Project, folder_of, join, nearest
from symhive.graph.values import Foreign, Instance, Named, Namespace, Value, Want, symbols_of
from symhive.languages.c.library import LIBRARY
from symhive.languages.c.preprocessor import prepare_c, prepare_cpp
from symhive.languages.c.readers import READERS
from symhive.languages.language import Language, Visibility, words
from symhive.parsing.facts import Import
from symhive.view.symbol import File, Symbol

if TYPE_CHECKING:
    from symhive.graph.resolver import Resolver

_CPP_LINE = re.compile(
    rb"""\n[ \t]*+(?:
        namespace\b[\w: ]*+\s*\{ | template\s*< | (?:enum\ )?class\ \w[\w ]*+\s*[:{;] | using\ [\w: ]++[=;]
        | (?:public|protected|private):\s | \#\ ?include\ ?(?:<[A-Za-z_]++>|.\S*\.hpp)
        | (?:virtual|constexpr|explicit)\ [\w~].*[;{] | struct\ \w++\s*:\s*\w
        | (?=\w)[\w (),*]*+(?<=\w)::\w | \w[\w *]*+\((?:[\w *]++,\ )*+const\ \w++\ ?&
        | (?:struct\ \w++\ \{\ |(?<=[ \t]))(?!else)\w++\ \w++\([\w ,*&]*+\)(?:\ const;|(?:\ const)?\ \{)
    )""",
    re.VERBOSE,
)
_ACCESS = re.compile(rb"\b(?:(public)|(protected)|private)\b[\w ]*:(?!:)")


def _is_header(path: str) -> bool:
    return not path.rpartition(".")[2].lower().startswith("c")


def is_cpp_header(path: str, data: bytes) -> bool:
    return path.endswith(".C") or (path.endswith(".h") and bool(_CPP_LINE.search(b"\n" + data)))


def locate(each: Import, importer: str, project: Project) -> Sequence[str] | None:
    """The build's include path is unknown, so the nearest file whose path ends as written is taken."""
    if "in_scope" in each.tags:
        return None
    written = each.module.replace("\\", "/")
    if "system" not in each.tags and (beside := project.first(join(folder_of(importer), written))):
        return beside
    found = project.remember(_ending, written, "system" in each.tags)
    return nearest([path for path in found if path != importer], importer)


def _ending(project: Project, written: str, is_system: bool) -> list[str]:
    tail = join(written).replace("../", "")
    found = project.ending(tail)
    # `<time.h>` is not `sys/time.h`, and `<linux/list.h>` is the one in the shallowest `include` folder.
    exported = [path for path in found if f"/{path}".endswith(f"/include/{tail}")]
    if is_system and "/" not in tail and not exported:
        return [path for path in found if path.count("/") < 2]
    return exported if is_system and exported else found


def left_to_includer(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    """A header or a macro may rely on what its users include. Elsewhere, an include may be unresolved."""
    found = symbols_of(resolver.modules.in_namespace(Namespace(C.kin, ()), name, Want.CALL))
    if not (in_headers := [each for each in found if _is_header(each.path)]):
        return None
    around = file.symbol_at(at)
    if _is_header(file.path) or (around and around.kind == "macro"):
        paths = nearest(sorted({each.path for each in in_headers}), file.path)
        return Named(tuple(each for each in in_headers if each.path in paths), sure=False)
    return Foreign(name, sure=False)


def by_arguments(resolver: Resolver, file: File, name: str, at: int) -> Value | None:
    """A function is also sought in the namespaces of its arguments' types."""
    call = resolver.syntax_of(file).calls.get(at) if resolver.view.defining[name] else None
    for span in resolver.calls.arguments(file, call) if call else ():
        if isinstance(value := resolver.expressions.argument(file, span), Instance):
            path = resolver.syntax_of(value.symbol.file).paths.get(value.symbol.definition.parent, ())
            found = resolver.modules.in_namespace(Namespace(C.kin, path), name, Want.CALL)
            if found := resolver.linkage.seen_from(file, found):
                return found
    return left_to_includer(resolver, file, name, at)


def visibility(symbol: Symbol) -> Visibility:
    definition, parent = symbol.definition, symbol.parent
    if "file_private" in definition.tags and not _is_header(symbol.path):
        return "private"
    if parent is None or parent.kind != "class":
        return "public"
    source, end = symbol.file.content.source, definition.start
    earlier = [each.definition for each in parent.children if each.index < symbol.index]
    for start, next_end in [
        *((each.end, each.start) for each in reversed(earlier)),
        (parent.definition.body_start, 0),
    ]:
        if labels := list(_ACCESS.finditer(source, start, end)):
            return "public" if labels[-1][1] else "protected" if labels[-1][2] else "private"
        end = next_end
    keyword = [word for word in parent.modifiers if word in ("class", "struct", "union")][-1:]
    return "private" if keyword == ["class"] else "public"


C = Language(
    name="c",
    queries=("c/common.scm", "c/c.scm"),
    extensions=(".c", ".h"),
    prepare=prepare_c,
    readers=READERS,
    visibility=visibility,
    separators=(b"->", b"."),
    type_noise=re.compile(
        r"\b(?:const|volatile|struct|union|enum|class|typename|template|(?:un)?signed(?= \w))\b"
        r"|(?<=[>*\s])\w+(?=\[)|(?<=\[)[^\]]*"
    ),
    null_names=words("NULL nullptr"),
    self_names=frozenset(),
    super_names=frozenset(),
    global_names=True,
    includes_files=True,
    library=LIBRARY,
    locate=locate,
    special_name=left_to_includer,
)

CPP = replace(
    C,
    name="cpp",
    queries=("c/common.scm", "c/cpp.scm"),
    extensions=(
        ".cpp",
        ".cc",
        ".cxx",
        ".c++",
        ".hpp",
        ".hh",
        ".hxx",
        ".h++",
        ".ipp",
        ".inl",
        ".tpp",
        ".cppm",
        ".ixx",
        ".ino",
    ),
    aliases=("c++",),
    claims=is_cpp_header,
    family="c",
    prepare=prepare_cpp,
    separators=(b"->", b"::", b"."),
    self_names=words("this"),
    class_scope="methods",
    overloads=True,
    sees_outer_namespaces=True,
    special_name=by_arguments,
)
