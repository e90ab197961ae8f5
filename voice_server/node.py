"""Puts the parts of one process together."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from memory.topics import parse_topics
from voice_server.call.admission import Admission
from voice_server.call.dialogue import Equipment
from voice_server.call.gateway import Gateway
from voice_server.call.turns.detection import VoiceDetector
from voice_server.call.turns.reading import reader
from voice_server.call.voicing import Voice
from voice_server.conversation.safety import unfit_as_subject
from voice_server.conversation.tutor import Tutor
from voice_server.engines.build import Embedded, Workshop, open_workshop
from voice_server.engines.protocols import Engines
from voice_server.errors import SetupError
from voice_server.identity import Identity
from voice_server.lesson.grammar import find_errors
from voice_server.prompt_files import PromptFiles
from voice_server.review.extraction import load_extractor
from voice_server.review.reviewer import Reviewer
from voice_server.review.worker import Worker
from voice_server.school.accounts import Accounts
from voice_server.school.safeguarding import Webhook
from voice_server.settings import GEMINI_BARS_MINORS, Settings
from voice_server.store.stores import Stores, open_stores
from voice_server.store.upkeep import keep_up


@dataclass(frozen=True)
class Node:
    """What the REST routes and the socket work with."""

    settings: Settings
    stores: Stores
    engines: Engines
    detector: VoiceDetector
    tutor: Tutor
    identity: Identity
    admission: Admission
    gateway: Gateway
    accounts: Accounts


@asynccontextmanager
async def open_node(
    settings: Settings, embedded: Embedded, *, reviews: bool
) -> AsyncIterator[Node]:
    async with (
        open_stores(settings) as stores,
        open_workshop(settings, stores.budget.spend) as workshop,
    ):
        await check_gemini_terms(settings, stores)
        engines = workshop.live(embedded)
        tutor = Tutor(
            engines.chat,
            PromptFiles(settings.prompts_dir),
            adult_persona=settings.adult_persona,
            minor_persona=settings.minor_persona,
        )
        identity, admission = Identity(settings, stores), Admission(settings, stores, tutor)
        detector = VoiceDetector()
        _load_data_files()
        equipment = Equipment(tutor, engines, Voice(engines.synthesizer), detector)
        gateway = Gateway(settings, stores, admission, equipment, identity.identify)
        jobs = [_worker(settings, stores, workshop).run()] if reviews else []
        async with _running(stores.journal.run(), *_chores(settings, stores), *jobs):
            yield Node(
                settings,
                stores,
                engines,
                detector,
                tutor,
                identity,
                admission,
                gateway,
                Accounts(stores),
            )


@asynccontextmanager
async def open_worker(settings: Settings) -> AsyncIterator[None]:
    async with (
        open_stores(settings) as stores,
        open_workshop(settings, stores.budget.spend) as workshop,
    ):
        await check_gemini_terms(settings, stores)
        async with _running(_worker(settings, stores, workshop).run(), *_chores(settings, stores)):
            yield


async def check_gemini_terms(settings: Settings, stores: Stores) -> None:
    if settings.engine == "gemini" and await stores.learners.any_minor():
        raise SetupError(f"{GEMINI_BARS_MINORS} This one has minors: unset TUTOR_ENGINE.")


def _load_data_files() -> None:
    """They load on first use, which would otherwise stall the first caller's first turn."""
    find_errors("Yesterday she go to the shop with two dog.")
    reader()


def _chores(settings: Settings, stores: Stores) -> Iterator[Coroutine[Any, Any, None]]:
    yield keep_up(stores)
    if (url := settings.alert_webhook_url) and (secret := settings.alert_webhook_secret):
        yield Webhook(stores.alerts, str(url.get_secret_value()), secret.get_secret_value()).run()


def _worker(settings: Settings, stores: Stores, workshop: Workshop) -> Worker:
    files = PromptFiles(settings.prompts_dir)
    extractor = load_extractor(workshop.review(), files)
    topics = parse_topics(files.read_all("topics"))
    return Worker(settings, stores, Reviewer(extractor, topics, unfit_as_subject))


@asynccontextmanager
async def _running(*jobs: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs endless jobs. If one dies the process stops, rather than go on half working."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()
