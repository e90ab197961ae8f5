"""The call, in Chromium."""

import asyncio
import io
import wave

import numpy as np
import pytest
from playwright.async_api import expect

from tests.browser.learner import (
    BRUNO,
    BRUNO_FACT,
    ScriptedLine,
    latest_call,
    open_link,
    see,
    tap,
    type_turn,
    visit,
)
from tests.server.harness import SPEECH, eventually
from tests.standins.base import tone
from voice_server.call import protocol

pytestmark = pytest.mark.browser
LOCK = """async () => {
  window.resume = AudioContext.prototype.resume;
  AudioContext.prototype.resume = async () => {};
  await Promise.all(allAudioContexts.filter((c) => c.state !== "closed").map((c) => c.suspend()));
}"""
UNLOCK = "() => { AudioContext.prototype.resume = window.resume; }"
DEVICE_VOICE = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.assign(speechSynthesis, {
  getVoices: () => [{ lang: "en-GB", localService: true }],
  speak: (utterance) => spoken.push(utterance),
});
"""


def pitch_hz(pcm):
    samples, lags = np.frombuffer(pcm, "<i2").astype(float), np.arange(80, 160)
    return 16_000 / lags[np.argmax([samples[lag:] @ samples[:-lag] for lag in lags])]


@pytest.fixture
async def line(page, server):
    """A typed call that has been dialled, and that the test answers."""
    scripted = ScriptedLine()
    await scripted.install(page)
    await open_link(page, server, (await server.learner()).token)
    await tap(page, "Type instead")
    await scripted.dialled()
    return scripted


async def test_the_printed_link_leads_to_a_spoken_call_that_is_remembered(
    new_page, server, engines
):
    engines.transcript, engines.json_answer = BRUNO, BRUNO_FACT
    token = await server.node.identity.welcome_token()
    page = await new_page(timezone_id="America/Lima")
    await open_link(page, server, token)
    assert page.url == f"{server.url}/"

    await tap(page, "Start talking")
    await see(page, "That sounds nice.")
    settings = await page.evaluate("microphone.getTracks()[0].getSettings()")
    await tap(page, "End call")
    await see(page, "What I will remember")
    assert not await page.evaluate("microphone.active")
    await visit(page, "Done")
    await page.reload()

    await see(page, "A dog named Bruno")
    assert settings["echoCancellation"]
    with wave.open(io.BytesIO(engines.seen("stt")[0].body["file"])) as heard:
        assert pitch_hz(heard.readframes(10**6)) == pytest.approx(pitch_hz(SPEECH), rel=0.05)
    assert (await server.ask("GET", "/me", token=token))[1]["timezone"] == "America/Lima"


async def test_a_refused_microphone_is_explained_and_typing_works(new_page, server):
    page = await new_page(permissions=[])
    await open_link(page, server, (await server.learner()).token)

    await tap(page, "Start talking")
    await see(page, "The microphone is blocked")
    await see(page, "Your turn to type")
    await type_turn(page, "<img src=x> is what I typed")
    await see(page, "That sounds nice.")
    await tap(page, "Say it again")

    await expect(page.locator(".bubble.tutor")).to_have_count(3)
    assert await page.locator(".captions img").count() == 0


async def test_a_dropped_call_resumes_by_itself(page, server):
    learner = await server.learner()
    await open_link(page, server, learner.token)
    await tap(page, "Type instead")
    await see(page, "Your turn to type")
    await type_turn(page, "I walked to the lake.")

    await page.evaluate("allWebSockets[0].close()")
    await page.wait_for_function("() => allWebSockets.length === 2")
    await type_turn(page, "Then I swam in it.")

    (call,) = await server.node.stores.sessions.of_learner(learner.id)

    async def both_are_stored():
        said = [text for role, text in await server.transcript(call.id) if role == "learner"]
        return said == ["I walked to the lake.", "Then I swam in it."]

    await eventually(both_are_stored)


async def test_speech_held_back_by_a_locked_screen_does_not_count_as_heard(page, server, engines):
    learner = await server.learner()
    await open_link(page, server, learner.token)
    await tap(page, "Type instead")
    await see(page, "Your turn to type")
    call = await latest_call(server, learner.id)

    async def tutor_was_heard():
        return any("sounds nice" in text for _, text in await server.transcript(call.id))

    await page.evaluate(LOCK)
    await type_turn(page, "I walked to the lake.")
    await see(page, "That sounds nice.")
    await asyncio.sleep(2.5)  # Longer than the reply lasts, and than the journal takes to write.
    assert (await server.transcript(call.id))[-1] == ("learner", "I walked to the lake.")

    await page.evaluate(UNLOCK)
    await tap(page, "Tap to turn the sound on")
    await eventually(tutor_was_heard)


async def test_the_queue_a_flush_a_continued_turn_and_a_timer(page, line, check_accessible):
    await line.send(protocol.Queued(position=3))
    await see(page, "You are number 3")
    await line.send(
        protocol.Ready(session_id="one"),
        protocol.Heard(text="I like"),
        protocol.ReplyStart(reply="1"),
        protocol.ReplyText(reply="1", text="Do you really?"),
        tone(20),
    )
    await eventually(lambda: any(report["ms"] > 100 for report in line.sent("played")))

    await line.send(
        protocol.Flush(reply="1"),
        protocol.ReplyEnd(reply="1"),
        protocol.Heard(text="I like trains.", continues=True),
        protocol.ReplyStart(reply="2"),
        protocol.ReplyText(reply="2", text="Describe "),
        tone(0.25),
        protocol.ReplyText(reply="2", text="a journey."),
        tone(0.25),
        protocol.Timer(reply="2", think_s=60, speak_s=120),
        protocol.ReplyEnd(reply="2"),
    )
    await see(page, "Time to think")

    bubbles = ["You: I like trains.", "Tutor: Describe a journey."]
    await expect(page.locator(".bubble")).to_have_text(bubbles)
    played = {report["reply"]: report["ms"] for report in line.sent("played")}
    assert 100 < played["1"] < 20_000
    assert played["2"] == 500
    await check_accessible(page)


async def test_a_draining_server_is_redialled_with_the_learners_options(page, line):
    await line.send(protocol.Ready(session_id="one"))
    await tap(page, "Options")
    await page.get_by_label("Give me more time").check()
    await tap(page, "Done")

    await line.sockets[0].close(code=1013, reason="draining")
    assert (await line.dialled(2))["resume"] == "one"
    line.received.clear()
    await line.send(protocol.Ready(session_id="one", resumed=True))
    assert (await eventually(lambda: line.sent("configure")))[0]["more_time"] is True

    await line.sockets[1].close(code=1008, reason="cannot_resume")
    await see(page, "The call was cut off.")


async def test_a_reply_that_was_read_and_answered_by_typing_counts_as_received(page, line):
    await line.send(
        protocol.Ready(session_id="one"),
        protocol.ReplyStart(reply="1"),
        tone(20),
        protocol.ReplyText(reply="1", text="Where did you grow up?"),
    )
    await see(page, "Where did you grow up?")

    await tap(page, "Slower")

    assert (await eventually(lambda: line.sent("text")))[0]["text"] == "Slower, please."
    assert line.sent("played")[-1]["ms"] == 20_000


async def test_an_insecure_address_is_explained(page, line):
    await page.evaluate("""() => {
      delete Navigator.prototype.mediaDevices;
      Object.defineProperty(window, "isSecureContext", { value: false });
    }""")

    await tap(page, "Use microphone")

    await see(page, "needs a safe address")


async def test_a_muted_microphone_sends_nothing(page, line):
    await line.send(protocol.Ready(session_id="one", resumed=True))
    await tap(page, "Use microphone")
    await eventually(lambda: line.sent("audio"))

    await tap(page, "Mute")
    await see(page, "Your microphone is off")
    line.received.clear()
    await asyncio.sleep(0.3)

    assert line.sent("audio") == []


async def test_the_devices_voice_speaks_in_place_of_the_servers(page, server, engines):
    await page.add_init_script(DEVICE_VOICE)
    await open_link(page, server, (await server.learner()).token)
    await visit(page, "Settings")
    await page.get_by_label("Use this device's voice").check()
    await visit(page, "Home")

    await tap(page, "Type instead")
    await see(page, "Tutor is speaking")
    await page.wait_for_function("() => spoken.some(({ text }) => text.includes('?'))")
    await page.evaluate("spoken.forEach((utterance) => utterance.onend())")

    await see(page, "Your turn to type")
    assert engines.seen("tts") == []
