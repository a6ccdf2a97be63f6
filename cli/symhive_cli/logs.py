"""One log record a line on stderr: JSON for programs, or words in a terminal. `extra` adds fields."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Any, Literal

from symhive.base.settings import FromEnvironment

_PACKAGES = ("symhive", "symhive_api", "symhive_workers", "symhive_gateway", "symhive_cli")
_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "color_message"}


class LogSettings(FromEnvironment, frozen=True):
    log_level: Literal["info", "warning", "error", "INFO", "WARNING", "ERROR"] = "warning"
    log_format: Literal["json", "text"] | None = None


def _extras(record: logging.LogRecord) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if name not in _BUILT_IN}


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **_extras(record),
        }
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return json.dumps(fields, default=str)


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        extras = (f"{name}={value!r}" for name, value in _extras(record).items())
        return " ".join([self.formatTime(record, "%H:%M:%S"), record.levelname, record.message, *extras])


class _NoRepeats(logging.Filter):
    """An outage makes every request warn in the same words. Once a minute is enough."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0.0
        self._seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING:
            return True
        if (minute := record.created // 60) != self._minute:
            self._minute, self._seen = minute, set()
        words = f"{record.getMessage()} {_extras(record)}"
        is_new = words not in self._seen
        self._seen.add(words)
        return is_new


def start_logging() -> None:
    """Libraries stay at `warning`, since below that they log URLs and payloads."""
    settings, handler = LogSettings.load(), logging.StreamHandler()
    as_text = settings.log_format == "text" if settings.log_format else sys.stderr.isatty()
    handler.setFormatter(_Text() if as_text else _Json())
    handler.addFilter(_NoRepeats())
    logging.raiseExceptions = False  # a log on a full disk would otherwise get a traceback for each record
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in _PACKAGES:
        logging.getLogger(package).setLevel(settings.log_level.upper())
