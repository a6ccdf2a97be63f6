import asyncio
import time

import pytest

from symhive.base.settings import Settings
from symhive.store import reading_history, repos
from symhive.store.connection import connect, connect_async


def test_a_touch_counts_half_after_a_week(service, monkeypatch):
    project, now = service.index({"old.py": "", "new.py": ""}), time.time()
    monkeypatch.setenv("SYMHIVE_HOME", str(service.home))
    settings = Settings.load()
    redis = connect(settings)
    [repo] = [each for each in repos.every(redis) if each.name == project.repo]

    async def touch(path):
        async with connect_async(settings) as client:
            await reading_history.record(client, repo, "me", touched=[path], seen={}, quoted=(), tokens=0)

    asyncio.run(touch("old.py"))
    monkeypatch.setattr(time, "time", lambda: now + 7 * reading_history.DAY)
    asyncio.run(touch("new.py"))
    assert reading_history.frecency(redis, repo) == pytest.approx({"old.py": 0.5, "new.py": 1}, rel=0.01)
