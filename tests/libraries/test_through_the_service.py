import secrets
import shutil

import pytest

from tests.support.packages import installed_in_venv
from tests.support.service import Refused, write_files

TOKEN = "ghp_" + "a1B2" * 9


def test_a_library_is_read_at_its_current_version_and_stays_out_of_the_project(service):
    def library(version):
        source = f'def seal(data):\n    token = "{TOKEN}"\n    return "sealed by {version}"\n'
        return installed_in_venv("Sealer", version, {"sealer.py": source})

    project = service.index({"app.py": "import sealer\nsealer.seal(1)\n"} | library("1.0"))
    listed = project.call("get_file_tree")
    text = project.text("get_symbol", symbol_id="sealer.seal")
    assert "(Sealer 1.0)" in text
    assert "sealed by 1.0" in text
    assert TOKEN not in text
    with pytest.raises(Refused, match=r"is a library's.* get_callers"):
        project.call("get_impact", symbol_id="sealer.seal")

    shutil.rmtree(project.root / ".venv")
    write_files(project.root, library("2.0"))
    row = project.call("get_symbol", symbol_id="sealer.seal")["symbol"]
    assert (row["version"], "sealed by 2.0" in row["source"]) == ("2.0", True)
    assert project.call("get_symbol", symbol_id=row["id"])["symbol"] == row

    assert project.call("search_text", query="sealed by")["total"] == 0
    assert project.call("search_symbols", query="seal")["total"] == 0
    assert project.call("get_file_tree") == listed
    assert project.call("context_inventory")["total"] == 0


def test_callers_of_a_library_across_repositories(service):
    prefix = f"libs{secrets.token_hex(3)}"
    app = {"app.py": "from sealer import seal\nseal(1)\n"}
    service.index(app | installed_in_venv("Sealer", "1.0", {"sealer.py": "def seal(data): ...\n"}), f"{prefix}-a")
    service.index(app | {"requirements.txt": "sealer==0.9\n"}, f"{prefix}-b")
    service.index({"app.py": "def close(box):\n    box.seal()\n"}, f"{prefix}-c")
    answer = service.call("get_callers", repo=f"{prefix}-*", symbol_id="sealer.seal")
    assert [(row["repo"], row["line"]) for row in answer["callers"]] == [(f"{prefix}-a", 2), (f"{prefix}-b", 2)]
    assert "Sealer 1.0" in answer["notes"][0]
    assert "names sealer 0.9" in answer["notes"][1]
