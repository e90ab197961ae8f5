"""What the tests of failure paths do with a call."""

from contextlib import asynccontextmanager

import pytest

from tests.server.harness import fact, facts
from voice_server.client import ClientError

BAKERY = "I work at the bakery."
LEARNS_BAKERY = facts(fact("work", "works at the bakery", "I work at the bakery"))


def prompts(engines, stage):
    return ["\n".join(m["content"] for m in r.body["messages"]) for r in engines.seen(stage)]


@asynccontextmanager
async def typed_call(client, token, **options):
    """A new call, past its opener."""
    async with client.call(token, audio="none", **options) as call:
        await call.next_reply()
        yield call


async def refusal(client, token, **options):
    with pytest.raises(ClientError) as refused:
        async with client.call(token, audio="none", **options):
            pass
    return refused.value


async def closing_code(call):
    """Waits until the server closes the call, and returns its reason."""
    with pytest.raises(ClientError) as closed:
        await call.until(lambda: False)
    return closed.value.code


async def said_in(server, session_id):
    return [text for role, text in await server.transcript(session_id) if role == "learner"]


async def calls_counted(server, learner):
    profile = await server.client.request("GET", f"{learner.path}/profile", token=learner.token)
    return profile["session_count"]
