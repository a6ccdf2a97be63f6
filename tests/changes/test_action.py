import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.git import commit

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_action_and_its_example_pass_actionlint(tmp_path):
    """actionlint reads steps only in a workflow, so the Action's are also put in one."""
    written = (ROOT / "action.yml").read_text()
    action = yaml.safe_load(written)
    example = re.search(r"```yaml\n(on: .*?)```", (ROOT / "docs/review.md").read_text(), re.DOTALL)[1]
    inline = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"review": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}},
    }
    workflows = {"example": example.replace("OWNER/symhive@main", "./"), "inline": yaml.safe_dump(inline)}
    commit(tmp_path, {"action.yml": written} | {f".github/workflows/{name}.yml": workflows[name] for name in workflows})
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
