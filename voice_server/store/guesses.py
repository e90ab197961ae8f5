"""Slows down the guessing of one account's secret, whichever node is asked, and from wherever."""

import hmac
from collections.abc import Iterable
from math import ceil

from sqlalchemy import delete, update

from voice_server import clock
from voice_server.errors import Refusal
from voice_server.store.database import Database, upsert
from voice_server.store.tables import guesses

FREE_TRIES = 5
_FIRST_WAIT_S = 30
_MOST_DOUBLINGS = 7  # A little over an hour.
_REMEMBERED_S = 86_400


class Guesses:
    def __init__(self, database: Database, secret: bytes) -> None:
        self._database = database
        self._secret = secret

    async def count(self, account: str) -> None:
        """Before the secret is checked, so that guesses sent all at once are counted too."""
        key, now = self._key(account), clock.now()
        async with self._database.write() as connection:
            first = upsert(connection, guesses).values(
                account=key, tries=0, next_at=now, expires_at=now
            )
            locking = first.on_conflict_do_update(index_elements=["account"], set_={"account": key})
            so_far = (await connection.execute(locking.returning(guesses))).one()
            if so_far.tries >= FREE_TRIES and so_far.next_at > now:
                raise _wait(ceil((so_far.next_at - now).total_seconds()))
            doublings = min(max(0, so_far.tries + 1 - FREE_TRIES), _MOST_DOUBLINGS)
            await connection.execute(
                update(guesses)
                .where(guesses.c.account == key)
                .values(
                    tries=so_far.tries + 1,
                    next_at=clock.after(_FIRST_WAIT_S * 2**doublings),
                    expires_at=clock.after(_REMEMBERED_S),
                )
            )

    async def clear(self, accounts: Iterable[str]) -> None:
        keys = [self._key(account) for account in accounts]
        async with self._database.write() as connection:
            await connection.execute(delete(guesses).where(guesses.c.account.in_(keys)))

    def _key(self, account: str) -> str:
        """What was typed as a name may be a name, or a password in the wrong box."""
        return hmac.digest(self._secret, account.encode(), "sha256").hex()


def _wait(seconds: int) -> Refusal:
    wait = f"{ceil(seconds / 60)} minutes" if seconds > 60 else "a minute"
    message = f"Too many wrong tries. Wait {wait}, then try again."
    return Refusal(429, "too_many_tries", message, retry_after=seconds)
