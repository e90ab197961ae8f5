"""Turns microphone audio into frames, with one run of Silero for all the calls that need it."""

import asyncio
import math
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import onnxruntime

from voice_server.call.turns.acoustics import CONTEXT, Floats, pitch_and_brightness
from voice_server.call.turns.frames import FRAME, RATE, SILENT_DB, Frame

FRAME_BYTES = 2 * FRAME
BATCH_INTERVAL_S = 0.008  # The most that a frame waits for company. A lone call never waits.
FLOOR_MARGIN_DB = 4.0  # Steady noise wanders this far above its floor.
FLOOR_RISE = 0.05  # How fast the floor follows louder noise, per frame.
LOUDEST_FLOOR_DB = -45.0  # In a noisier room quiet speech could hide at the floor.
SETTLING_FRAMES = 8  # Silero hears this much of each silence, so that its state knows of it.
SURELY_NOISE = 0.1


@dataclass(slots=True)
class _Job:
    window: Floats
    state: Floats  # Silero's memory of the call, updated in place.
    result: asyncio.Future[tuple[float, float, float]]


class VoiceDetector:
    """One for the process. A batch is short enough to run on the event loop."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        model = (files(__package__) / "data" / "silero_vad.onnx").read_bytes()
        self._silero = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._jobs: list[_Job] = []
        self._scheduled: asyncio.Handle | None = None
        self._last_run = -math.inf

    def stream(self) -> "VoiceStream":
        return VoiceStream(self)

    def judge(
        self, window: Floats, state: Floats, *, hurry: bool
    ) -> asyncio.Future[tuple[float, float, float]]:
        """The window's speech probability, pitch and brightness, once its batch has run."""
        loop = asyncio.get_running_loop()
        job = _Job(window, state, loop.create_future())
        self._jobs.append(job)
        if hurry and self._scheduled:
            self._scheduled.cancel()
        if hurry or not self._scheduled:
            delay = 0 if hurry else max(0, self._last_run + BATCH_INTERVAL_S - loop.time())
            self._scheduled = loop.call_later(delay, self._run_batch)
        return job.result

    def _run_batch(self) -> None:
        jobs, self._jobs, self._scheduled = self._jobs, [], None
        self._last_run = asyncio.get_running_loop().time()
        windows = np.array([job.window for job in jobs])
        states = np.array([job.state for job in jobs]).swapaxes(0, 1)
        feed = {"input": windows, "state": states, "sr": np.array(RATE)}
        speech, states = self._silero.run(None, feed)
        results = zip(speech[:, 0].tolist(), *pitch_and_brightness(windows), strict=True)
        for job, state, result in zip(jobs, states.swapaxes(0, 1), results, strict=True):
            job.state[:] = state
            if not job.result.cancelled():
                job.result.set_result(result)


class VoiceStream:
    """One call's audio. Await each `analyse` before the next."""

    def __init__(self, detector: VoiceDetector) -> None:
        self._detector = detector
        self._unread = bytes(2 * CONTEXT)
        self._state = np.zeros((2, 128), np.float32)
        self._floor = SILENT_DB
        self._frames_of_noise = 0

    async def analyse(self, pcm: bytes) -> list[Frame]:
        """The frames that this 16 kHz, 16-bit audio completes. Other calls run between them."""
        audio = self._unread + pcm
        count = (len(audio) - 2 * CONTEXT) // FRAME_BYTES
        self._unread = audio[count * FRAME_BYTES :]
        frames = []
        for index in range(count):
            whole = np.frombuffer(audio, "<i2", CONTEXT + FRAME, index * FRAME_BYTES)
            window = np.multiply(whole, 1 / 32768, dtype=np.float32)
            frames.append(await self._frame(window, behind=index > 0))
        return frames

    async def _frame(self, window: Floats, *, behind: bool) -> Frame:
        fresh = window[CONTEXT:]
        level = 10 * math.log10(float(fresh.dot(fresh)) / FRAME + 10 ** (SILENT_DB / 10))
        at_floor = level < min(self._floor, LOUDEST_FLOOR_DB) + FLOOR_MARGIN_DB
        if at_floor and self._frames_of_noise >= SETTLING_FRAMES:
            frame = Frame(0.0, level)
            if behind:
                await asyncio.sleep(0)
        else:
            speech, pitch, brightness = await self._detector.judge(
                window, self._state, hurry=behind
            )
            self._frames_of_noise = self._frames_of_noise + 1 if speech < SURELY_NOISE else 0
            # Silero lingers for a few frames after speech, where the level already shows silence.
            frame = Frame(0.0 if at_floor else speech, level, pitch, brightness)
        if self._frames_of_noise:
            self._follow_floor(level)
        return frame

    def _follow_floor(self, level: float) -> None:
        if self._floor == SILENT_DB:
            self._floor = level
        rate = FLOOR_RISE if level > self._floor else 0.3
        self._floor += rate * min(level - self._floor, 2 * FLOOR_MARGIN_DB)
