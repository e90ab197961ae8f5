"""Plays recorded learners to the real detector and turn-taker, in simulated time."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from bench.nict import read_lines
from memory.observations import PauseHabits
from tests.call.turns.sounds import pcm
from voice_server.call.turns.actions import Action, Discard, EndTurn, Interrupt, Prepare, Transcribe
from voice_server.call.turns.detection import VoiceDetector
from voice_server.call.turns.ending import Patience
from voice_server.call.turns.frames import FRAME, RATE, Frame, samples
from voice_server.call.turns.machine import TurnTaker

Pcm = NDArray[np.int16]
MISSED_AFTER_S = 5.0
TRANSIT_S = 0.02  # Waiting for a 20 ms packet to fill, and the server's own work.


@dataclass(frozen=True)
class Stretch:
    """Speech up to a pause. A request that covers its mark is given its words."""

    mark: int
    before: str  # The sentence's transcript without this stretch, and with it.
    after: str


@dataclass(frozen=True)
class Utterance:
    audio: Pcm
    speech_start: int
    speech_end: int
    stretches: list[Stretch]
    longest_pause_s: float = 0.0

    def heard(self, start: int, end: int) -> str:
        words: list[str] = []
        covered = [stretch for stretch in self.stretches if start <= stretch.mark < end]
        firsts = [i for i, stretch in enumerate(covered) if i == 0 or not stretch.before]
        for first, following in zip(firsts, [*firsts[1:], len(covered)], strict=False):
            before, after = covered[first].before.split(), covered[following - 1].after.split()
            words += after[len(before) :] or after[-1:]
        return " ".join(words)


@dataclass(frozen=True)
class Recording:
    """An utterance within a call, with the quiet before and after it."""

    utterance: Utterance
    start: int
    frames: list[Frame]


@dataclass(frozen=True)
class Engines:
    transcript_s: float = 0.1
    first_audio_s: float = 0.355
    question: str = "Can you tell me more?"
    style: Callable[[str], str] = str


@dataclass
class Outcome:
    utterance: Utterance
    index: int  # In its call.
    gap_s: float = MISSED_AFTER_S  # Negative if the tutor talked over the learner.
    turns: int = 0  # Not counting those that replace an earlier one.
    replies: int = 0
    dropped: int = 0
    transcripts: int = 0


def read_speakers(folder: Path) -> dict[str, list[Utterance]]:
    heard = {clip["id"]: clip["heard"] for clip in read_lines(folder / "heard.jsonl")}
    speakers = defaultdict(list)
    for clip in read_lines(folder / "clips.jsonl"):
        audio = soundfile.read(folder / clip["file"], dtype="int16")[0]
        stretches, before = [], ""
        for part in heard[clip["id"]]:
            start = max(0, samples(part["until"] - 0.25))
            steps = np.diff(audio[start : samples(part["until"]) - 4].astype(int))
            stretches.append(Stretch(start + int(np.abs(steps).argmax()), before, part["text"]))
            before = part["text"]
        span = samples(clip["speech_start"]), min(samples(clip["speech_end"]), len(audio))
        speakers[clip["speaker"]].append(Utterance(audio, *span, stretches, clip["longest_pause"]))
    return speakers


def noise(length: int, random: np.random.Generator) -> Pcm:
    return random.normal(0, 20, length).astype(np.int16)


def record(calls: list[list[Utterance]], seed: int, hiss: float = 0) -> list[list[Recording]]:
    """The seed moves each utterance against the frames, and changes the noise between them."""

    async def record_call(detector: VoiceDetector, call: list[Utterance]) -> list[Recording]:
        stream, recordings, now = detector.stream(), [], 0
        for utterance in call:
            lead = samples(0.5) + int(random.integers(FRAME))
            tail = samples(MISSED_AFTER_S)
            tail -= (lead + len(utterance.audio) + tail) % FRAME
            audio = np.concatenate([noise(lead, random), utterance.audio, noise(tail, random)])
            frames = await stream.analyse(pcm(audio + room.normal(0, hiss, len(audio))))
            recordings.append(Recording(utterance, now + lead, frames))
            now += len(audio)
        return recordings

    async def record_all() -> list[list[Recording]]:
        detector = VoiceDetector()
        return await asyncio.gather(*(record_call(detector, call) for call in calls))

    random, room = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    return asyncio.run(record_all())


@dataclass
class Exchange:
    """The gateway's and the engines' side of one utterance."""

    taker: TurnTaker
    recording: Recording
    engines: Engines
    outcome: Outcome
    transcripts: list[tuple[float, int, str]] = field(default_factory=list)
    reply_ready: float | None = None
    reply_starts: float = math.inf

    def play(self) -> Outcome:
        self.taker.tutor_said(self.engines.question)
        for frame in self.recording.frames:
            now = (self.taker.now + FRAME) / RATE
            while self.transcripts and self.transcripts[0][0] <= now:
                due, request, text = self.transcripts.pop(0)
                self.obey(self.taker.transcribed(request, text), due)
            if self.reply_starts <= now:
                self.start_reply()
            self.obey(self.taker.hear(frame), now)
        self.taker.tutor_finished()
        return self.outcome

    def start_reply(self) -> None:
        speech_end = (self.recording.start + self.recording.utterance.speech_end) / RATE
        self.outcome.gap_s = min(self.outcome.gap_s, self.reply_starts + TRANSIT_S - speech_end)
        self.reply_starts = math.inf
        self.taker.tutor_started()

    def obey(self, actions: list[Action], now: float) -> None:
        for action in actions:
            match action:
                case Transcribe(request, start, end):
                    offset = self.recording.start
                    text = self.recording.utterance.heard(start - offset, end - offset)
                    due = now + self.engines.transcript_s
                    self.transcripts.append((due, request, self.engines.style(text)))
                    self.outcome.transcripts += 1
                case Prepare():
                    self.reply_ready = now + self.engines.first_audio_s
                case Discard():
                    self.reply_ready = None
                    self.outcome.dropped += 1
                case EndTurn(continues=continues):
                    ready = self.reply_ready or now + self.engines.first_audio_s
                    self.reply_ready, self.reply_starts = None, max(now, ready)
                    self.outcome.replies += 1
                    self.outcome.turns += not continues
                case Interrupt():
                    self.reply_starts = math.inf


def hold_call(call: list[Recording], patience: Patience, engines: Engines) -> list[Outcome]:
    taker = TurnTaker(PauseHabits(), patience=patience)
    return [
        Exchange(taker, one, engines, Outcome(one.utterance, index)).play()
        for index, one in enumerate(call)
    ]
