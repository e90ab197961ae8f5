"""Everything that is stored, opened together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from voice_server.settings import Settings
from voice_server.store.alerts import Alerts
from voice_server.store.budget import Budget
from voice_server.store.cache import Cache, open_cache
from voice_server.store.classes import Classes
from voice_server.store.database import Database
from voice_server.store.guesses import Guesses
from voice_server.store.guests import Guests
from voice_server.store.install import shared_secret
from voice_server.store.journal import Journal
from voice_server.store.learners import Learners
from voice_server.store.migrations import migrate
from voice_server.store.profiles import Profiles
from voice_server.store.pupils import Pupils
from voice_server.store.reads import Reads
from voice_server.store.results import Results
from voice_server.store.reviews import Reviews
from voice_server.store.sessions import Sessions
from voice_server.store.teachers import Teachers
from voice_server.store.tokens import Tokens


@dataclass(frozen=True)
class Stores:
    database: Database
    cache: Cache
    tokens: Tokens
    learners: Learners
    profiles: Profiles
    sessions: Sessions
    journal: Journal
    reviews: Reviews
    budget: Budget
    teachers: Teachers
    classes: Classes
    pupils: Pupils
    guests: Guests
    guesses: Guesses
    alerts: Alerts
    reads: Reads
    results: Results
    review_due: asyncio.Event  # Spares a worker in this process the wait for its next poll.


@asynccontextmanager
async def open_stores(settings: Settings) -> AsyncIterator[Stores]:
    redis_url = settings.redis_url.get_secret_value() if settings.redis_url else None
    async with (
        aclosing(open_cache(redis_url)) as cache,
        aclosing(Database.from_settings(settings)) as database,
    ):
        await migrate(database)
        profiles = Profiles(database, cache, (await shared_secret(database, "forgetting")).encode())
        review_due = asyncio.Event()
        sessions = Sessions(
            database, calls_per_learner=settings.calls_per_learner, idle_s=settings.idle_seconds
        )
        yield Stores(
            database=database,
            cache=cache,
            tokens=Tokens(database),
            learners=Learners(database, cache),
            profiles=profiles,
            sessions=sessions,
            journal=Journal(
                database, sessions, grace_s=settings.resume_seconds, on_ended=review_due.set
            ),
            reviews=Reviews(database, profiles),
            budget=Budget(database, settings.daily_budget),
            teachers=Teachers(database),
            classes=Classes(database, cache),
            pupils=Pupils(database),
            guests=Guests(database, cache, most=settings.max_guests),
            guesses=Guesses(database, (await shared_secret(database, "guesses")).encode()),
            alerts=Alerts(database),
            reads=Reads(database),
            results=Results(database),
            review_due=review_due,
        )
