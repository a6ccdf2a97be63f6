"""What the first release (store format 1) left on a user's disk. `tests/upgrade/make_fixture.py` made it."""

import json
import shutil
import tarfile
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

ARCHIVE = Path(__file__).parents[1] / "upgrade" / "format-1.tar.gz"
# A repository's id is a hash of its path, so the folders must come back exactly where they were indexed.
ROOT = Path("/tmp/symhive-fixture")
PASSWORD = "made-up-Tr0ub4dor-3"  # in shop/prod.tfvars, which that release stored as it is
OLD_PASSWORD = "made-up-c0rrect-horse"  # in the version of that file before the last save


@contextmanager
def released_files():
    """Puts `home`, `team.backup`, `shop` and `billing` under `ROOT`. Yields what that release answered."""
    with FileLock(f"{ROOT}.lock", mode=0o666):
        shutil.rmtree(ROOT, ignore_errors=True)
        ROOT.mkdir(mode=0o700)
        try:
            with tarfile.open(ARCHIVE) as archive:
                archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.4 added it
                archive.extractall(ROOT)
            yield json.loads((ROOT / "answers.json").read_text())
        finally:
            shutil.rmtree(ROOT)
