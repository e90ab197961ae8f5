"""Gets a disclosure to someone who can act on it."""

import asyncio
import hmac
import logging
from contextlib import suppress

import aiohttp
from pydantic import TypeAdapter

from voice_server import clock
from voice_server.errors import StoreUnavailable
from voice_server.store.alerts import Alert, Alerts

log = logging.getLogger(__name__)

_POLL_S = 0.5
_ANSWER_S = 10
_LEASE_S = 60
_MOST_DOUBLINGS = 11  # From a second to about half an hour.
_AS_JSON = TypeAdapter(Alert)


class Webhook:
    """Posts each alert until it is accepted. Every node runs one, and they share the work."""

    def __init__(self, alerts: Alerts, url: str, secret: str) -> None:
        self._alerts = alerts
        self._url = url
        self._secret = secret.encode()

    async def run(self) -> None:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_ANSWER_S)) as http:
            while True:
                with suppress(StoreUnavailable):
                    while claimed := await self._alerts.claim_unsent(_LEASE_S):
                        await self._deliver(http, *claimed)
                await asyncio.sleep(_POLL_S)

    async def _deliver(self, http: aiohttp.ClientSession, alert: Alert, attempt: int) -> None:
        again_at = None
        if failure := await self._post(http, _AS_JSON.dump_json(alert)):
            log.warning("Alert %s, try %d: the webhook failed (%s)", alert.id, attempt, failure)
            again_at = clock.after(2 ** min(attempt - 1, _MOST_DOUBLINGS))
        await self._alerts.send_at(alert.id, again_at)

    async def _post(self, http: aiohttp.ClientSession, body: bytes) -> str | None:
        """Returns what went wrong. A redirect is not followed: the body holds a child's words."""
        sent_at = str(int(clock.now().timestamp()))
        signed = hmac.digest(self._secret, f"{sent_at}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "X-Tutor-Timestamp": sent_at,
            "X-Tutor-Signature": signed.hex(),
        }
        try:
            async with http.post(
                self._url, data=body, headers=headers, allow_redirects=False
            ) as answer:
                return None if 200 <= answer.status < 300 else f"status {answer.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            return type(error).__name__
