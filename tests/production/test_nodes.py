"""Two nodes over one database, with no sticky routing."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.production.calls import (
    BAKERY,
    LEARNS_BAKERY,
    calls_counted,
    closing_code,
    prompts,
    refusal,
    typed_call,
)
from tests.server.harness import eventually, running
from voice_server.errors import Refusal


@pytest.mark.parametrize("old_socket", ["closed", "half open"])
@pytest.mark.parametrize("where", ["same node", "other node"])
async def test_a_resumed_call_keeps_its_history_and_is_reviewed_once(
    server, other_node, engines, where, old_socket
):
    learner, again = await server.learner(), server if where == "same node" else other_node
    async with AsyncExitStack() as first_socket:
        first = await first_socket.enter_async_context(typed_call(server.client, learner.token))
        await first.type(BAKERY)
        if old_socket == "closed":
            await first_socket.aclose()
        async with again.client.call(learner.token, audio="none", resume=first.session_id) as call:
            await call.type("The bread is very good.")
            if old_socket == "half open":
                assert await closing_code(first) == "call_closed"
            await call.hang_up()
    await server.review(call.session_id)

    assert call.session_id == first.session_id
    assert BAKERY in prompts(engines, "llm")[-1]
    (reviewed,) = prompts(engines, "json")
    assert reviewed.count(BAKERY) == reviewed.count("The bread is very good.") == 1
    assert await calls_counted(server, learner) == 1


async def test_nobody_resumes_or_disturbs_another_learners_call(server):
    owner, stranger = await server.learner(), await server.learner("Tomaz")
    async with typed_call(server.client, owner.token) as call:
        refused = await refusal(server.client, stranger.token, resume=call.session_id)

        assert refused.code == "cannot_resume"
        assert (await call.type(BAKERY)).text


async def test_turns_that_a_node_could_not_save_before_it_lost_the_call_are_reviewed(
    server, other_node, engines, monkeypatch
):
    async def stalled_flush():
        await reachable.wait()
        return await flush()

    engines.json_answer, reachable = LEARNS_BAKERY, asyncio.Event()
    learner, journal = await server.learner(), other_node.node.stores.journal
    flush = journal._flush
    monkeypatch.setattr(journal, "_flush", stalled_flush)
    async with typed_call(other_node.client, learner.token) as first:
        await first.type(BAKERY)
    async with server.client.call(learner.token, audio="none", resume=first.session_id) as call:
        await call.next_reply()
        reachable.set()

        assert await eventually(lambda: server.remembered(learner, "work"))


async def test_what_is_forgotten_on_one_node_leaves_a_live_call_on_another(
    server, other_node, engines
):
    learner, engines.json_answer = await server.learner(), LEARNS_BAKERY
    (job,) = (await server.tell(learner, BAKERY))["report"]["remembered"]
    async with typed_call(other_node.client, learner.token, topic="cooking") as call:

        async def is_forgotten():
            await call.type("I cook rice with my family.")
            await asyncio.sleep(0.2)
            return "bakery" not in prompts(engines, "llm")[-1]

        assert not await is_forgotten()
        await server.client.request("DELETE", f"{learner.path}/memory/{job['id']}")
        await eventually(is_forgotten)


async def test_an_erasure_on_one_node_ends_a_live_call_on_another(server, other_node, engines):
    learner = await server.learner()
    async with typed_call(other_node.client, learner.token) as call:
        await call.type(BAKERY)
        await server.client.request("DELETE", learner.path)

        assert await closing_code(call) == "call_closed"
    assert await server.transcript(call.session_id) == []
    assert await server.node.stores.sessions.of_learner(learner.id) == []


async def test_what_one_node_spends_counts_on_all_even_if_it_stops_at_once(environment):
    def is_spent():
        try:
            server.node.stores.budget.check()
        except Refusal:
            return True

    dear = {"daily_budget": 1, "llm_price": 1e6}
    async with running(**dear) as server:
        learner = await server.learner()
        async with typed_call(server.client, learner.token) as begun:
            async with (
                running(**dear) as spender,
                typed_call(spender.client, learner.token) as call,
            ):
                await call.type(BAKERY)
            await eventually(is_spent)
            refused = await refusal(server.client, learner.token)

            assert refused.code == "budget_spent"
            assert refused.retry_after
            assert (await begun.type(BAKERY)).text
