"""A client that floods, or stops reading, costs bounded memory and harms no other call."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.production.calls import BAKERY, prompts, typed_call
from tests.server.harness import eventually
from voice_server.call import line, protocol, transport

MB = 1 << 20


def needs_bounded_socket(served):
    if not isinstance(served, transport.BoundedSocket):
        pytest.xfail("uvicorn is not configured with `ws=BoundedSocket`")


@asynccontextmanager
async def deaf_call(server, token):
    """Yields a socket that has stopped reading, its call's id, and the server's end of it."""
    async with connect(f"ws{server.url[4:]}/ws/call", proxy=None, close_timeout=0) as socket:
        await socket.send(json.dumps({"type": "start", "token": token}))
        session_id = json.loads(await socket.recv())["session_id"]
        (served,) = connections()
        socket.transport.pause_reading()
        socket.recv_messages.resume = lambda: None
        try:
            yield socket, session_id, served
        finally:
            socket.transport.abort()


def connections():
    """The server's WebSocket connections, found by their handlers."""
    handlers = [t.get_coro() for t in asyncio.all_tasks()]
    return [
        handler.cr_frame.f_locals["self"]
        for handler in handlers
        if handler.__qualname__.endswith("SansIOProtocol.run_asgi")
    ]


async def another_call_is_answered(server):
    async with typed_call(server.client, (await server.learner()).token) as call:
        return (await call.type(BAKERY)).text


async def test_a_client_that_stops_reading_holds_up_synthesis_and_is_closed(
    server, engines, monkeypatch
):
    monkeypatch.setattr(line, "SEND_DEADLINE_S", 1)
    monkeypatch.setattr(line, "_CLOSE_DEADLINE_S", 0.1)
    monkeypatch.setattr(transport, "_LINGER_S", 0.1)
    engines.speech = lambda _: [bytes(48_000)] * 25
    async with deaf_call(server, (await server.learner()).token) as (socket, session_id, served):
        while served.writable.is_set():
            await socket.send(protocol.Text(text="Tell me a long story.").model_dump_json())
            await asyncio.sleep(0.2)

        assert await another_call_is_answered(server)
        assert served.transport.get_write_buffer_size() < MB / 4
        assert (await server.review(session_id))["status"] == "reviewed"
        assert "Tell me a long story." in prompts(engines, "json")[0]
        needs_bounded_socket(served)
        await eventually(lambda: served.disconnected)


@pytest.mark.parametrize(
    "frame",
    [bytes(32_000), bytes(40), "not JSON" * 8],
    ids=["ten minutes of audio", "tiny frames", "bad frames"],
)
async def test_a_flood_is_held_back_in_the_clients_own_buffers(server, frame):
    opcode, data = (
        (Opcode.BINARY, frame) if isinstance(frame, bytes) else (Opcode.TEXT, frame.encode())
    )
    on_the_wire = Frame(opcode, data).serialize(mask=True)
    async with deaf_call(server, (await server.learner()).token) as (socket, _, served):
        socket.transport.write(on_the_wire * (20 * MB // len(on_the_wire)))
        assert await another_call_is_answered(server)
        await asyncio.sleep(0.3)
        waiting = [m.get("bytes") or m.get("text") for m in served.queue._queue]

        assert socket.transport.get_write_buffer_size() > 5 * MB
        assert sum(map(len, waiting)) < MB / 2
        await server.node.gateway.drain(lambda: 0)


@pytest.mark.parametrize("unseen", ["pings", "fragments"])
async def test_a_flood_of_frames_that_never_make_a_message_closes_the_socket(server, unseen):
    async with deaf_call(server, (await server.learner()).token) as (socket, _, served):
        needs_bounded_socket(served)
        with suppress(ConnectionClosed):
            if unseen == "fragments":
                await socket.send([b""] * 5000)
            for _ in range(5000 * (unseen == "pings")):
                await socket.ping()

        await eventually(lambda: served.disconnected, 5)
        assert await another_call_is_answered(server)
