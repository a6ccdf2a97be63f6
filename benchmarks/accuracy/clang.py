"""The calls of C and C++ functions and methods, as libclang binds them. It needs `scripts/ensure-venv clang`.

Each file is compiled as `compile_commands.json` in the root or in `build/` says, or else with the given flags alone.
Constructors, operators, calls through pointers and those that only a macro writes are left out.
"""

import re
import subprocess
import sys
from collections import defaultdict
from contextlib import chdir
from functools import cache
from itertools import islice
from pathlib import Path

from benchmarks.accuracy.truth import Call, Function

ENDINGS = (".c", ".cc", ".cpp", ".cxx")
FUNCTIONS = ("FUNCTION_DECL", "CXX_METHOD", "FUNCTION_TEMPLATE")
FULL = ["template", "<", ">"]  # how an explicit specialization starts


def _commands(root):
    """The folder and the arguments of each compilation."""
    from clang.cindex import CompilationDatabase

    for folder in (root, root / "build"):
        if (folder / "compile_commands.json").exists():
            listed = CompilationDatabase.fromDirectory(folder).getAllCompileCommands()
            return [(each.directory, list(each.arguments)[1:]) for each in listed]
    return [(root, [str(path)]) for path in sorted(root.rglob("*")) if path.suffix in ENDINGS]


def _units(root, flags):
    from clang.cindex import Diagnostic, Index

    # The wheel has none of a compiler's own headers, such as `stddef.h`.
    builtin = subprocess.check_output(["cc", "-print-file-name=include"], text=True).strip()
    for folder, arguments in _commands(root):
        with chdir(folder):
            unit = Index.create().parse(None, [*arguments, *flags, "-isystem", builtin])
            # After an error, a compiler's choice among overloads is no longer the truth.
            if error := next((each for each in unit.diagnostics if each.severity >= Diagnostic.Error), None):
                print(f"Left out {unit.spelling}: {error.spelling}", file=sys.stderr)
            else:
                yield unit


def calls(root, flags):
    @cache
    def inside(folder, name):
        return str(path.relative_to(root)) if (path := (folder / name).resolve()).is_relative_to(root) else None

    def place(cursor):
        file = cursor.location.file
        path = file and inside(Path.cwd(), file.name)
        return path and Function(path, cursor.location.line, cursor.spelling)

    @cache
    def lines(path):
        return (root / path).read_bytes().split(b"\n")

    def is_written(site):
        return re.search(rb"\b%b\b" % re.escape(site.name.encode()), lines(site.path)[site.line - 1])

    # A function is known by its USR, which is the same in every unit. Its definition may come in a later one.
    definitions, declarations, sites, seen = defaultdict(set), defaultdict(set), set(), set()
    for unit in _units(root, flags):
        tops = [(place(each), each) for each in unit.cursor.get_children()]
        for cursor in (each for at, top in tops if at and at not in seen for each in top.walk_preorder()):
            if cursor.kind.name in FUNCTIONS and cursor.is_definition() and (at := place(cursor)):
                definitions[cursor.get_usr()].add(at)
            elif (name := _called_name(cursor)) and (site := place(name)) and is_written(site):
                called = _as_written(name.referenced)
                sites.add((site, usr := called.get_usr()))
                declarations[usr].update(filter(None, [place(called)]))
        seen.update(at for at, _ in tops)
    for site, usr in sites:
        # Each program of a repository may define its own function of one name.
        defined = {each for each in definitions[usr] if each.path == site.path} or definitions[usr]
        if len(defined) < 2:
            yield Call(*site, (*defined, *sorted(declarations[usr] - defined)))


def _as_written(function):
    """For a function that the compiler made from a template, that template."""
    from clang.cindex import conf

    is_spelled_out = function.is_definition() and [each.spelling for each in islice(function.get_tokens(), 3)] == FULL
    template = None if is_spelled_out else conf.lib.clang_getSpecializedCursorTemplate(function)
    return function if template is None else _as_written(template)


def _called_name(cursor):
    """The cursor of the name in a call of a function or a method."""
    callee = cursor if cursor.kind.name == "CALL_EXPR" else None
    while callee and (callee is cursor or callee.kind.name in ("UNEXPOSED_EXPR", "PAREN_EXPR")):
        callee = next(callee.get_children(), None)
    if not callee or callee.kind.name not in ("DECL_REF_EXPR", "MEMBER_REF_EXPR") or not callee.referenced:
        return None
    is_named = callee.spelling == cursor.spelling and not callee.spelling.startswith(("operator", "~", "__builtin"))
    return callee if is_named and callee.referenced.kind.name in FUNCTIONS else None
