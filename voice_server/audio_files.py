"""Reads ordinary audio files. FFmpeg runs as a child, which keeps its GPL code and its parsers
out of our process."""

import asyncio
from pathlib import Path
from subprocess import DEVNULL, PIPE

from imageio_ffmpeg import get_ffmpeg_exe

from voice_server import limits
from voice_server.engines.protocols import HEARING_RATE
from voice_server.errors import Refusal

_DEADLINE_S = 15
# Playlists are left out: they name other files and hosts.
_FORMATS = "wav,w64,flac,mp3,ogg,mov,matroska,aac,aiff,caf,au,amr,asf"


async def read_audio(path: Path) -> bytes:
    """One turn's speech, as mono 16-bit PCM at HEARING_RATE."""
    ffmpeg = await asyncio.create_subprocess_exec(
        *(get_ffmpeg_exe(), "-v", "quiet", "-protocol_whitelist", "file"),
        *("-format_whitelist", _FORMATS, "-i", f"file:{path}", "-vn"),
        *("-t", str(limits.TURN_SECONDS + 1), "-ac", "1", "-ar", str(HEARING_RATE)),
        *("-f", "s16le", "-"),
        stdin=DEVNULL,
        stdout=PIPE,
    )
    try:
        pcm, _ = await asyncio.wait_for(ffmpeg.communicate(), _DEADLINE_S)
    except TimeoutError:
        pcm = b""
    finally:
        if ffmpeg.returncode is None:
            ffmpeg.kill()
    if not pcm:
        message = "audio: no sound could be read. Use WAV, FLAC, MP3, M4A, Ogg or WebM."
        raise Refusal(422, "bad_audio", message)
    if len(pcm) > 2 * HEARING_RATE * limits.TURN_SECONDS:
        message = f"audio: a turn lasts up to {limits.TURN_SECONDS} s. Split the recording."
        raise Refusal(413, "turn_too_long", message)
    return pcm
