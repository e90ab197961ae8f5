import os
from urllib.parse import urlsplit
from uuid import uuid4

import asyncpg
import pytest
from hypothesis import settings

from tests.server.harness import ADMIN, running
from tests.standins.openai import OpenAIStandIn

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def engines():
    async with OpenAIStandIn() as standin:
        yield standin


@pytest.fixture
async def store_urls():
    """Nothing, or with TEST_DATABASE_URL and TEST_REDIS_URL a fresh database and that Redis."""
    urls = {"REDIS_URL": redis} if (redis := os.environ.get("TEST_REDIS_URL")) else {}
    if not (postgres := os.environ.get("TEST_DATABASE_URL")):
        yield urls
        return
    name, admin = f"test_{uuid4().hex}", await asyncpg.connect(postgres)
    await admin.execute(f"CREATE DATABASE {name}")
    yield urls | {"DATABASE_URL": urlsplit(postgres)._replace(path=f"/{name}").geturl()}
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
def environment(monkeypatch, tmp_path, engines, store_urls):
    """Points this process and its children at the stand-in engines and an empty store."""
    for name in list(os.environ):
        if name.startswith("TUTOR_") or name in ("PORT", "DATABASE_URL", "REDIS_URL"):
            monkeypatch.delenv(name)
    own = {"TUTOR_DATA_DIR": str(tmp_path / "data"), "TUTOR_ADMIN_TOKEN": ADMIN}
    for name, value in (engines.environment | store_urls | own).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)  # Away from a developer's own `.env`.


@pytest.fixture
async def server(environment):
    async with running() as started:
        yield started
