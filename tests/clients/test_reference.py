"""The reference pages and the published schema say what the code does."""

import asyncio
import json
import re
from pathlib import Path
from typing import get_args

import jsonschema_rs
import pytest

from tests.clients.socket_schema import socket_schema
from tests.server.harness import ADMIN, SPEECH, quiet, running
from voice_server import limits
from voice_server.call import protocol

ROOT = Path(__file__).parent.parent.parent
PAGE = (ROOT / "docs/protocol.md").read_text()
REST_PAGE = (ROOT / "docs/rest.md").read_text()
SOCKET_ONLY = {"cannot_resume"}
GENERAL_TAGS = {"Learners", "Memory", "History", "Lessons", "Operations"}
SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text())
MESSAGES = get_args(protocol.ClientMessage) + get_args(protocol.ServerMessage)
CLOSE_CODES = {
    code: [int(number) for number in re.findall(r"\d+", closes)]
    for code, closes in re.findall(r"^\| `(\w+)` \|([\d, ]+)\|", PAGE.split("## Errors")[1], re.M)
}
END = {"type": "end"}


def codes_raised_in(*patterns):
    sources = [file.read_text() for glob in patterns for file in ROOT.glob(f"voice_server/{glob}")]
    raised = re.compile(r'\(\s*[45]\d\d,\s*"(\w+)"|Error\(code="(\w+)"')
    return {a or b for source in sources for a, b in raised.findall(source)}


def test_the_published_schema_is_not_stale():
    assert socket_schema() == SCHEMA, "Regenerate it with the command in docs/protocol.md."


@pytest.mark.parametrize("message", MESSAGES)
def test_each_message_has_a_section_with_exactly_its_fields(message):
    heading = f"### `{message.model_fields['type'].default}`\n"
    section = PAGE.split(heading)[1].split("\n#")[0]

    assert {"type", *re.findall(r"^\| `(\w+)` \|", section, re.M)} == set(message.model_fields)


def test_the_page_lists_every_error_of_the_socket_and_no_other():
    elsewhere = ("errors.py", "identity.py", "limits.py", "store/budget.py", "store/database.py")

    assert set(CLOSE_CODES) == codes_raised_in("call/*.py", "store/sessions.py", *elsewhere)


def test_every_error_of_the_rest_routes_is_documented():
    raised = codes_raised_in("api/*.py", "store/*.py", "school/*.py", "audio_files.py")

    assert [code for code in raised - SOCKET_ONLY if f"`{code}`" not in REST_PAGE] == []


async def test_the_rest_page_lists_the_general_routes_and_none_that_is_gone(server):
    def shape(path):
        return re.sub(r"{\w+}", "{}", path)

    table = REST_PAGE.split("## Routes")[1].split("\n#")[0]
    listed = {shape(path) for path in re.findall(r"[A-Z] (/[^`]+)`", table)}
    paths = (await server.get("/openapi.json"))["paths"]
    general = {
        shape(path)
        for path, methods in paths.items()
        if any(GENERAL_TAGS.intersection(method["tags"]) for method in methods.values())
    }

    assert general <= listed <= set(map(shape, paths))


async def send(socket, *frames):
    for frame in frames:
        by_kind = {dict: socket.send_json, str: socket.send_str, bytes: socket.send_bytes}
        await by_kind[type(frame)](frame)


async def read(socket, until=None):
    """The messages up to one of that type, or to the close. Each must fit the schema."""
    validator, messages = jsonschema_rs.validator_for(SCHEMA), []
    while not messages or messages[-1]["type"] != until:
        frame = await asyncio.wait_for(socket.receive(), 20)
        if isinstance(frame.data, str):
            validator.validate(frame.json())
            messages.append(frame.json())
        elif not isinstance(frame.data, bytes):
            return [*messages, {"type": "close", "code": frame.data, "reason": frame.extra}]
    return messages


async def start(server, **fields):
    return {"type": "start", "token": (await server.learner()).token} | fields


def types(messages):
    return [message["type"] for message in messages if message["type"] != "reply_text"]


@pytest.mark.parametrize(
    ("code", "settings", "fields", "frame", "ended"),
    [
        ("bad_token", {}, {"token": "wrong"}, b"", False),
        ("forbidden", {}, {"token": ADMIN}, b"", False),
        ("start_first", {}, END, b"", False),
        ("cannot_resume", {}, {"resume": "unknown"}, b"", False),
        ("frame_too_large", {}, {}, bytes(limits.FRAME_BYTES + 1), True),
        ("idle", {"idle_seconds": 0.1}, {}, b"", True),
        ("call_too_long", {"max_call_minutes": 0.1}, {}, quiet(7), True),
        ("busy", {"max_calls": 1}, {}, b"", False),
        ("too_many_calls", {"calls_per_learner": 1}, {}, b"", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_an_error_closes_as_the_page_says(environment, code, settings, fields, frame, ended):
    async with running(**settings) as server, server.socket() as other, server.socket() as socket:
        opening = await start(server)
        await send(other, opening)
        await read(other, "ready")
        await send(socket, opening | fields, frame)
        messages = await read(socket)

    error, *rest, close = messages[-3 if ended else -2 :]
    assert (error["code"], close["reason"]) == (code, code)
    assert close["code"] == CLOSE_CODES[code][0]
    assert types(rest) == ["ended"] * ended


async def test_an_error_with_no_close_code_leaves_the_call_on(server):
    opening = await start(server, audio="none")
    async with server.socket() as socket:
        await send(socket, opening, "{", "[]", {"type": "text"}, b"\0\0", opening, END)
        messages = await read(socket)

    codes = [message["code"] for message in messages if message["type"] == "error"]
    assert codes == ["bad_json", "unknown_type", "bad_message", "bad_audio", "already_started"]
    assert not any(CLOSE_CODES[code] for code in codes)
    assert (messages[-2]["type"], messages[-1]["code"]) == ("ended", 1000)


async def test_a_new_socket_takes_a_call_over_and_answers_the_turn_that_was_cut(server, engines):
    opening = await start(server, push_to_talk=True)
    async with server.socket() as old, server.socket() as new:
        await send(old, opening)
        ready, *_ = await read(old, "reply_end")
        await send(old, {"type": "played", "reply": "1", "ms": 1e6}, quiet(0.3) + SPEECH, "{")
        await read(old, "error")  # So the speech has been read.
        await send(new, opening | {"resume": ready["session_id"]})
        resumed, *reply = await read(new, "reply_end")
        *_, close = await read(old)

    assert resumed == ready | {"resumed": True}
    assert reply[0]["reply"] == "1"
    assert "".join(message.get("text", "") for message in reply) == engines.reply
    assert [close["code"]] == CLOSE_CODES[close["reason"]] == CLOSE_CODES["call_closed"]


async def test_a_rehearsal_sends_its_timer_before_the_reply_ends(server):
    async with server.socket() as socket:
        await send(socket, await start(server, audio="none", topic="rehearsal-ielts"))
        await read(socket, "timer")

        assert types(await read(socket, "reply_end")) == ["reply_end"]
