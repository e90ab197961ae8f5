"""What all nodes together have spent on paid engines today, by the UTC calendar."""

from datetime import timedelta

from sqlalchemy import select

from voice_server import clock
from voice_server.errors import Refusal
from voice_server.store.database import Database, upsert
from voice_server.store.tables import spending


class Budget:
    def __init__(self, database: Database, dollars_a_day: float) -> None:
        self._database = database
        self._limit = dollars_a_day
        self._stored: dict[str, float] = {}  # Today's total, under its date.
        self._unsaved = 0.0

    def spend(self, dollars: float) -> None:
        self._unsaved += dollars

    def check(self) -> None:
        """Refuses new work. Calls that have begun go on, and are reviewed."""
        now = clock.now()
        if self._stored.get(now.date().isoformat(), 0) + self._unsaved > self._limit:
            midnight = (now + timedelta(days=1)).replace(hour=0, minute=0, second=0)
            message = "Today's budget for paid engines is spent (TUTOR_DAILY_BUDGET)."
            wait_s = int((midnight - now).total_seconds())
            raise Refusal(429, "budget_spent", message, retry_after=wait_s)

    async def sync(self) -> None:
        day = clock.now().date().isoformat()
        if dollars := self._unsaved:
            async with self._database.write() as connection:
                await connection.execute(
                    upsert(connection, spending)
                    .values(day=day, dollars=dollars)
                    .on_conflict_do_update(
                        index_elements=["day"], set_={"dollars": spending.c.dollars + dollars}
                    )
                )
            self._stored = {day: self._stored.get(day, 0) + dollars}
            self._unsaved -= dollars
        async with self._database.read() as connection:
            today = select(spending.c.dollars).where(spending.c.day == day)
            self._stored = {day: await connection.scalar(today) or 0}
