"""Who is let in, who waits, and for how long they may talk."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from tests.production.calls import BAKERY, closing_code, refusal, said_in, typed_call
from tests.server.harness import running
from voice_server.errors import Refusal


@pytest.fixture
def one_at_a_time(environment, monkeypatch):
    """An embedded voice, which these typed calls never use, so no model is loaded."""
    for part in ("URL", "MODEL"):
        monkeypatch.delenv(f"TUTOR_TTS_{part}")
    monkeypatch.setenv("TUTOR_EMBEDDED_CALLS", "1")


@asynccontextmanager
async def dialling(server, token):
    async with server.socket() as socket:
        await socket.send_json({"type": "start", "token": token, "audio": "none"})
        yield socket


async def position(socket):
    message = await socket.receive_json()
    assert message["type"] == "queued"
    return message["position"]


async def test_a_full_node_refuses_with_a_time_to_retry_and_keeps_its_calls(environment):
    async with running(max_calls=1) as server:
        first, second = await server.learner(), await server.learner()
        async with typed_call(server.client, first.token) as call:
            refused = await refusal(server.client, second.token)

            assert (refused.code, refused.retry_after) == ("busy", 10)
            assert (await server.ask("GET", "/readyz"))[0] == 503
            async with server.client.call(
                first.token, audio="none", resume=call.session_id
            ) as same:
                assert (await same.type(BAKERY)).text
                await same.hang_up()
        async with typed_call(server.client, second.token):
            pass


async def test_pupils_wait_their_turn_for_the_embedded_engines(one_at_a_time):
    async with running() as server:
        tokens = [(await server.learner()).token for _ in range(3)]
        async with (
            typed_call(server.client, tokens[0]) as call,
            dialling(server, tokens[1]) as gone,
        ):
            assert await position(gone) == 1
            async with dialling(server, tokens[2]) as patient:
                assert await position(patient) == 2
                await gone.close()
                assert await position(patient) == 1
                await call.hang_up()

                assert (await patient.receive_json())["type"] == "ready"


async def test_a_dropped_call_does_not_wait_in_the_queue(one_at_a_time):
    async with running() as server:
        first, second = await server.learner(), await server.learner()
        async with typed_call(server.client, first.token) as dropped:
            pass
        async with (
            typed_call(server.client, second.token),
            server.client.call(first.token, audio="none", resume=dropped.session_id) as call,
        ):
            assert (await call.type(BAKERY)).text


async def test_one_learner_cannot_fill_the_queue(one_at_a_time):
    async with running(calls_per_learner=2) as server:
        token = (await server.learner()).token
        async with typed_call(server.client, token), dialling(server, token) as waiting:
            await position(waiting)

            assert (await refusal(server.client, token)).code == "too_many_calls"


async def test_a_stopping_node_sends_its_queue_elsewhere_at_once(one_at_a_time):
    async with running() as server:
        token = (await server.learner()).token
        async with typed_call(server.client, token) as call, dialling(server, token) as waiting:
            await position(waiting)
            draining = asyncio.create_task(server.node.gateway.drain(lambda: 60))

            assert (await waiting.receive_json())["code"] == "draining"
            await call.hang_up()
            await draining


async def test_calls_per_learner_are_counted_across_nodes(environment):
    async with running(calls_per_learner=1) as one, running(calls_per_learner=1) as other:
        token = (await one.learner()).token
        async with typed_call(one.client, token) as call:
            assert (await refusal(other.client, token)).code == "too_many_calls"
            await call.hang_up()
        async with typed_call(other.client, token):
            pass


async def test_a_call_ends_at_its_length_limit_and_resuming_does_not_restart_the_clock(environment):
    async with running(reviews=False, max_call_minutes=1 / 60) as server:
        token = (await server.learner()).token
        async with typed_call(server.client, token) as first:
            await first.type(BAKERY)
        await asyncio.sleep(1)
        async with server.client.call(token, audio="none", resume=first.session_id) as call:
            (held,) = server.node.gateway._calls.values()
            with pytest.raises(Refusal, match="A call lasts"):
                held._check_limits()

            assert await closing_code(call) == "call_too_long"
        assert call.ended
        assert await said_in(server, call.session_id) == [BAKERY]


async def test_a_call_ends_when_the_pupils_minutes_for_the_day_run_out(server, monkeypatch):
    async def begin_with_little_left(*arguments):
        return replace(await begin(*arguments), seconds_left=0.2)

    begin = server.node.admission.begin
    monkeypatch.setattr(server.node.admission, "begin", begin_with_little_left)
    async with server.client.call((await server.learner()).token, audio="none") as call:
        assert await closing_code(call) == "daily_limit"
        assert call.ended


async def test_a_call_on_which_nothing_comes_is_ended(environment):
    async with (
        running(idle_seconds=0.2) as server,
        typed_call(server.client, (await server.learner()).token) as call,
    ):
        assert await closing_code(call) == "idle"
        assert call.ended
