"""One REST exchange: text or a recording in, the tutor's whole reply out."""

import asyncio
import base64
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import Base64Bytes, BaseModel, Field

from memory.transcript import Turn
from voice_server import limits
from voice_server.audio_files import read_audio
from voice_server.call.recording import measure_speech
from voice_server.call.speaker import engine_failed
from voice_server.call.voicing import parts
from voice_server.conversation.briefing import Briefing
from voice_server.conversation.reply import Reply
from voice_server.engines.protocols import SPEAKING_RATE, EngineError
from voice_server.engines.wire_audio import wav_file
from voice_server.errors import Refusal
from voice_server.node import Node

_DECODING = asyncio.Semaphore(4)  # Each recording is read by a child process.


class Spoken(limits.ClientInput):
    audio: Base64Bytes | None = Field(None, description="The learner's turn: any audio file.")
    speak: bool | None = Field(None, description="Reply with audio too. Default: if audio came.")

    @property
    def wants_audio(self) -> bool:
        return self.audio is not None if self.speak is None else self.speak


class ReplyOut(BaseModel):
    reply: str
    heard: str | None = Field(None, description="The transcript of the request's audio.")
    audio: str | None = Field(None, description="The reply as a 24 kHz WAV file, in base64.")
    error: str | None = Field(None, description="`engine_failed`: an apology, or no audio.")
    ended: bool | None = Field(None, description="The call is over.")


class TurnIn(BaseModel):
    role: Literal["learner", "tutor"]
    text: str = Field(max_length=limits.TURN_CHARS)


def marked(node: Node, briefing: Briefing, given: Sequence[TurnIn]) -> list[Turn]:
    """Turns that were held elsewhere pass the same safety check as our own."""
    limits.check_transcript([turn.text for turn in given])
    turns: list[Turn] = []
    for each in given:
        if not (text := limits.plain(each.text)):
            continue
        turn = Turn(role=each.role, text=text)
        if each.role == "learner":
            turn = node.tutor.mark(briefing, turns, turn)
        elif turns and turns[-1].private:
            turn = turn.model_copy(update={"private": True})
        turns.append(turn)
    return turns


async def hear(node: Node, recording: bytes) -> Turn:
    async with _DECODING:
        with TemporaryDirectory() as folder:  # An M4A file cannot be read from a pipe.
            path = Path(folder, "turn")
            await asyncio.to_thread(path.write_bytes, recording)
            pcm = await read_audio(path)
    speech = await measure_speech(node.detector, pcm)
    try:
        transcript = await node.engines.recognizer.transcribe(pcm) if speech else None
    except EngineError as error:
        raise Refusal(502, "engine_failed", engine_failed(error).message) from None
    if not (speech and transcript and (text := limits.plain(transcript.text))):
        raise Refusal(422, "no_speech", "audio: no speech was heard in it. Record it again.")
    speech = speech.model_copy(update={"confidence": transcript.confidence})
    return Turn(role="learner", text=text[: limits.TURN_CHARS], speech=speech)


async def deliver(node: Node, briefing: Briefing, reply: Reply) -> tuple[Turn, ReplyOut]:
    """The reply's text, as the tutor's turn and as a response."""
    text, error = "", None
    async with aclosing(parts(reply, node.tutor.apology(briefing), None)) as made:
        async for part in made:
            if isinstance(part, str):
                text += part
            elif isinstance(part, EngineError):
                error = engine_failed(part).code
    out = ReplyOut(reply=text.strip(), error=error)
    return reply.turn(out.reply, interrupted=False), out


async def with_audio(node: Node, out: ReplyOut, speed: float = 1.0) -> ReplyOut:
    try:
        pcm = b"".join([p async for p in node.engines.synthesizer.speak(out.reply, speed=speed)])
    except EngineError as error:
        return out.model_copy(update={"error": engine_failed(error).code})
    return out.model_copy(update={"audio": base64.b64encode(wav_file(pcm, SPEAKING_RATE)).decode()})
