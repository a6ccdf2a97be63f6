import os
import time

import pytest

from symhive.base.forking import side_by_side

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


def test_both_jobs_run_and_one_in_another_process(tmp_path):
    def job(name):
        return lambda: (tmp_path / name).write_text(str(os.getpid()))

    side_by_side(job("forked"), job("own"))
    assert int((tmp_path / "forked").read_text()) != int((tmp_path / "own").read_text()) == os.getpid()


def test_an_error_of_either_is_raised(tmp_path):
    def fail():
        (tmp_path / "missing").read_text()

    with pytest.raises(FileNotFoundError):
        side_by_side(fail, lambda: None)
    with pytest.raises(FileNotFoundError):
        side_by_side(lambda: time.sleep(600), fail)
