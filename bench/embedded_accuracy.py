"""Word error rates of the embedded recogniser, and of the voice as the recogniser hears it.

    python -m bench.embedded_accuracy {clips,long,voice} DATA

TUTOR_STT_MODEL and TUTOR_TTS_MODEL choose other models.
"""

import argparse
import asyncio
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voice_server.engines.embedded.english.spoken_form import spoken_form
from voice_server.engines.embedded.hearing import load_recognizer
from voice_server.engines.embedded.voice import load_voice
from voice_server.engines.protocols import HEARING_RATE, SPEAKING_RATE, Recognizer
from voice_server.settings import Settings


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", spoken_form(text).lower().replace("'", ""))


def edit_distance(said: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for index, word in enumerate(said, 1):
        above, row = row, [index]
        for other, (diagonal, up) in zip(heard, pairwise(above), strict=True):
            row.append(min(up + 1, row[-1] + 1, diagonal + (word != other)))
    return row[-1]


def report(name: str, pairs: list[tuple[str, str]]) -> None:
    errors = sum(edit_distance(words(said), words(heard)) for said, heard in pairs)
    total = sum(len(words(said)) for said, _ in pairs)
    empty = sum(not heard for _, heard in pairs)
    print(f"{name}: {errors / total:.1%} of {total} words; {empty} of {len(pairs)} came back empty")


def read_rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def read_clip(data: Path, row: dict) -> bytes:
    return soundfile.read(data / "speechocean762" / row["file"], dtype="int16")[0].tobytes()


async def clips(recognizer: Recognizer, data: Path) -> None:
    rows = read_rows(data / "speechocean762/clips.jsonl")
    heard = [(row["text"], await recognizer.transcribe(read_clip(data, row))) for row in rows]
    report("all", [(said, each.text) for said, each in heard])
    for low, high in pairwise((0, 0.5, 0.7, 0.85, 1)):
        pairs = [(said, each.text) for said, each in heard if low < (each.confidence or 0) <= high]
        report(f"confidence {low} to {high}", pairs)


async def long(recognizer: Recognizer, data: Path) -> None:
    """Ten clips of one speaker, joined into one turn, against the same clips one at a time."""
    rows = [r for r in read_rows(data / "speechocean762/clips.jsonl") if r["group"] == "series"]
    apart, joined = [], []
    for speaker in sorted({row["speaker"] for row in rows})[::2]:
        own = [row for row in rows if row["speaker"] == speaker]
        said, audio = " ".join(row["text"] for row in own), [read_clip(data, row) for row in own]
        apart.append((said, " ".join([(await recognizer.transcribe(a)).text for a in audio])))
        joined.append((said, (await recognizer.transcribe(b"".join(audio))).text))
    report("one at a time", apart)
    report("joined", joined)


async def voice(recognizer: Recognizer, data: Path) -> None:
    """The last lines of PersonaChat, none of which was used to tune the phonemes."""
    dialogues = read_rows(data / "personachat/dialogues.jsonl")
    lines = [turn["text"] for dialogue in dialogues for turn in dialogue["turns"]]
    lines = [re.sub(r" ([.,?!])", r"\1", line) for line in lines if re.search("[.?!]$", line)]
    settings = Settings()
    synthesizer = load_voice(settings.tts_model, settings.model_dir)
    pairs = []
    for line in lines[-80:]:
        spoken = np.frombuffer(b"".join([pcm async for pcm in synthesizer.speak(line)]), "<i2")
        pcm = soxr.resample(spoken, SPEAKING_RATE, HEARING_RATE).tobytes()
        pairs.append((line, (await recognizer.transcribe(pcm)).text))
    synthesizer.close()
    report("round trip", pairs)


def main() -> None:
    measures = {measure.__name__: measure for measure in (clips, long, voice)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    settings = Settings()
    recognizer = load_recognizer(settings.stt_model, settings.model_dir)
    asyncio.run(measures[arguments.measure](recognizer, arguments.data))
    recognizer.close()


if __name__ == "__main__":
    main()
