"""Lessons over REST."""

import asyncio
import base64
import io
import wave

import pytest

from tests.server.harness import SPEECH, learner_turns, quiet, running
from tests.speakers import INTERMEDIATE
from tests.standins.base import Fault
from voice_server.engines.wire_audio import wav_file


async def start(server, **fields):
    learner = await server.learner()
    body = {"learner_id": learner.id, **fields}
    status, started = await server.ask("POST", "/session", body, token=learner.token)
    assert status == 201
    return started["session_id"], f"/session/{started['session_id']}/turn"


async def test_a_lesson_keeps_its_history_and_a_final_turn_hangs_up(server, engines):
    session_id, turn = await start(server)

    await server.ask("POST", turn, {"text": "I went to the harbour."})
    engines.reply = "Ships are great. Were they big?"
    _, last = await server.ask("POST", turn, {"text": "I saw three ships.", "final": True})

    assert last["reply"].startswith("Ships are great.")
    assert "harbour" in str(engines.seen("llm")[-1].body)
    assert (await server.review(session_id))["report"]["words"] == 9
    status, refused = await server.ask("POST", turn, {"text": "Hello?"})
    assert (status, refused["error"]["code"]) == (409, "session_ended")


async def test_a_retried_turn_counts_once(server):
    session_id, turn = await start(server)

    def send(key, **body):
        return server.ask("POST", turn, body, headers={"Idempotency-Key": key})

    twins = await asyncio.gather(*(send("1", text="I like trains.") for _ in range(3)))
    await send("2", text="They are fast.", final=True)
    report = (await server.review(session_id))["report"]

    assert twins == [twins[0]] * 3
    assert twins[0][0] == 200
    assert report["words"] == 6
    assert (await send("2", text="They are fast.", final=True))[0] == 200


async def test_a_lesson_left_idle_is_ended_and_reviewed(environment):
    async with running(idle_seconds=0.5) as server:
        session_id, turn = await start(server)
        await server.ask("POST", turn, {"text": "I like trains."})

        assert (await server.review(session_id))["status"] == "reviewed"


async def test_a_lost_cache_costs_only_a_reload(server):
    session_id, turn = await start(server)
    await server.node.stores.cache.drop((await server.node.stores.sessions.get(session_id)).user_id)

    assert (await server.ask("POST", turn, {"text": "I like trains."}))[0] == 200


@pytest.mark.parametrize("stateless", [False, True])
async def test_both_turn_routes_take_and_return_speech(server, engines, stateless):
    recording = base64.b64encode(wav_file(quiet(0.5) + SPEECH + quiet(0.5))).decode()
    path, body = (await start(server))[1], {"audio": recording}
    if stateless:
        path = "/llm/conversation-turn"
        body |= {"learner_id": (await server.learner()).id, "turns": []}

    _, answer = await server.ask("POST", path, body)

    assert answer["heard"] == engines.transcript
    with wave.open(io.BytesIO(base64.b64decode(answer["audio"]))) as speech:
        assert speech.getnframes() / speech.getframerate() == pytest.approx(
            len(answer["reply"]) / 100
        )


@pytest.mark.parametrize(
    ("recording", "code"), [(wav_file(quiet(2)), "no_speech"), (b"not audio", "bad_audio")], ids=len
)
async def test_a_recording_without_speech_is_refused(server, recording, code):
    _, turn = await start(server)

    status, refused = await server.ask(
        "POST", turn, {"audio": base64.b64encode(recording).decode()}
    )

    assert (status, refused["error"]["code"]) == (422, code)


async def test_a_failed_model_gives_an_apology_and_the_turn_is_kept(server, engines):
    session_id, turn = await start(server)
    engines.fail("llm", Fault(500), Fault(500))

    _, answer = await server.ask("POST", turn, {"text": "I like trains."})

    assert answer["error"] == "engine_failed"
    assert ("learner", "I like trains.") in await server.transcript(session_id)


async def test_a_stateless_turn_stores_nothing(server):
    learner = await server.learner()
    body = {"learner_id": learner.id, "turns": learner_turns("I have a dog named Bruno.")}

    _, answer = await server.ask("POST", "/llm/conversation-turn", body)

    assert answer["reply"]
    assert (await server.get(f"{learner.path}/export"))["sessions"] == []


async def test_the_judge_returns_the_report_and_no_level_on_too_little_speech(server):
    async def judge(*texts):
        body = {"learner_id": (await server.learner()).id, "turns": learner_turns(*texts)}
        return await server.client.request("POST", "/llm/judge", body)

    assert 1 <= (await judge(*INTERMEDIATE))["level"]["score"] <= 6
    assert (await judge("Yes."))["level"]["cefr"] is None
