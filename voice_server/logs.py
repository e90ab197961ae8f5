"""Logging that holds no learner's words and no keys."""

import json
import logging
import re
import sys
import threading
import traceback
from datetime import UTC, datetime


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {
            "time": time,
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
        }
        if record.exc_info and record.exc_info[1]:
            fields["trace"] = _trace(record.exc_info[1])
        return json.dumps(fields) if self._as_json else " ".join(fields.values())


def _message(record: logging.LogRecord) -> str:
    """A library's line is cut before any value that it prints: that may be a learner's words."""
    if record.name.startswith("voice_server"):
        return record.getMessage()
    return re.split(r"[\n(<{'\"]", str(record.msg), maxsplit=1)[0].strip()


def _trace(error: BaseException) -> str:
    """Types and places only: an exception's own message may quote its input."""
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    places = "".join(traceback.format_tb(error.__traceback__))
    return "".join(_trace(e) for e in inner if e) + f"\n{places}{type(error).__name__}"


def start_logging(*, as_json: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=as_json))
    # Libraries stay at WARNING: below it, some print addresses, frames and keys.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("voice_server").setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)


def _log_crash(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("An error was not handled", exc_info=error)
