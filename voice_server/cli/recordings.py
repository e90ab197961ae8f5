"""The audio files that commands are given."""

import asyncio
from pathlib import Path

from voice_server.audio_files import read_audio
from voice_server.errors import Refusal, SetupError

# "Yesterday I went to the market with my sister.", synthesised by a Piper voice.
SAMPLE = Path(__file__).with_name("sample.flac")


async def read_turn(path: Path) -> bytes:
    if not await asyncio.to_thread(path.is_file):
        raise SetupError(f"{path}: there is no such file.")
    try:
        return await read_audio(path)
    except Refusal as refusal:
        raise SetupError(refusal.message.replace("audio", str(path), 1)) from None
