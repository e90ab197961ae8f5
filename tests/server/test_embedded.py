"""The whole product with no key: real processes and the real embedded models."""

from contextlib import closing
from pathlib import Path

import pytest

from tests.server.commands import command, serving
from voice_server.engines.embedded import piper
from voice_server.engines.embedded.voice import load_voice
from voice_server.engines.protocols import SPEAKING_RATE
from voice_server.engines.wire_audio import wav_file
from voice_server.settings import Settings

pytestmark = [pytest.mark.models, pytest.mark.timeout(900)]


def save(name, pcm):
    Path(name).write_bytes(wav_file(pcm, SPEAKING_RATE))
    return name


async def call_saying(*sentences):
    """Starts a server, places one call, and stops the server."""
    piper.onnxruntime.set_seed(0)  # The voice draws its rhythm at random.
    with closing(load_voice(None, Settings().model_dir)) as voice:
        spoken = [b"".join([pcm async for pcm in voice.speak(s, speed=0.9)]) for s in sentences]
    files = [save(f"turn-{number}.wav", pcm) for number, pcm in enumerate(spoken)]
    async with serving() as (url, token):
        status, output = await command("call", *files, "--url", url, "--token", token)
    assert status == 0, output
    return [line for line in output.splitlines() if line.startswith("Tutor:")]


async def test_a_pet_and_an_exam_said_aloud_are_known_after_a_restart(
    environment, engines, monkeypatch
):
    for name in engines.environment:
        monkeypatch.delenv(name)

    first = await call_saying("I have a dog named Charlie.", "I have an English exam next month.")
    second = await call_saying("Do you remember the name of my dog?")

    assert len(first) == 3
    assert not {"last", "again", "back"} & set(first[0].lower().split())
    assert "exam" in second[0]
    assert "Charlie" in second[1]
    assert engines.requests == []
