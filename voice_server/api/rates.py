"""A limit on how often one caller may ask."""

from math import ceil
from time import monotonic

from cachetools import TTLCache

from voice_server.errors import Refusal

_MOST_CALLERS = 100_000


class Rates:
    def __init__(self, *, per_second: float, burst: int) -> None:
        self._step_s = 1 / per_second
        self._burst_s = burst / per_second
        self._paid_until: TTLCache[str, float] = TTLCache(_MOST_CALLERS, self._burst_s)

    def charge(self, caller: str) -> None:
        now = monotonic()
        paid_until = max(self._paid_until.get(caller, now), now) + self._step_s
        if (early_s := paid_until - now - self._burst_s) > 0:
            message = f"Too many requests. Try again in {ceil(early_s)} s."
            raise Refusal(429, "rate_limited", message, retry_after=ceil(early_s))
        self._paid_until[caller] = paid_until
