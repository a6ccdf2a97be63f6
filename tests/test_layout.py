"""The rules of the layout that import-linter cannot state."""

import subprocess
import sys
from pathlib import Path

import symhive
from symhive.model.registry import extractor_files

CORE = Path(symhive.__file__).parent


def test_the_extractor_version_covers_what_extraction_loads_and_no_higher_layer():
    script = (
        "import sys, symhive.extract.shards\n"
        "for name, module in sys.modules.items():\n"
        "    if name.startswith('symhive.') and not module.__file__.endswith('__init__.py'): print(module.__file__)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    loaded, covered = set(map(Path, printed.splitlines())), set(extractor_files())
    assert CORE / "languages/python/syntax.py" in loaded
    assert loaded == {path for path in covered if path.suffix == ".py" and path.name != "__init__.py"}
    assert {path.relative_to(CORE).parts[0] for path in covered} == {"base", "model", "extract", "languages"}
    assert not [path for path in covered if path.name in ("rules.py", "editing.py")]
