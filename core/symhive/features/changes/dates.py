"""Dates as people type them. Git is not asked, because it reads any nonsense as the present."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime

from symhive.base.errors import InvalidError

DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY}
_SECONDS |= {"month": int(30.44 * DAY), "year": int(365.25 * DAY)}
_AGO = re.compile(rf"(\d{{1,9}}|an?|last)[ .]?({'|'.join(_SECONDS)})s?(?:[ .]ago)?")


def time_of(typed: str) -> int | None:
    """Seconds since 1970, or `None` if `typed` is no date. A date without a zone is in UTC."""
    typed = typed.strip()
    if ago := _AGO.fullmatch({"yesterday": "1 day", "today": "0 days"}.get(typed.lower(), typed.lower())):
        moment = int(time.time()) - (int(ago[1]) if ago[1].isdigit() else 1) * _SECONDS[ago[2]]
        return max(moment - moment % DAY if typed.lower() == "today" else moment, 0)
    if re.fullmatch(r"[0-9]{10}", typed):
        return int(typed)
    with suppress(ValueError):
        if re.match(r"\d{4}-", typed):
            written = datetime.fromisoformat(typed)
            return max(int(written.replace(tzinfo=written.tzinfo or UTC).timestamp()), 0)
    return None


def since_of(typed: str) -> int:
    """The time that a `since` argument means, or 0 if it is empty."""
    moment = time_of(typed) if typed.strip() else 0
    if moment is None:
        raise InvalidError(f"{typed[:100]!r} is not a date. Write it as 2026-03-01 or as 3 months ago.")
    return moment


def date_of(moment: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
