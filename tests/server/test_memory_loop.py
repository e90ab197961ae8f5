"""From a conversation to the profile, and the learner's control of it, over REST."""

import asyncio
import json
import subprocess
import sys

import pytest

from tests.server.harness import eventually, fact, facts, learner_turns, running
from tests.standins.base import Fault
from tests.standins.openai import completion
from voice_server import clock
from voice_server.review import worker

DOG = "I have a dog named Bruno."
DOG_FACT = fact("pet", "a dog named Bruno", "I have a dog named Bruno")


@pytest.fixture
async def keyless(environment, monkeypatch):
    """A server whose review asks no model."""
    monkeypatch.setattr("voice_server.engines.build.Workshop.review", lambda _: None)
    async with running() as server:
        yield server


async def item(server, learner, kind):
    items = (await server.get(f"{learner.path}/memory"))["items"]
    return next(each for each in items if each["kind"] == kind)


def on_disk(server):
    """Read by a child, since closing the file here would drop SQLite's locks on it."""
    files = list(server.node.settings.data_dir.glob("tutor.db*"))
    read = "import sys; [print(open(name, 'rb').read()) for name in sys.argv[1:]]"
    return subprocess.check_output([sys.executable, "-Sc", read, *files], text=True)


async def everything_held(server, learner):
    return json.dumps(await server.get(f"{learner.path}/export")) + on_disk(server)


async def test_a_fact_has_a_receipt_and_the_transcript_is_erased_from_disk(keyless):
    learner = await keyless.learner()

    session = await keyless.tell(learner, DOG, "The zeppelin was late.")

    pet = await item(keyless, learner, "pet")
    assert (pet["value"], pet["session_id"]) == ("a dog named Bruno", session["session_id"])
    assert [change["id"] for change in session["report"]["remembered"]] == [pet["id"]]
    assert (await keyless.get(f"{learner.path}/profile"))["session_count"] == 1
    await eventually(lambda: is_gone(keyless, learner, "zeppelin"))


async def is_gone(server, learner, word):
    return word not in await everything_held(server, learner)


async def test_what_nobody_said_is_not_stored(server, engines):
    learner = await server.learner()
    engines.json_answer = facts(
        fact("work", "works as an architect", "How do you pronounce architect?"),
        fact("pet", "two cats", "I have two cats"),
    )

    session = await server.tell(learner, "How do you pronounce architect?")

    assert (session["status"], session["report"]["remembered"]) == ("reviewed", [])


async def test_a_cut_off_answer_fails_after_a_few_tries_and_can_be_retried(server, engines):
    learner = await server.learner()
    cut_off = Fault(body=completion(json.dumps(facts(DOG_FACT, DOG_FACT))[:-30], finish="length"))
    engines.fail("json", *[cut_off] * worker._TRIES_FOR_BAD_ANSWERS)

    session = await server.tell(learner, DOG)

    assert (session["status"], session["report"]) == ("failed", None)
    assert len(engines.seen("json")) == 3
    assert (await server.get(f"{learner.path}/profile"))["session_count"] == 0
    (failure,) = (await server.get("/admin/reviews/failed"))["reviews"]
    engines.json_answer = facts(DOG_FACT)
    await server.client.request("POST", f"/admin/reviews/{failure['session_id']}/retry")
    await server.review(session["session_id"])
    assert await server.remembered(learner, "pet") == ["a dog named Bruno"]


async def test_a_late_review_of_an_older_call_does_not_override_a_newer_fact(keyless):
    learner = await keyless.learner()

    await keyless.tell(learner, "I left that job, I am a baker now.", ended_at="2026-10-09T10:00Z")
    await keyless.tell(learner, "I work as a cashier.", ended_at="2026-10-05T10:00Z")

    (job,) = await keyless.remembered(learner, "work")
    assert "baker" in job


async def test_reviews_that_run_at_once_keep_each_fact_and_count_each_call_once(server, engines):
    learner = await server.learner()
    engines.delay_s["json"] = 0.2
    engines.json_answer = facts(
        fact("like", "chess", "I like chess"),
        fact("goal", "IELTS", "I am preparing for IELTS"),
        DOG_FACT,
    )

    async def submit(key, text):
        body = {"learner_id": learner.id, "turns": learner_turns("I like chess.", text)}
        headers = {"Idempotency-Key": key}
        return (await server.ask("POST", "/llm/session-analysis", body, headers=headers))[1]

    first, again, second = await asyncio.gather(
        submit("a", "I am preparing for IELTS."),
        submit("a", "I am preparing for IELTS."),
        submit("b", DOG),
    )
    for submitted in (first, second):
        await server.review(submitted["session_id"])

    assert first == again
    assert [await server.remembered(learner, kind) for kind in ("like", "goal", "pet")] == [
        ["chess"],
        ["IELTS"],
        ["a dog named Bruno"],
    ]
    assert (await server.get(f"{learner.path}/profile"))["session_count"] == 2


async def test_tomorrow_is_counted_from_the_call_in_the_learners_time_zone(keyless):
    learner = await keyless.learner(timezone="America/Lima")

    await keyless.tell(learner, "My interview is tomorrow.", ended_at="2026-03-10T04:30:00Z")

    async def goal(at):
        return (await keyless.get(f"{learner.path}/profile?at={at}"))["goals"][0]

    assert (await goal("2026-03-10T12:00:00Z"))["deadline"] == "2026-03-10"
    assert (await goal("2026-05-20T12:00:00Z"))["confidence"] < 0.2


async def test_erasure_during_a_review_leaves_nothing_to_come_back(server, engines):
    learner = await server.learner(external_id="account-1")
    engines.delay_s["json"], engines.json_answer = 0.5, facts(DOG_FACT)
    session_id = await server.submit(learner, DOG)
    await eventually(lambda: engines.seen("json"))

    await server.client.request("DELETE", learner.path)
    await asyncio.sleep(0.8)

    assert (await server.ask("GET", f"/session/{session_id}"))[0] == 404
    assert (await server.ask("GET", "/me", token=learner.token))[0] == 401
    returning = await server.learner(external_id="account-1")
    assert returning.id != learner.id
    assert await is_gone(server, returning, "Bruno")


@pytest.mark.parametrize("ended_at", [None, clock.after(10**7).isoformat()], ids=["now", "future"])
async def test_a_forgotten_item_leaves_every_record_and_no_review_in_flight_restores_it(
    server, engines, ended_at
):
    learner = await server.learner()
    engines.json_answer = facts(DOG_FACT)
    await server.tell(learner, DOG, "Yesterday Bruno go to the park.", ended_at=ended_at)
    engines.delay_s["json"] = 0.5
    in_flight = await server.submit(learner, DOG, ended_at=ended_at)

    pet = await item(server, learner, "pet")
    await server.client.request("DELETE", f"{learner.path}/memory/{pet['id']}")
    await server.review(in_flight)

    assert await server.remembered(learner, "pet") == []
    await eventually(lambda: is_gone(server, learner, "Bruno"))


async def test_forget_that_said_in_a_call_works(keyless):
    learner = await keyless.learner()
    await keyless.tell(learner, DOG)

    await keyless.tell(learner, "Please forget my dog.")

    await eventually(lambda: is_gone(keyless, learner, "Bruno"))


async def test_two_learners_at_once_get_only_their_own_memory(keyless, engines):
    kit, kit2 = await keyless.learner("kit"), await keyless.learner("kit2")

    async def hold_call(learner, said):
        async with keyless.client.call(learner.token, audio="none") as call:
            await call.next_reply()
            await call.type(said)
            await call.type("It is nice.")
            await call.hang_up()
        await keyless.review(call.session_id)

    await asyncio.gather(hold_call(kit, "I like knitting."), hold_call(kit2, "I like sailing."))

    prompts = [json.dumps(request.body) for request in engines.seen("llm")]
    assert not any("knitting" in prompt and "sailing" in prompt for prompt in prompts)
    assert await is_only_about(keyless, kit, "knitting", "sailing")
    assert await is_only_about(keyless, kit2, "sailing", "knitting")


async def is_only_about(server, learner, own, other):
    held = json.dumps(await server.get(f"{learner.path}/export"))
    return own in held and other not in held


async def test_non_latin_text_reaches_the_next_prompt(server, engines):
    learner = await server.learner("하윤")
    engines.json_answer = facts(
        fact("like", "書道", "I like 書道"), fact("like", "шахматы", "I like шахматы")
    )
    await server.tell(learner, "I like 書道.", "I like шахматы.")

    body = {"learner_id": learner.id, "turns": learner_turns("I had a good day at home.")}
    await server.client.request("POST", "/llm/conversation-turn", body)

    system = engines.seen("llm")[-1].body["messages"][0]["content"]
    assert all(text in system for text in ("하윤", "書道", "шахматы"))


async def test_an_item_and_its_deadline_can_be_fixed_within_the_bounds(keyless):
    learner = await keyless.learner()
    goal = await keyless.client.request("POST", f"{learner.path}/goals", {"value": "TOEFL"})
    path = f"{learner.path}/memory/{goal['id']}"

    _, fixed = await keyless.ask("PATCH", path, {"value": "IELTS", "deadline": "2030-05-31"})
    status, refused = await keyless.ask("PATCH", path, {"value": "very long " * 40})

    assert (fixed["value"], fixed["deadline"]) == ("IELTS", "2030-05-31")
    assert (status, refused["error"]["message"].split(":")[0]) == (422, "value")
    assert await keyless.remembered(learner, "goal") == ["IELTS"]


async def test_undoing_a_call_restores_what_it_replaced(keyless):
    learner = await keyless.learner()
    await keyless.tell(learner, DOG)
    renaming = await keyless.tell(learner, "We call my dog Rocky now.")
    assert await keyless.remembered(learner, "pet") == ["a dog named Rocky"]

    await keyless.client.request("POST", f"/session/{renaming['session_id']}/undo")

    assert await keyless.remembered(learner, "pet") == ["a dog named Bruno"]


async def test_tapped_onboarding_seeds_the_goal_and_the_cards(keyless):
    learner = await keyless.learner()
    question = (await keyless.get(f"{learner.path}/onboarding"))["question"]

    answer = {"question": question["id"], "option": "travel"}
    after = await keyless.client.request("POST", f"{learner.path}/onboarding", answer)

    assert len(question["options"]) == 4
    assert after["question"]["id"] != question["id"]
    cards = (await keyless.get(f"{learner.path}/topics"))["cards"]
    assert len(cards) == 5
    assert "travel" in cards[0]["why"]


async def test_a_calls_topic_is_remembered_with_a_summary_and_progress_is_listed(keyless):
    learner = await keyless.learner()
    said = "I cook pasta every evening. Pasta with tomatoes is easy, and tomatoes are cheap."

    await keyless.tell(learner, said, topic="cooking at home")

    (topic,) = (await keyless.get(f"{learner.path}/profile"))["recent_topics"]
    assert topic["value"] == "cooking at home"
    assert topic["summary"]
    (call,) = (await keyless.get(f"{learner.path}/progress"))["calls"]
    assert call["words"] == len(said.split())


async def test_while_a_review_is_pending_the_opener_claims_nothing_about_last_time(server, engines):
    learner = await server.learner()
    engines.json_answer = facts(fact("goal", "IELTS", "I am preparing for IELTS"))
    await server.tell(learner, "I am preparing for IELTS.")
    engines.delay_s["json"] = 30
    await server.submit(learner, "I changed my mind.")

    started = await server.client.request("POST", "/session", {"learner_id": learner.id})

    assert "last time" not in started["reply"].lower()
