"""Keeps each live call's briefing. Losing an entry costs a reload, never data."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Protocol

from cachetools import TTLCache
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from voice_server.errors import SetupError

log = logging.getLogger(__name__)

TTL_S = 3600
_LOCAL_LEARNERS = 2000
_REDIS_POOL = 5
_REDIS_WAIT_S = 0.5
_REDIS_REST_S = 5  # After a failure, so that an outage does not slow every connect.
_UNTRUSTED = (
    "its certificate is not trusted: end REDIS_URL in ?ssl_ca_certs=FILE, or in ?ssl_cert_reqs=none"
)


class Cache(Protocol):
    async def get(self, learner_id: str, session_id: str) -> str | None: ...

    async def put(self, learner_id: str, session_id: str, value: str) -> None: ...

    async def drop(self, learner_id: str) -> None:
        """Forgets all of a learner's entries."""

    async def aclose(self) -> None: ...


class LocalCache:
    def __init__(self) -> None:
        self._learners: TTLCache[str, dict[str, str]] = TTLCache(_LOCAL_LEARNERS, TTL_S)

    async def get(self, learner_id: str, session_id: str) -> str | None:
        return self._learners.get(learner_id, {}).get(session_id)

    async def put(self, learner_id: str, session_id: str, value: str) -> None:
        self._learners.setdefault(learner_id, {})[session_id] = value

    async def drop(self, learner_id: str) -> None:
        self._learners.pop(learner_id, None)

    async def aclose(self) -> None:
        self._learners.clear()


class RedisCache:
    """One hash for each learner, so that one command erases them."""

    def __init__(self, url: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(
                url,
                max_connections=_REDIS_POOL,
                timeout=_REDIS_WAIT_S,
                socket_timeout=_REDIS_WAIT_S,
                socket_connect_timeout=_REDIS_WAIT_S,
                decode_responses=True,
            )
            pool.make_connection()  # type: ignore[no-untyped-call]  # Checks the URL's options.
        except (ValueError, TypeError, RedisError):
            raise SetupError("REDIS_URL must look like redis://host:6379 or rediss://…") from None
        self.redis = Redis.from_pool(pool)
        self._rest_until = 0.0
        self._undropped: set[str] = set()

    async def get(self, learner_id: str, session_id: str) -> str | None:
        if monotonic() >= self._rest_until:
            with self._tolerating_outage():
                found = await self.redis.hget(_key(learner_id), session_id)
                return None if found is None else str(found)
        return None

    async def put(self, learner_id: str, session_id: str, value: str) -> None:
        if monotonic() >= self._rest_until:
            with self._tolerating_outage():
                await self._drop_owed()
                await self.redis.eval(_PUT, 1, _key(learner_id), session_id, value, TTL_S)

    async def drop(self, learner_id: str) -> None:
        if len(self._undropped) < _LOCAL_LEARNERS:  # Past that, the TTL does it.
            self._undropped.add(_key(learner_id))
        if monotonic() >= self._rest_until:
            with self._tolerating_outage():
                await self._drop_owed()

    async def aclose(self) -> None:
        await self.redis.aclose()

    async def _drop_owed(self) -> None:
        if owed := list(self._undropped):
            await self.redis.delete(*owed)
            self._undropped.difference_update(owed)

    @contextmanager
    def _tolerating_outage(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OSError) as error:
            self._rest_until = monotonic() + _REDIS_REST_S
            cause = _UNTRUSTED if "CERTIFICATE_VERIFY" in str(error) else type(error).__name__
            log.warning("Redis failed (%s); going on without the cache", cause)


# A script and not a pipeline: a pipeline that is cancelled can lose its connection for good.
_PUT = "redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]); redis.call('EXPIRE', KEYS[1], ARGV[3])"


def _key(learner_id: str) -> str:
    return f"voice-tutor:briefings:{learner_id}"


def open_cache(redis_url: str | None) -> Cache:
    return RedisCache(redis_url) if redis_url else LocalCache()
