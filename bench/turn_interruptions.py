"""What stops the tutor and what does not, and what listening costs in CPU.

    uv run --group bench python -m bench.turn_interruptions DATA/speechocean762

Recorded learners play both parts. The coughs, hums and fans are synthetic.
"""

import argparse
import asyncio
import json
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import fftconvolve

from bench.turn_calls import Utterance, noise, read_speakers
from memory.observations import PauseHabits
from tests.call.turns import sounds
from voice_server.call.turns.actions import Interrupt, Transcribe
from voice_server.call.turns.detection import VoiceDetector
from voice_server.call.turns.frames import FRAME, RATE, samples
from voice_server.call.turns.machine import TurnTaker

Audio = NDArray[np.float64]
TRIALS = 100
ONSET = samples(2)
PACKET = samples(0.02)
random = np.random.default_rng(0)


def spoken(utterance: Utterance) -> Audio:
    return utterance.audio[utterance.speech_start : utterance.speech_end].astype(float)


def tutor_voice(utterances: list[Utterance]) -> Audio:
    voice = np.concatenate([spoken(utterances[i]) for i in random.choice(len(utterances), 6)])
    return voice[: samples(5)] * 3000 / voice.std()


def echo_of(voice: Audio, gain_db: float) -> Audio:
    """50 to 400 ms late, in a room that rings for 0.3 s."""
    room = random.normal(0, 0.02, samples(0.3)) * np.logspace(0, -3, samples(0.3))
    room[0] = 1
    late = np.pad(fftconvolve(voice, room), (samples(random.uniform(0.05, 0.4)), 0))
    return late[: len(voice)] * 10 ** (gain_db / 20)


async def stopped_at(detector: VoiceDetector, tutor: Audio, sound: Audio, echo: Audio) -> float:
    """Seconds from the sound's start until the tutor is stopped, with no help from a transcript."""
    microphone = echo + noise(len(tutor), random)
    sound = sound[: len(tutor) - ONSET]
    microphone[ONSET : ONSET + len(sound)] += sound
    taker = TurnTaker(PauseHabits())
    taker.tutor_started()
    taker.tutor_audio(sounds.pcm(tutor), RATE)
    for frame in await detector.stream().analyse(sounds.pcm(microphone)):
        if Interrupt() in taker.hear(frame):
            return (taker.now - ONSET) / RATE
    return np.inf


async def measure_interruptions(utterances: list[Utterance]) -> None:
    detector = VoiceDetector()
    fluent = [one for one in utterances if not one.longest_pause_s]

    def learner(trial: int) -> Audio:
        # The labelled start is about a frame after the true one.
        one = utterances[trial * len(utterances) // TRIALS]
        return one.audio[max(0, one.speech_start - FRAME) :].astype(float)

    cases = {
        "speech": (learner, -200),
        "speech over echo 20 dB down": (learner, -20),
        "speech over echo 10 dB down": (learner, -10),
        "echo 20 dB down": (lambda _: np.zeros(1), -20),
        "echo 6 dB down": (lambda _: np.zeros(1), -6),
        "cough": (lambda _: sounds.cough(random), -200),
        "mm-hm": (lambda _: sounds.mm_hm(random), -200),
        "fan": (lambda _: sounds.fan(3, random), -200),
    }
    for label, (sound, echo_db) in cases.items():
        voices = [tutor_voice(fluent) for _ in range(TRIALS)]
        trials = (
            stopped_at(detector, voice, sound(trial), echo_of(voice, echo_db))
            for trial, voice in enumerate(voices)
        )
        delays = np.array(await asyncio.gather(*trials))
        stops = delays[np.isfinite(delays)]
        figures = {"label": label, "trials": TRIALS, "stopped": len(stops)}
        if sound is learner:
            figures["within_300_ms"] = int(((stops > 0) & (stops <= 0.3)).sum())
            figures["p50_ms"], figures["p90_ms"] = np.percentile(1000 * stops, [50, 90]).round()
        print(json.dumps(figures))


async def measure_cpu(utterance: Utterance, calls: int, seconds: int = 14) -> None:
    """Calls in real time, each saying one sentence, less the cost of delivering the packets."""
    detector, loop = VoiceDetector(), asyncio.get_running_loop()
    speech = spoken(utterance)
    audio = np.concatenate([speech, noise(samples(seconds) - len(speech), random)])
    reply = sounds.pcm(noise(samples(0.1), random))

    async def call(index: int, *, listen: bool) -> None:
        stream, taker = detector.stream(), TurnTaker(PauseHabits())
        pcm, began = packets[index], loop.time() + 0.02 * index / calls
        for step in range(seconds * 50):
            await asyncio.sleep(began + 0.02 * step - loop.time())
            if not listen:
                continue
            if step % 10 == 0:
                taker.tutor_audio(reply, RATE)
            for frame in await stream.analyse(pcm[2 * PACKET * step : 2 * PACKET * (step + 1)]):
                for action in taker.hear(frame):
                    if isinstance(action, Transcribe):
                        taker.transcribed(action.request, utterance.stretches[-1].after)

    packets = [sounds.pcm(np.roll(audio, i * len(audio) // calls)) for i in range(calls)]
    costs = []
    for listen in (False, True):
        before = time.process_time()
        await asyncio.gather(*(call(index, listen=listen) for index in range(calls)))
        costs.append(1000 * (time.process_time() - before) / calls / seconds)
    print(json.dumps({"calls": calls, "cpu_ms_per_call_s": round(costs[1] - costs[0], 2)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with clips.jsonl and heard.jsonl")
    parser.add_argument("--calls", type=int, default=100, help="for the CPU figure; 0 skips it")
    args = parser.parse_args()
    utterances = [one for said in read_speakers(args.data).values() for one in said]
    asyncio.run(measure_interruptions(utterances))
    if args.calls:
        three_seconds = min(utterances, key=lambda one: abs(len(spoken(one)) - samples(3)))
        asyncio.run(measure_cpu(three_seconds, args.calls))


if __name__ == "__main__":
    main()
