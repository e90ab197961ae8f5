"""Hashes passwords and PINs with Argon2id, off the event loop and few at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from voice_server.errors import Refusal

_T = TypeVar("_T")
_ARGON2 = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_AT_ONCE = 1  # The other cores belong to live calls.
_MOST_WAITING = 200  # Several classes may sign in at the same bell.


class Hasher:
    def __init__(self) -> None:
        self._free = asyncio.Semaphore(_AT_ONCE)
        self._waiting = 0

    def check_room(self) -> None:
        if self._waiting >= _MOST_WAITING:
            message = "Many people are signing in just now. Try again in a moment."
            raise Refusal(503, "busy", message, retry_after=5)

    async def hash(self, secret: str) -> str:
        return await self._run(lambda: _ARGON2.hash(secret))

    async def matches(self, stored: str | None, secret: str) -> bool:
        """Takes as long when there is no such account, so that the time gives nothing away."""
        if stored is None:
            await self.hash(secret)
            return False
        try:
            return await self._run(lambda: _ARGON2.verify(stored, secret))
        except VerifyMismatchError:
            return False

    async def _run(self, work: Callable[[], _T]) -> _T:
        self._waiting += 1
        try:
            async with self._free:
                return await asyncio.to_thread(work)
        finally:
            self._waiting -= 1
