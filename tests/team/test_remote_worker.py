"""A parse worker as another host runs it: with its own network, and none of the folders."""

import shlex
import shutil
import subprocess

import pytest

from tests.support.processes import children, novel_code, paused, redis_of
from tests.support.service import SYMHIVE, wait_until

APART = ["unshare", "--map-root-user", "--net", "--mount", "--uts"]


@pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*APART, "true"], capture_output=True).returncode != 0,
    reason="namespaces cannot be made here",
)
def test_it_parses_with_nothing_but_redis(team, tmp_path):
    folder = team.new_folder(novel_code(30))
    address = redis_of(team).connection_pool.connection_kwargs["path"]
    script = f"""
        set -e
        hostname elsewhere
        mount -t tmpfs none {shlex.quote(str(folder.parent))}
        test ! -e {shlex.quote(str(folder))}
        exec {shlex.quote(SYMHIVE)} worker --queue parse --workers 1
    """
    environment = {
        "PATH": team.environment["PATH"],
        "SYMHIVE_HOME": str(tmp_path),
        "SYMHIVE_REDIS_URL": f"unix://{address}",
    }
    with subprocess.Popen([*APART, "sh", "-c", script], env=environment) as worker:
        try:
            wait_until(lambda: "elsewhere" in str(team.json("GET", "/v1/workers")))
            with paused(children(team, "parse")):
                assert team.index(folder).indexed["symbols"] == 30 * 40
        finally:
            worker.terminate()
    assert not list(tmp_path.iterdir())
