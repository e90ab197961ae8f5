"""Migrations, backups, restores and the move to PostgreSQL."""

import asyncio
import os
import subprocess
import sys
from contextlib import aclosing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import select

from tests.production.calls import BAKERY, LEARNS_BAKERY, calls_counted
from tests.production.processes import ROOT, Postgres, postgres_program, run
from tests.server.harness import running
from voice_server.errors import SetupError
from voice_server.settings import Settings
from voice_server.store.backup import copy_database
from voice_server.store.database import Database
from voice_server.store.migrations import migrate
from voice_server.store.tables import metadata

STARTS_ON_A_SIGN = """
import asyncio
from voice_server.settings import Settings
from voice_server.store.stores import open_stores

async def main():
    async with open_stores(Settings()) as stores:
        print(stores.profiles.secret)

print("waiting", flush=True)
input()
asyncio.run(main())
"""


def test_nodes_that_start_together_migrate_once(environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", STARTS_ON_A_SIGN]
    nodes = [subprocess.Popen(command, env=env, **pipes) for _ in range(2)]
    for node in nodes:
        node.stdout.readline()
    for node in nodes:
        print(file=node.stdin, flush=True)

    secrets = {node.communicate()[0] for node in nodes}

    assert [node.returncode for node in nodes] == [0, 0]
    assert len(secrets) == 1


@pytest.fixture
async def database(environment):
    async with aclosing(Database.from_settings(Settings())) as opened:
        await migrate(opened)
        yield opened


async def test_the_migrations_make_the_tables_that_the_code_uses(database):
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )

    assert differences == []


async def test_a_database_from_a_newer_version_is_refused(database):
    async with database.write() as connection:
        await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(SetupError, match="Upgrade voice-tutor"):
        await migrate(database)


async def test_a_malformed_url_is_refused_without_its_password():
    async with aclosing(Database.at("postgres://tutor:hunter2#x@127.0.0.1/tutor", 1)) as database:
        with pytest.raises(SetupError, match="Percent-encode") as refused:
            await database.ping()

    assert "hunter2" not in str(refused.value)


async def contents(database):
    async with database.read() as connection:
        return {
            table.name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for table in metadata.sorted_tables
        }


@pytest.fixture
async def school(environment, engines):
    """A learner with one call reviewed and one that still waits, and every row of the database."""
    engines.json_answer = LEARNS_BAKERY
    async with running(llm_price=1) as server:
        learner = await server.learner("하윤")
        await server.tell(learner, BAKERY)
    async with running(reviews=False) as server:
        waiting = await server.submit(learner, "I like my garden.")
        return learner, waiting, await contents(server.node.stores.database)


async def assert_restored(url, school, monkeypatch):
    learner, waiting, rows = school
    async with aclosing(Database.at(url, 1)) as restored:
        assert await contents(restored) == rows
    monkeypatch.setenv("DATABASE_URL", url)
    async with running() as server:
        await server.review(waiting)
        assert (await server.ask("GET", f"{learner.path}/profile", token=learner.token))[0] == 200
        assert await server.remembered(learner, "work") == ["works at the bakery"]
        assert await calls_counted(server, learner) == 2


async def test_a_copy_is_a_working_backup(school, tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path}/backup.db"

    async with (
        aclosing(Database.from_settings(Settings())) as source,
        aclosing(Database.at(url, 1)) as target,
    ):
        assert (await copy_database(source, target))["users"] == 1

    await assert_restored(url, school, monkeypatch)


async def test_a_copy_overwrites_nothing_and_an_absent_source_is_no_backup(school, tmp_path):
    async with (
        aclosing(Database.from_settings(Settings())) as source,
        aclosing(Database.sqlite(tmp_path / "other.db")) as other,
    ):
        with pytest.raises(SetupError, match="is empty"):
            await copy_database(other, source)
        await copy_database(source, other)
        with pytest.raises(SetupError, match="Give an empty one"):
            await copy_database(other, source)

        assert await contents(source) == school[-1]


async def test_a_snapshot_sees_one_moment_and_holds_up_no_review(server):
    database = server.node.stores.database
    sessions = select(metadata.tables["sessions"])
    async with database.snapshot() as snapshot:
        assert not (await snapshot.execute(sessions)).all()

        assert (await server.tell(await server.learner(), BAKERY))["status"] == "reviewed"
        assert not (await snapshot.execute(sessions)).all()


@pytest.fixture
def on_sqlite(services, environment, monkeypatch):
    monkeypatch.delenv("DATABASE_URL")


async def test_sqlite_moves_to_postgres_and_pg_dump_restores_that(on_sqlite, school, monkeypatch):
    async with Postgres() as postgres:
        released = os.environ | {"DATABASE_URL": postgres.url}
        assert (await run("migrate", "--hosted", env=released))[0] == 0
        code, printed = await run("copy", postgres.url)
        assert (code, "1 users" in printed) == (0, True), printed
        await postgres.fetch("CREATE DATABASE restored")
        restored, dump = postgres.url.removesuffix("postgres") + "restored", "tutor.dump"

        for program, *arguments in (
            ("pg_dump", "--format=custom", f"--file={dump}", postgres.url),
            ("pg_restore", "--no-owner", f"--dbname={restored}", dump),
        ):
            child = await asyncio.create_subprocess_exec(postgres_program(program), *arguments)
            assert await child.wait() == 0

        await assert_restored(restored, school, monkeypatch)
