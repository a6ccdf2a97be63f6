"""What must hold in every language, however a file is saved. These run the worker's steps in this process."""

import random
import re
import subprocess

import pytest

from symhive.base.errors import InvalidError
from symhive.base.text import blob_id_of, decode
from symhive.features.lookup import find_symbol
from symhive.features.rename.messages import Edit, Patch, Splice
from symhive.features.rename.rename import plan_rename
from symhive.model.registry import LANGUAGES, detect_language
from symhive_workers.editing.revision import revise
from symhive_workers.editing.syntax import problems_in
from tests.editing.samples import SAMPLES, SAVINGS
from tests.support.views import view_of

every_language = pytest.mark.parametrize("path", SAMPLES)


def savings(path):
    return {name: save(SAMPLES[path]) for name, save in SAVINGS.items()}


def edited(path, source, name, operation, content=""):
    return revise("sample", path, source, [Edit(f"{path}::{name}", operation, content)]).after


def renamed(path, source, old, new):
    return revise("sample", path, source, plan_rename(view_of({path: source}), old, new).patches[path]).after


def total_in(path, source):
    return find_symbol(view_of({path: source}), "total")


def test_every_code_language_has_a_sample_that_parses():
    languages = {path: detect_language(path, data) for path, data in SAMPLES.items()}
    assert set(languages.values()) == {name for name, each in LANGUAGES.items() if each.is_code}
    assert [path for path, language in languages.items() if problems_in(path, SAMPLES[path], language)] == []


@every_language
def test_replacing_any_symbol_with_its_own_source_changes_no_byte(path):
    for source in savings(path).values():
        for symbol in view_of({path: source}).symbols():
            name = symbol.id.partition("::")[2]
            assert edited(path, source, name, "replace", decode(symbol.source)) == source


@every_language
def test_a_changed_copy_of_a_symbol_changes_only_those_bytes_or_is_refused(path):
    for saving, source in savings(path).items():
        symbol = total_in(path, source)
        at = symbol.definition.name_start - symbol.definition.start
        body = decode(symbol.source[:at] + b"sub" + symbol.source[at:]).replace("\r\n", "\n") + "\n"
        if "\ufffd" in body:
            with pytest.raises(InvalidError, match=r"U\+FFFD"):
                edited(path, source, "total", "replace", body)
        elif saving != "mixed line ends" or b"\r" not in symbol.source:
            at = symbol.definition.name_start
            assert edited(path, source, "total", "replace", body) == source[:at] + b"sub" + source[at:], saving


@every_language
@pytest.mark.parametrize("margin", ["", " " * 12])
def test_new_code_takes_the_indentation_but_its_strings_do_not(path, margin):
    source = SAMPLES[path]
    symbol = total_in(path, source)
    indent = re.search(rb" *\Z", source[: symbol.definition.start])[0].decode()
    lines = (indent + decode(symbol.source)).split("\n")
    is_literal = re.compile(r'kept|^ *(?:total|TEXT;?|""")$|^#(?:if|end)').search
    body = "\n".join(line if is_literal(line) else margin + line.removeprefix(indent) for line in lines)
    assert edited(path, source, "total", "replace", body + "\n") == source


@every_language
def test_docs_and_decorators_are_neither_lost_nor_doubled(path):
    source = SAMPLES[path]
    found = total_in(path, source).definition
    assert b"Adds up" in source[found.doc_start : found.doc_end]
    doc, head = source[found.doc_start : found.start], source[found.head_start : found.end]
    for body in (head, doc + head, source[found.doc_start : found.end]):
        assert edited(path, source, "total", "replace", decode(body) + "\n") == source


@every_language
@pytest.mark.parametrize("operation", ["insert_before", "insert_after"])
def test_inserting_a_symbol_and_deleting_it_restores_the_file(path, operation):
    found = total_in(path, SAMPLES[path]).definition
    content = decode(SAMPLES[path][found.doc_start : found.end]).replace("total", "extra")
    for saving, source in savings(path).items():
        for anchor in ("total", "checkout"):
            longer = edited(path, source, anchor, operation, content)
            assert saving != "crlf and bom" or longer.count(b"\n") == longer.count(b"\r\n")
            assert edited(path, longer, "extra", "delete") == source, (saving, anchor)


@every_language
def test_a_rename_changes_the_definition_and_the_call_and_the_way_back_restores_the_file(path):
    for saving, source in savings(path).items():
        there = renamed(path, source, "total", "summed")
        assert (there.count(b"summed"), there.count(b"total")) == (2, 1), saving
        assert renamed(path, there, "summed", "total") == source, saving


@every_language
def test_a_new_syntax_error_is_refused(path):
    with pytest.raises(InvalidError, match=rf"syntax error at {path}:\d+:\d+"):
        revise(
            "sample",
            path,
            SAMPLES[path],
            [Edit("total", "edit_within", find="total", replace="(total", replace_all=True)],
        )


def test_git_applies_the_diff_of_any_edit(tmp_path):
    chance, diffs, expected = random.Random(1), [], {}
    for number in range(200):
        path, lines = f"{number}.txt", chance.choices(["a\n", "a\n", "b\r\n", "@\n"], k=chance.randint(1, 20))
        before = "".join(lines).encode()
        start = chance.randint(0, len(before))
        splice = Splice(start, min(start + chance.choice([0, 1, 2, 9]), len(before)), chance.choice(["", "a\n", "c"]))
        revision = revise("sample", path, before, Patch(blob_id_of(before), [splice]))
        (tmp_path / path).write_bytes(before)
        diffs.append(revision.diff)
        expected[path] = revision.after
    subprocess.run(["git", "apply"], input="".join(diffs).encode(), cwd=tmp_path, check=True, capture_output=True)
    assert {path: (tmp_path / path).read_bytes() for path in expected} == expected
