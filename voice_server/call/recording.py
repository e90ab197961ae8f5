"""The timing of the speech in a whole recording, which needs no turn-taking."""

from itertools import pairwise

from memory.transcript import Speech
from voice_server.call.turns.detection import VoiceDetector
from voice_server.call.turns.frames import FRAME, RATE
from voice_server.call.turns.machine import SPEECH_OPENS
from voice_server.call.turns.turn import SHORTEST_PAUSE

_FRAME_S = FRAME / RATE


async def measure_speech(detector: VoiceDetector, pcm: bytes) -> Speech | None:
    """None if nobody speaks in it."""
    frames = await detector.stream().analyse(pcm)
    spoken = [at for at, frame in enumerate(frames) if frame.speech >= SPEECH_OPENS]
    if len(spoken) < 2:
        return None
    gaps = ((later - at - 1) * _FRAME_S for at, later in pairwise(spoken))
    return Speech(
        seconds=(spoken[-1] + 1 - spoken[0]) * _FRAME_S,
        pauses=tuple(gap for gap in gaps if gap >= SHORTEST_PAUSE / RATE),
    )
