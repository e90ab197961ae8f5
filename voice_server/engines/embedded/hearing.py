"""The embedded recogniser."""

import math
from pathlib import Path

from voice_server.engines.embedded import catalog
from voice_server.engines.embedded.spectrum import from_pcm, seconds
from voice_server.engines.embedded.whisper import Whisper
from voice_server.engines.embedded.workers import Stopped, Worker
from voice_server.engines.protocols import Transcript


def load_recognizer(model: str | None, model_dir: Path) -> "EmbeddedRecognizer":
    return EmbeddedRecognizer(Whisper(catalog.recognizer_folder(model, model_dir)))


class EmbeddedRecognizer:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper = whisper
        self._worker = Worker("recogniser")

    async def transcribe(self, pcm: bytes) -> Transcript:
        def job(stopped: Stopped) -> Transcript:
            samples = from_pcm(pcm)
            window = min(30, max(10, math.ceil(seconds(samples)) + 4))
            heard = self._whisper.decode(self._whisper.encode(samples, window))
            return (
                Transcript("")
                if heard.no_speech > 0.5
                else Transcript(heard.text, heard.confidence)
            )

        return await self._worker.run(job)

    def close(self) -> None:
        self._worker.close()
        self._whisper.close()
