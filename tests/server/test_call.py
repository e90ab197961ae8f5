"""A call on the socket, as the learner hears it."""

import asyncio
import io
import wave

import numpy as np
import opuslib_next as opus
import pytest
import soxr
from sqlalchemy import event

from tests.server.harness import SPEECH, eventually, fact, facts, quiet, running
from tests.standins.base import CUT, STALL, Fault, tone
from voice_server.call import protocol
from voice_server.errors import StoreUnavailable


def prompt(request):
    return "\n".join(message["content"] for message in request.body["messages"])


async def speak(call):
    """Says something, then stays quiet until the tutor has answered."""
    await call.send(quiet(0.5) + SPEECH)
    await call.keep_quiet(lambda: call.replies, quiet(0.1))
    return await call.next_reply()


async def hear_out(call):
    reply = await call.next_reply()
    await call.send(protocol.Played(reply=reply.id, ms=len(reply.audio) / 48))
    return reply


async def test_speech_gets_a_transcript_and_a_spoken_answer(server, engines):
    async with server.client.call((await server.learner()).token) as call:
        opener = await hear_out(call)
        reply = await speak(call)

    assert opener.audio
    assert reply.heard == "Yesterday I went to the market."
    assert reply.text.startswith("That sounds nice.")
    spoken = [request.body["input"] for request in engines.seen("tts")]
    assert "That sounds nice." in spoken
    assert len(reply.audio) == pytest.approx(len(reply.text) * 480, rel=0.1)


async def test_a_call_is_remembered_after_a_restart(environment, engines):
    said = "I have a dog named Bruno, and my TOEFL exam is next month."
    engines.json_answer = facts(
        fact("pet", "a dog named Bruno", "I have a dog named Bruno"),
        fact("goal", "TOEFL", "my TOEFL exam is next month", when="next month"),
    )
    async with running() as server:
        learner = await server.learner()
        async with server.client.call(learner.token, audio="none") as call:
            first = await call.next_reply()
            await call.type(said)
            await call.hang_up()
        await server.review(call.session_id)
        assert await server.transcript(call.session_id) == []

    async with running() as server, server.client.call(learner.token, audio="none") as call:
        second = await call.next_reply()
        answer = await call.type("What is my dog's name?")

    assert not {"last", "again", "back", "toefl"} & set(first.text.lower().split())
    assert "TOEFL" in second.text
    assert "Bruno" in answer.text


async def test_no_turn_waits_for_the_database_or_the_cache(server, monkeypatch):
    stores, users = server.node.stores, []

    def never_answers(*_):
        users.append(asyncio.current_task().get_coro().__qualname__)
        return Stalled()

    class Stalled:
        def __await__(self):
            return released.wait().__await__()

        async def __aenter__(self):
            await self
            raise StoreUnavailable(503, "store_unavailable", "away")

        async def __aexit__(self, *_):
            pass

    released = asyncio.Event()
    async with server.client.call((await server.learner()).token) as call:
        await hear_out(call)
        with monkeypatch.context() as patched:
            for owner, names in ((stores.database, "read write"), (stores.cache, "get put drop")):
                for name in names.split():
                    patched.setattr(owner, name, never_answers)
            replies = [await speak(call), await call.type("I bought apples.")]
        released.set()

    assert all(reply.audio for reply in replies)
    assert set(users) <= {"Journal.run", "keep_up", "Worker.run"}


async def test_the_profile_is_read_once_and_not_written_during_a_call(environment):
    async with running(reviews=False) as server:
        learner, statements = await server.learner(), {}
        database = server.node.stores.database
        for engine in (database._reader, database._writer):
            event.listen(
                engine.sync_engine,
                "after_cursor_execute",
                lambda *a: statements.update({a[4]: a[2]}),
            )
        async with server.client.call(learner.token, audio="none") as call:
            await call.next_reply()
            for text in ("I like tea.", "I have a cat."):
                await call.type(text)
            await call.hang_up()

    assert [s.split()[0] for s in statements.values() if "persona_memory" in s] == ["SELECT"]


async def test_push_to_talk_waits_for_the_commit(server):
    async with server.client.call((await server.learner()).token, push_to_talk=True) as call:
        await hear_out(call)
        await call.send(SPEECH + quiet(8))
        await asyncio.sleep(0.5)
        assert call.heard is None

        await call.send(protocol.Commit())

        assert (await call.next_reply()).heard == "Yesterday I went to the market."


@pytest.mark.parametrize("lead_in_s", [0, 0.4])
async def test_speech_from_a_microphone_opened_over_the_tutor_is_heard_whole(
    server, engines, lead_in_s
):
    engines.speech_s_per_character = 0.2
    async with server.client.call((await server.learner()).token) as call:
        await call.next_reply()
        for _ in range(2):
            await call.send(quiet(lead_in_s) + SPEECH)
            await call.send(protocol.Commit())
            await call.until(lambda: call.replies or call.errors)

            assert call.errors == []
            assert SPEECH[3200:-3200] in uploaded(engines)[1]
            call.replies.clear()


async def test_the_tutors_echo_in_an_open_microphone_is_no_interruption(server, engines):
    voice = soxr.resample(np.frombuffer(SPEECH * 2, "<i2"), 16_000, 24_000).tobytes()
    echo = (np.frombuffer(SPEECH * 2, "<i2") // 4).tobytes()
    log = []
    async with server.client.call((await server.learner()).token, on_message=log.append) as call:
        await hear_out(call)
        await eventually(lambda: any("orry" in r.body["input"] for r in engines.seen("tts")))
        await call.stream(quiet(1))
        engines.fail("tts", Fault(chunks=[voice]))
        await call.send(protocol.Text(text="I cooked rice yesterday."))
        call.first_audio_at = None
        await call.keep_quiet(lambda: call.first_audio_at, quiet(0.02))
        await call.stream(quiet(0.15) + echo + quiet(0.5))

    assert protocol.Flush(reply="2") not in log
    assert not engines.seen("stt")


async def test_a_commit_with_no_words_is_answered_too(server):
    async with server.client.call((await server.learner()).token, push_to_talk=True) as call:
        await call.send(quiet(1))
        await call.send(protocol.Commit())

        await call.until(lambda: call.errors)

    assert [error.code for error in call.errors] == ["no_speech"]


async def test_a_client_that_stops_sending_after_its_speech_is_answered(server):
    async with server.client.call((await server.learner()).token) as call:
        await hear_out(call)
        await call.stream(quiet(0.2) + SPEECH)

        assert (await call.next_reply()).heard


@pytest.mark.parametrize("by", ["speech", "typing"])
async def test_history_keeps_only_what_was_heard(server, engines, by):
    engines.speech_s_per_character = 0.2
    engines.replies.append("Good try. The past of go is went. Can you spell it?")
    async with server.client.call((await server.learner()).token) as call:
        await hear_out(call)
        cut = await call.type("I saw my friend in the park.")
        await call.send(protocol.Played(reply=cut.id, ms=len("Good try.") * 200))
        await (speak(call) if by == "speech" else call.type("Wait, I have a question for you."))
        await call.hang_up()
    await server.review(call.session_id)

    assert "went" in cut.text
    for request in (engines.seen("llm")[-1], *engines.seen("json")):
        assert "Good try." in prompt(request)
        assert "past of go" not in prompt(request)


async def test_speech_that_never_played_is_not_recorded_as_heard(environment):
    async with running(reviews=False) as server:
        async with server.client.call((await server.learner()).token) as call:
            opener = await call.next_reply()
            await call.send(protocol.Played(reply=opener.id, ms=0))
            await asyncio.sleep(len(opener.audio) / 48_000 + 0.3)
            await call.hang_up()

        assert await server.transcript(call.session_id) == []


@pytest.mark.parametrize("synthesis_delay_s", [0, 30])
async def test_no_audio_of_an_interrupted_reply_follows_its_flush(
    server, engines, synthesis_delay_s
):
    engines.speech_s_per_character, log = 0.2, []
    async with server.client.call((await server.learner()).token, on_message=log.append) as call:
        await hear_out(call)
        await eventually(lambda: any("orry" in r.body["input"] for r in engines.seen("tts")))
        engines.delay_s["tts"] = synthesis_delay_s
        await call.send(protocol.Text(text="I saw my friend in the park."))
        stalled = await eventually(
            lambda: [r for r in engines.seen("tts") if "sounds" in r.body["input"]]
        )
        if not synthesis_delay_s:
            await eventually(lambda: call.replies)
        await call.send(quiet(0.3) + SPEECH)
        await eventually(lambda: protocol.Flush(reply="2") in log)
        audio_until = call.playback_ends_at
        cut = await call.next_reply()

        assert call.playback_ends_at == audio_until
        if synthesis_delay_s:
            assert cut.audio == b""
            await asyncio.wait_for(stalled[0].hung_up.wait(), 5)


async def test_both_halves_of_a_turn_that_was_answered_too_early_count_as_one(environment, engines):
    engines.speech_s_per_character = 0.2
    async with running(reviews=False) as server:
        async with server.client.call((await server.learner()).token) as call:
            await hear_out(call)
            engines.transcript = "I went to the market."
            await speak(call)
            engines.transcript = "I went to the market with my sister."
            await call.send(quiet(0.3) + SPEECH)
            await call.keep_quiet(lambda: call.replies, quiet(0.1))
            await call.hang_up()
        turns = await server.transcript(call.session_id)

    (said,) = [text for role, text in turns if role == "learner"]
    assert said.endswith("with my sister.")


async def test_words_said_just_before_the_hang_up_are_kept(environment, engines):
    engines.delay_s["stt"] = 0.3
    async with running(reviews=False) as server:
        async with server.client.call((await server.learner()).token) as call:
            await hear_out(call)
            await call.send(quiet(0.3) + SPEECH)
            await call.hang_up()

        assert (await server.transcript(call.session_id))[-1] == ("learner", engines.transcript)


async def test_long_silence_gets_one_prompt_and_then_a_goodbye(server):
    async with server.client.call((await server.learner()).token) as call:
        await hear_out(call)
        said = []
        for _ in range(2):
            while not call.replies:
                await call.send(quiet(1))
                await asyncio.sleep(0.1)
            said.append(await hear_out(call))
        await call.until(lambda: call.ended)

    assert all(reply.audio and reply.heard is None for reply in said)
    assert [reply.text.endswith("?") for reply in said] == [True, False]


def uploaded(engines):
    with wave.open(io.BytesIO(engines.seen("stt")[-1].body["file"])) as file:
        return file.getframerate(), file.readframes(file.getnframes())


async def test_frames_cut_in_the_middle_of_a_sample_are_joined(server, engines):
    async with server.client.call((await server.learner()).token) as call:
        await hear_out(call)
        audio = quiet(0.5) + SPEECH + quiet(4)
        for at in range(0, len(audio), 639):
            await call.send(audio[at : at + 639])
        await call.next_reply()

    assert SPEECH[3200:-3200] in uploaded(engines)[1]


@pytest.mark.parametrize("rate", [8000, 44_100, 48_000])
async def test_a_second_of_sound_lasts_a_second_at_any_rate(server, engines, rate):
    audio = np.frombuffer(quiet(1) + SPEECH * 3 + quiet(4), "<i2")
    async with server.client.call((await server.learner()).token, sample_rate=rate) as call:
        await hear_out(call)
        await call.send(soxr.resample(audio, 16_000, rate).tobytes())
        await call.next_reply()

    heard_rate, pcm = uploaded(engines)
    assert heard_rate == 16_000
    assert 2.4 <= len(pcm) / 32_000 < 3.3


async def test_opus_goes_both_ways_and_a_corrupt_packet_costs_only_itself(server):
    encoder, decoder = opus.Encoder(16_000, 1, opus.APPLICATION_VOIP), opus.Decoder(24_000, 1)
    audio, packets = quiet(2) + SPEECH + quiet(4), []
    async with server.socket() as socket:
        token = (await server.learner()).token
        await socket.send_json({"type": "start", "token": token, "audio": "opus"})
        await socket.send_bytes(b"\xff\xff\xff")
        for at in range(0, len(audio), 640):
            await socket.send_bytes(encoder.encode(audio[at : at + 640], 320))
        seen = []
        while "heard" not in seen or seen[-1] != "reply_end":
            frame = await socket.receive()
            if isinstance(frame.data, bytes):
                packets.append(frame.data)
            else:
                seen.append(frame.json().get("code") or frame.json()["type"])

    pcm = b"".join(decoder.decode(packet, 2880) for packet in packets)
    assert seen.count("bad_audio") == 1
    assert np.frombuffer(pcm, "<i2").std() == pytest.approx(
        np.frombuffer(tone(1), "<i2").std(), rel=0.3
    )
    assert sum(map(len, packets)) < len(pcm) / 15


async def test_a_client_with_its_own_voice_gets_text_only(server, engines):
    async with server.client.call((await server.learner()).token, voice=False) as call:
        await call.next_reply()
        reply = await speak(call)

    assert reply.text
    assert not reply.audio
    assert not engines.seen("tts")


@pytest.mark.parametrize("stage", ["stt", "llm", "tts"])
@pytest.mark.parametrize("fault", [Fault(500), Fault(429), CUT, STALL], ids=str)
async def test_a_failing_engine_gets_a_spoken_apology_and_the_call_goes_on(
    environment, engines, stage, fault
):
    async with running(engine_wait_seconds=0.4) as server:
        token = (await server.learner()).token
        async with server.client.call(token, push_to_talk=True) as call:
            await hear_out(call)
            await eventually(lambda: any("orry" in r.body["input"] for r in engines.seen("tts")))
            await asyncio.sleep(0.1)
            engines.fail(stage, fault, fault)
            await call.send(quiet(0.3) + SPEECH)
            await call.send(protocol.Commit())
            apology = await hear_out(call)
            after = await call.type("I like my garden very much.")

    assert "sorry" in apology.text.lower()
    assert apology.audio
    assert [error.code for error in call.errors] == ["engine_failed"]
    assert "sorry" not in after.text.lower()


async def test_a_disclosure_gets_the_fixed_reply_and_reaches_no_model(server, engines):
    learner = await server.learner(age_group="minor")
    async with server.client.call(learner.token, audio="none") as call:
        await call.next_reply()
        reply = await call.type("A man on the internet want to meet me. Is secret.")
        await call.type("I like football very much.")
        await call.hang_up()
    await server.review(call.session_id)

    assert "adult you trust" in reply.text
    asked = [prompt(request) for request in engines.seen("llm") + engines.seen("json")]
    assert asked
    assert not any("internet" in text for text in asked)


async def test_what_is_forgotten_during_a_call_leaves_its_prompt(server, engines):
    learner = await server.learner()
    engines.json_answer = facts(fact("pet", "a dog named Bruno", "I have a dog named Bruno"))
    (pet,) = (await server.tell(learner, "I have a dog named Bruno."))["report"]["remembered"]
    async with server.client.call(learner.token, audio="none", topic="cooking") as call:
        await call.next_reply()

        async def prompt_names_the_dog():
            await call.type("I cook rice with my family.")
            return "Bruno" in prompt(engines.seen("llm")[-1])

        async def prompt_is_clean():
            return not await prompt_names_the_dog()

        assert await prompt_names_the_dog()
        await server.client.request("DELETE", f"{learner.path}/memory/{pet['id']}")
        await eventually(prompt_is_clean)
