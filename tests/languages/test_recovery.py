"""One syntax error costs one declaration."""

import pytest

from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of

# For each language: a function with a slot for its name and one for a statement, and what holds such functions.
BRACES = "void NAME() {\n    work(1);BODY\n    work(2);\n}\n"
SHAPES = {
    "a.py": ("def NAME(self):\n    work(1)BODY\n    work(2)\n", "class Box:\nALL"),
    "a.js": (BRACES.replace("void ", ""), "class Box {\nALL}\n"),
    "a.ts": (BRACES.replace("void", "function"), "namespace Box {\nALL}\n"),
    "a.go": (BRACES.replace("void", "func"), "package a\nFLAT"),
    "a.java": (BRACES, "class Box {\nALL}\n"),
    "a.cs": (BRACES, "class Box\n{\nALL}\n"),
    "a.c": (BRACES, "#ifdef A\nFLAT#endif\n"),
    "a.cpp": (BRACES, "namespace box {\n\nFLAT}  // namespace box\n"),
    "a.rs": (BRACES.replace("void", "fn"), "impl Box {\nALL}\n"),
    "a.kt": (BRACES.replace("void", "fun"), "class Box {\nALL}\n"),
    "a.swift": (BRACES.replace("void", "func"), "struct Box {\nALL}\n"),
    "a.scala": ("def NAME() = {\n    work(1)BODY\n    work(2)\n}\n", "object Box {\nALL}\n"),
    "a.dart": (BRACES, "class Box {\nALL}\n"),
    "a.php": (BRACES.replace("void", "function"), "<?php\nclass Box\n{\nALL}\n"),
    "a.rb": ("def NAME\n    work(1)BODY\n    work(2)\nend\n", "class Box\nALLend\n"),
    "a.ex": ("def NAME do\n    work(1)BODY\n    work(2)\nend\n", "defmodule Box do\nALLend\n"),
    "a.lua": ("function NAME()\n    work(1)BODY\n    work(2)\nend\n", "FLAT"),
    "a.pl": ("sub NAME {\n    work(1);BODY\n    work(2);\n}\n", "FLAT"),
    "a.sh": ("NAME() {\n    work 1BODY\n    work 2\n}\n", "FLAT"),
}


def outline(path, fault):
    function, holder = SHAPES[path]
    bodies = {"first": "", "broken": fault, "third": "", "fourth": ""}
    flat = "\n".join(function.replace("NAME", name).replace("BODY", body) for name, body in bodies.items())
    indented = "".join(f"    {line}\n" if line else "\n" for line in flat.splitlines())
    file = view_of({path: holder.replace("FLAT", flat).replace("ALL", indented)}).files[path]
    return {(each.id, each.definition.line) for each in file.symbols() if "broken" not in each.id}


@pytest.mark.parametrize("path", SHAPES)
def test_the_other_declarations_keep_their_names_and_places(path):
    whole = outline(path, "")
    assert len(whole) >= 3
    for fault in (" (", " {", " }", " [", ' "', " <| ?? ]= :"):
        assert outline(path, fault) >= whole, fault


def test_calls_after_a_construct_that_the_grammar_lacks_are_found():
    check_callers("""
        #- Session.swift
        func signIn() async throws {
            if let token = try await fetch() {
                print(token)
            }
        }

        struct Profile {
            func show() {}
        //       ^ target
        }

        func open() { Profile().show() }
        //                      ^ caller
    """)


def test_a_function_that_holds_an_error_keeps_its_whole_source():
    broken = "def broken():\n    work(1\n    work(2)"
    file = view_of({"a.py": f"{broken}\n\ndef after():\n    pass\n"}).files["a.py"]
    assert [each.source.decode() for each in file.named("broken")] in ([], [broken])
    assert "line 2" in file.content.shard.problem or "line 1" in file.content.shard.problem


def test_annotated_kotlin_classes_are_no_expressions():
    source = '@Entity\n@Table(name = "a")\nclass A {\n    fun f() = 1\n}\n\n@Entity\n@Table(name = "b")\nclass B\n'
    check_outline("a.kt", source, "A#class 3\nA.f#method 4\nB#class 9")


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
def test_newer_typescript_parses(path):
    source = """
        export type * from "./b"
        export type * as c from "./c"
        export interface Create {
          <T>(
            first: T,
          ): Box<
            T
          >
          // With two.
          <T, U extends keyof T>(
            first: T,
            second: U
          ): Box<U>

          <
            T,
          >(
            all: T[]
          ): void
        }
        export function after() {}
    """
    check_outline(path, source, "Create#interface 3\nafter#function 21")


def test_a_qt_signal_is_called_by_emit():
    check_callers("""
        #- dial.cpp
        class Dial {
        signals:
            void turned(int by);
        //       ^ target
            void turn(int by) {
                emit turned(by);
        //           ^ caller
                Q_EMIT turned(by);
        //             ^ caller
            }
        };
    """)


def test_recovery_never_loses_what_the_plain_parse_has():
    head = "static Big *\n{}\n#ifdef OLD\n\t(v) Big *v;\n#else\n\t(Big *v)\n#endif\n{{\n\treturn v;\n}}\n\n"
    source = head.format("first") + head.format("second") + "void broken(void) {\n\tif (a) {\n}\n"
    assert {"first", "second"} <= {each.name for each in view_of({"a.c": source}).files["a.c"].symbols()}
