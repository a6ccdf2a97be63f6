import asyncio

import pytest

from symhive.base.errors import UnavailableError
from symhive.runtime.patience import Patience

BRIEF = 0.01


async def timing_out():
    await asyncio.sleep(2 * BRIEF)
    raise UnavailableError("timed out")


def test_a_silent_service_gets_one_request_at_a_time_until_it_answers():
    async def story():
        patience, back, sent = Patience("Cortex", BRIEF), asyncio.Event(), []

        async def request():
            sent.append(asyncio.current_task())
            await back.wait()
            await asyncio.sleep(2 * BRIEF)  # a healthy service may be slower than the brief wait
            return "reply"

        with pytest.raises(UnavailableError, match="timed out"):
            await patience.ask(timing_out)
        for _ in range(3):
            with pytest.raises(UnavailableError, match="did not wait"):
                await patience.ask(request)
        [trial] = sent
        back.set()
        await trial
        assert await patience.ask(request) == "reply"

    asyncio.run(story())
