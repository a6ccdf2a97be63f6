import json

import pytest

from symhive.base.privacy import SkippedError, storable
from symhive.snapshot.unread import may_hide_code
from tests.support.service import Refused
from tests.support.views import view_of

OUTPUTS = [{"output_type": "execute_result", "data": {"text/plain": ["patient_4711"], "source": ["not_a_cell()"]}}]


def notebook(*cells, language="python", indent=1):
    listed = [{"cell_type": kind, "outputs": OUTPUTS, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def indexed(text):
    return view_of({"a.ipynb": storable("a.ipynb", text.encode())}).files["a.ipynb"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_cell_keeps_its_lines_and_loses_its_outputs(saved):
    text = notebook(("markdown", "def prose(): é\n![a](data:image/png;base64,QUJD)"), ("code", "\ndef plot(): ..."))
    file = indexed(saved(text))
    [plot] = file.symbols()
    assert "def plot" in text.split("\n")[plot.definition.line - 1]
    assert [word for word in (b"patient", b"not_a_cell", b"QUJD") if word in file.content.source] == []
    assert storable("a.ipynb", file.content.source) == file.content.source


def test_a_notebook_on_one_line_says_that_its_lines_differ():
    file = indexed(notebook(("code", "a = 1\nb = 2"), indent=None))
    assert [each.name for each in file.symbols()] == ["a", "b"]
    assert b"Line numbers are not the file's" in file.content.source


def test_magics_are_no_syntax_errors():
    file = indexed(
        notebook(
            ("code", "%matplotlib inline\nif True:\n    !pip install \\\n  é\nfiles = !ls\nplot?\n%time fit = 1"),
            ("code", "%%bash\nfor x in *; do echo; done\nHOME=1"),
            ("code", "%%time\nlast = (1\n  % 2)"),
        )
    )
    assert ([each.name for each in file.symbols()], file.content.shard.problem) == (["files", "fit", "last"], "")


def test_another_kernel_is_plain_text():
    assert indexed(notebook(("code", "a <- 1"), language="R")).content.language == ""


@pytest.mark.parametrize("text", ["<<<<<<< HEAD\n{}", "[]", '{"cells": [1]}', '{"worksheets": []}'])
def test_a_broken_notebook_is_skipped_with_a_warning(text):
    with pytest.raises(SkippedError, match="not a valid notebook") as skipped:
        storable("a.ipynb", text.encode())
    assert may_hide_code("a.ipynb", str(skipped.value))


def test_cells_call_the_project_and_are_never_edited(service):
    text = notebook(("code", "from prep import clean\ndef plot(rows):\n    return clean(rows)"))
    project = service.index({"prep.py": "def clean(rows): ...\n", "explore.ipynb": text})
    [call] = project.call("get_callers", symbol_id="clean")["callers"]
    assert (call["path"], call["confidence"]) == ("explore.ipynb", "high")
    assert "explore.ipynb" not in project.text("search_text", query="patient_4711")
    with pytest.raises(Refused, match="notebook editor"):
        project.text("batch_rename", symbol_id="plot", new_name="draw", dry_run=False)
    with pytest.raises(Refused, match="notebook editor"):
        project.text("delete_symbol", symbol_id="plot", dry_run=False)
    assert "explore.ipynb" in project.text("batch_rename", symbol_id="clean", new_name="tidy", dry_run=False)
    assert (project.root / "explore.ipynb").read_text() == text
