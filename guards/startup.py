"""Every start-up trick: CPython's C modules, used without their slow Python wrappers.

`json`, `signal` and `hashlib` import `re` or `enum`, which cost more than judging a call does.
"""

from __future__ import annotations

import _imp
import _json
import _signal  # type: ignore[import-not-found]
import marshal
import sys

from . import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SLOW_SECONDS = 0.03


class _DecoderSettings:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = _json.make_scanner(_DecoderSettings)  # type: ignore[arg-type]
json_string = _json.encode_basestring_ascii


def parse_json(text: str) -> Any:
    text = text.strip()
    try:
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except (StopIteration, SystemError):  # The scanner cannot word errors without `json`.
        pass
    raise ValueError("not valid JSON")


def digest(data: bytes) -> str:
    """For names and checksums, not for security."""
    return _imp.source_hash(0, data).hex()


def freeze(value: Any, key: bytes) -> bytes:
    body = marshal.dumps(value)
    return digest(key + body).encode() + body


def thaw(data: bytes, key: bytes) -> Any:
    """The value that was frozen under this key; None for another key or damaged data."""
    body = data[16:]
    return marshal.loads(body) if digest(key + body).encode() == data[:16] else None


def load(module: str) -> Any:
    """Import a module of this package by name, when a call first needs it."""
    name = f"{__package__}.{module}"
    __import__(name)
    return sys.modules[name]


class Deadline:
    """Interrupts whatever is running, a blocked read included, when the time is up.

    `when_slow` is for a precaution that is not worth its cost on a quick call.
    """

    def __init__(self, when_slow: Callable[[], None] | None = None) -> None:
        self.when_slow = when_slow

    def __enter__(self) -> None:
        self.previous = _signal.signal(_signal.SIGALRM, self.ring)
        first = _SLOW_SECONDS if self.when_slow else limits.SECONDS
        _signal.setitimer(_signal.ITIMER_REAL, first)

    def __exit__(self, *_: object) -> None:
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        _signal.signal(_signal.SIGALRM, self.previous)

    def ring(self, *_: object) -> None:
        precaution, self.when_slow = self.when_slow, None
        if precaution is None:
            raise limits.OutOfTime(f"no answer within {limits.SECONDS} seconds")
        _signal.setitimer(_signal.ITIMER_REAL, limits.SECONDS - _SLOW_SECONDS)
        precaution()
