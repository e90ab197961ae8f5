"""However a call ends, what was said in it is stored once."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.production.calls import (
    BAKERY,
    LEARNS_BAKERY,
    calls_counted,
    prompts,
    said_in,
    typed_call,
)
from tests.server.harness import eventually, running
from voice_server.call import protocol
from voice_server.errors import StoreUnavailable


def wrap_writes(server, monkeypatch, after_commit):
    database = server.node.stores.database
    write = database.write

    @asynccontextmanager
    async def wrapped():
        async with write() as connection:
            yield connection
        await after_commit()

    monkeypatch.setattr(database, "write", wrapped)


@pytest.mark.parametrize("how", ["tab closed", "handler cancelled"])
async def test_a_hang_up_in_the_middle_of_a_reply_cancels_no_write(
    environment, engines, monkeypatch, how
):
    engines.json_answer, engines.speech_s_per_character = LEARNS_BAKERY, 0.2
    engines.replies.append("Good luck. Is the bread there tasty?")
    async with running(resume_seconds=0) as server:
        learner = await server.learner()
        async with server.client.call(learner.token) as call:
            await call.next_reply()
            wrap_writes(server, monkeypatch, lambda: asyncio.sleep(0.3))
            reply = await call.type(BAKERY)
            await call.send(protocol.Played(reply=reply.id, ms=len("Good luck.") * 200))
            if how == "handler cancelled":
                await asyncio.sleep(0.1)
                (handler,) = [t for t in asyncio.all_tasks() if "run_asgi" in repr(t.get_coro())]
                handler.cancel()
        await server.review(call.session_id)

        (reviewed,) = prompts(engines, "json")
        assert reviewed.endswith(f'L: "{BAKERY}"\nT: "Good luck."')
        assert await calls_counted(server, learner) == 1
        assert await server.remembered(learner, "work") == ["works at the bakery"]


async def test_turns_sent_just_before_the_socket_closes_are_all_read(environment):
    sentences = [f"I have {count} apples." for count in range(2, 22)]
    async with running(reviews=False) as server:
        async with server.socket() as socket:
            token = (await server.learner()).token
            await socket.send_json({"type": "start", "token": token, "audio": "none"})
            session_id = (await socket.receive_json())["session_id"]
            for sentence in sentences:
                await socket.send_json({"type": "text", "text": sentence})
            await socket.send_json({"type": "end"})
        await eventually(server.node.stores.reviews.backlog)

        assert await said_in(server, session_id) == sentences


async def test_a_commit_whose_answer_was_lost_is_not_repeated(server, engines, monkeypatch):
    async def lose_answer():
        if (writer := asyncio.current_task().get_coro().__qualname__) in unanswered:
            unanswered.remove(writer)
            raise StoreUnavailable(503, "store_unavailable", "away")

    learner, unanswered = await server.learner(), {"Journal.run", "Worker._work"}
    async with typed_call(server.client, learner.token) as call:
        wrap_writes(server, monkeypatch, lose_answer)
        await call.send(protocol.Text(text=BAKERY))
        await call.hang_up()
    await server.review(call.session_id)

    assert not unanswered
    assert len(await server.node.stores.sessions.of_learner(learner.id)) == 1
    assert await calls_counted(server, learner) == 1
