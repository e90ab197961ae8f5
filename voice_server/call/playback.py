"""How much of a reply the learner has heard. Pure: the time is an argument, in seconds."""

import re
from dataclasses import dataclass

from voice_server.engines.protocols import SPEAKING_RATE

# Synthesised speech ends in a little silence, and clients report in steps.
_AS_GOOD_AS_WHOLE_S = 0.15


@dataclass
class _Piece:
    text: str
    start: int  # In samples of the reply's audio.
    samples: int = 0


class Playback:
    def __init__(self) -> None:
        self.ends_at = 0.0  # When the client will have played all that was sent.
        self._pieces: list[_Piece] = []
        self._sent = 0
        self._last_piece_whole = True
        self._reported_s: float | None = None
        self._stopped_s: float | None = None

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self._pieces)

    def begin_piece(self, text: str) -> None:
        self._pieces.append(_Piece(text, self._sent))
        self._last_piece_whole = False

    def add_audio(self, samples: int, now: float) -> None:
        self._pieces[-1].samples += samples
        self._sent += samples
        self.ends_at = max(self.ends_at, now) + samples / SPEAKING_RATE

    def end_piece(self) -> None:
        self._last_piece_whole = True

    def report(self, played_s: float, now: float) -> None:
        self._reported_s = min(played_s, self._sent / SPEAKING_RATE)
        self.ends_at = now + self._sent / SPEAKING_RATE - self._reported_s

    def stop(self, now: float) -> None:
        self._stopped_s = self._played_s(now)

    def heard(self, now: float) -> str:
        """Whole pieces, and the whole words of a piece that was cut."""
        played, heard = self._played_s(now) * SPEAKING_RATE, ""
        for piece in self._pieces:
            length = piece.samples
            if piece is self._pieces[-1] and not self._last_piece_whole:
                length = max(length, _expected_samples(piece.text))
            slack = min(_AS_GOOD_AS_WHOLE_S * SPEAKING_RATE, length / 4)
            if played < piece.start + length - slack:
                share = max(0, played - piece.start) / (length or 1)
                return (heard + _whole_words(piece.text, share)).strip()
            heard += piece.text
        return heard.strip()

    def _played_s(self, now: float) -> float:
        if self._reported_s is not None:
            return self._reported_s
        if self._stopped_s is not None:
            return self._stopped_s
        return max(0, self._sent / SPEAKING_RATE - max(0, self.ends_at - now))


def _expected_samples(text: str) -> int:
    """For a piece whose audio is still coming: speech runs at about 15 characters a second."""
    return len(text) * SPEAKING_RATE // 15


def _whole_words(text: str, share: float) -> str:
    ends = [word.end() for word in re.finditer(r"\S+", text) if word.end() <= share * len(text)]
    return text[: ends[-1]] if ends else ""
