import asyncio
from datetime import timedelta

import pytest

from tests.school.world import (
    BRUNO,
    BRUNO_FACT,
    DISCLOSURE,
    ok,
    open_room,
    refusal,
    rows_left,
    start_call,
    travel,
)
from tests.server.harness import learner_turns, running
from voice_server import clock
from voice_server.store.upkeep import erase_expired

PARK = "We walked around the lake on Sunday."


async def socket_answer(server, pupil):
    async with server.socket() as socket:
        await socket.send_json({"type": "start", "token": pupil.token, "audio": "none"})
        first = await socket.receive_json()
    return first.get("code", first["type"])


@pytest.fixture
def noon(monkeypatch):
    """Far from midnight, when the minutes start again."""
    travel(monkeypatch, hours=36 - clock.now().hour)


async def test_no_lesson_of_any_kind_without_consent(server):
    room = await open_room(server, "Ana", consent="")
    ana = await room.join("Ana")
    body = {"learner_id": ana.id, "turns": learner_turns("Hello")}

    for path in ("/session", "/llm/conversation-turn", "/llm/session-analysis", "/llm/judge"):
        assert await refusal(server, "POST", path, body, ana.token) == (403, "consent_needed")
    assert await socket_answer(server, ana) == "consent_needed"

    await room.consent(ana, True)
    call = await start_call(server, ana)
    assert (await room.get(ana.path))["consent_by"] == "Okafor"

    await room.consent(ana, False)
    assert await refusal(server, "POST", f"{call}/turn", {"text": "Hi"}) == (409, "session_ended")


async def test_minors_in_no_class_and_classes_of_adults_need_no_consent(server):
    room = await open_room(server, "Ana", consent="", age_group="adult")

    for learner in (await room.join("Ana"), await server.learner(age_group="minor")):
        assert await socket_answer(server, learner) == "ready"


async def test_the_daily_limit_ends_a_call_and_lifts_the_next_day(noon, server, monkeypatch):
    room = await open_room(server, "Ana", daily_minutes=5)
    ana = await room.join("Ana")
    call = await start_call(server, ana)

    travel(monkeypatch, minutes=3)
    assert "ended" not in await ok(server, "POST", f"{call}/turn", {"text": PARK}, ana.token)
    assert (await ok(server, "GET", "/me", token=ana.token))["class"]["minutes_left_today"] == 2
    assert 100 < await server.node.admission.seconds_left(ana.id) <= 120

    travel(monkeypatch, minutes=3)
    assert (await ok(server, "POST", f"{call}/turn", {"text": DISCLOSURE}, ana.token))["ended"]
    assert len((await room.get("/alerts"))["alerts"]) == 1
    body = {"learner_id": ana.id, "turns": []}
    for path in ("/session", "/llm/conversation-turn"):
        assert await refusal(server, "POST", path, body, ana.token) == (403, "daily_limit")
    assert await socket_answer(server, ana) == "daily_limit"

    travel(monkeypatch, hours=13)
    assert await server.node.admission.seconds_left(ana.id) == 300


@pytest.mark.parametrize(
    "only_adults", [{"adults_only": True}, {"engine": "gemini", "GEMINI_API_KEY": "unused"}]
)
async def test_an_install_for_adults_takes_no_roster_of_children(server, only_adults):
    room = await open_room(server)

    async with running(**only_adults) as room.server:
        status, reply = await room.upload("name\nAna")
        assert (status, reply["error"]["code"]) == (403, "not_for_minors")
        assert await refusal(room.server, "POST", "/classes", {"name": "B"}) == (
            403,
            "not_for_minors",
        )
        assert (await room.server.get("/config"))["adults_only"]


async def transcript(room, session):
    path = f"/session/{session['session_id']}/transcript"
    status, reply = await room.server.ask("GET", path, token=room.token)
    return [turn["text"] for turn in reply["turns"]] if status == 200 else None


async def test_a_teacher_gets_no_transcript_unless_the_admin_set_a_period(server):
    room = await open_room(server, "Ana")
    ana = await room.join("Ana")
    await ok(server, "POST", f"{await start_call(server, ana)}/turn", {"text": BRUNO})

    assert await transcript(room, await server.tell(ana, PARK)) is None
    assert "Bruno" not in str(await room.get(f"{ana.path}/export"))
    assert "lake" not in await rows_left(server)
    wish = {"retention_days": 7}
    assert await refusal(server, "PATCH", room.path, wish, room.token) == (403, "forbidden")


async def test_a_retained_transcript_holds_nothing_private_or_forgotten(server, engines):
    room = await open_room(server, "Ana", retention_days=7)
    ana, engines.json_answer = await room.join("Ana"), BRUNO_FACT

    session = await server.tell(ana, BRUNO, "I have asthma.", PARK, DISCLOSURE)
    assert await transcript(room, session) == [BRUNO, PARK]

    items = (await server.get(f"{ana.path}/memory"))["items"]
    pet = next(item["id"] for item in items if item["kind"] == "pet")
    await ok(server, "DELETE", f"{ana.path}/memory/{pet}", token=ana.token)
    assert await transcript(room, session) == [PARK]
    assert "Bruno" not in await rows_left(server)

    regretted = await server.tell(ana, "I copied the homework.", "Please forget that.")
    assert await transcript(room, regretted) is None


async def test_transcripts_go_on_time_and_at_once_when_the_period_shrinks(server, monkeypatch):
    room = await open_room(server, "Ana", retention_days=7)
    ana = await room.join("Ana")
    old, new = await asyncio.gather(
        server.tell(ana, BRUNO, ended_at=(clock.now() - timedelta(days=3)).isoformat()),
        server.tell(ana, PARK, ended_at=(clock.now() + timedelta(days=300)).isoformat()),
    )

    await ok(server, "PATCH", room.path, {"retention_days": 2})
    assert [await transcript(room, each) for each in (old, new)] == [None, [PARK]]

    travel(monkeypatch, days=2, minutes=1)
    await erase_expired(server.node.stores)
    assert (
        await server.transcript(old["session_id"])
        == await server.transcript(new["session_id"])
        == []
    )


async def test_an_assignment_is_on_the_cards_until_the_lesson_has_taught_it(server):
    room = await open_room(server, "Ana")
    ana = await room.join("Ana")
    assignment = {"topic": "Volcanoes", "words": ["Lava ", "crater"]}
    await ok(server, "PUT", f"{room.path}/assignment", assignment, room.token)

    cards = (await server.get(f"{ana.path}/topics"))["cards"]
    assert (len(cards), cards[0]["title"], cards[1]["why"]) == (5, "Volcanoes", "lava, crater.")

    call, said = await start_call(server, ana, topic=cards[1]["id"]), ""
    for _ in range(12):
        said += (await ok(server, "POST", f"{call}/turn", {"text": PARK}))["reply"]
    await ok(server, "POST", f"{call}/end")
    await server.review(call.rpartition("/")[2])

    assert "volcanoes" in said.lower() and "crater" in said
    assert "crater" in await server.remembered(ana, "word")
    after = str(await server.get(f"{ana.path}/topics"))
    assert "Volcanoes" not in after and "crater" not in after


async def test_what_does_not_suit_children_cannot_be_assigned(server):
    room = await open_room(server)
    for_adults = next(t.id for t in server.node.tutor.topics.values() if t.audience == "adult")

    for body in ({"topic": for_adults}, {"words": ["porn"]}, {"words": ["{word}"]}):
        assert (await refusal(server, "PUT", f"{room.path}/assignment", body))[0] == 422


async def test_erasing_a_class_leaves_nothing_of_its_pupils(server, engines):
    room = await open_room(server, "Anastasia", retention_days=7)
    ana, engines.json_answer = await room.join("Anastasia"), BRUNO_FACT
    await server.tell(ana, BRUNO, DISCLOSURE)
    await room.get(f"{ana.path}/memory")
    await room.names()

    await ok(server, "DELETE", room.path, token=room.token)

    left = await rows_left(server)
    assert [
        trace for trace in (ana.id, room.id, "Anastasia", "Bruno", "uncle") if trace in left
    ] == []
