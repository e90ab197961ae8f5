"""A learner's turn in the making: its sound, its pauses and its transcript."""

from dataclasses import dataclass, field

from memory.transcript import Speech
from voice_server.call.turns.actions import Transcribe
from voice_server.call.turns.frames import FRAME, RATE, SILENT_DB, Frame, samples
from voice_server.call.turns.words import words_of

FAINT_SPEECH = 0.1
FRAMES_OF_A_CLICK, FRAMES_OF_A_WORD = 1, 8
PRE_ROLL = samples(0.3)  # The detector notices a word after its first consonant.
POST_ROLL = samples(0.3)
SHORTEST_PAUSE = samples(0.15)  # Anything shorter may be a consonant.
# Each pause has the current part transcribed afresh, since context helps the recogniser. A part
# is settled once it is long, so that the cost of a turn grows linearly.
PART_SETTLES = samples(8)
LONGEST_PART = samples(25)  # Whisper hears 30 s at most.


@dataclass
class Part:
    start: int
    end: int = 0
    asked: int = 0  # The latest request.
    text: str = ""
    text_from: int = 0  # The request that gave the text.
    waiting: bool = False


@dataclass
class Turn:
    start: int
    sound_end: int
    parts: list[Part]
    frames: list[Frame] = field(default_factory=list)  # Those with speech in them.
    loudest: float = SILENT_DB
    pauses: list[float] = field(default_factory=list)
    requests: dict[int, Part] = field(default_factory=dict)
    untranscribed: bool = False  # Speech has come since the last request.
    over_tutor: bool = False  # It began while the tutor could be heard.
    cut_in_s: float = 0.0  # The pause in which the tutor began too early, if it did.
    closed: bool = False  # It takes no more speech, and ends once it is transcribed.

    @classmethod
    def beginning(cls, at: int, earliest_audio: int) -> "Turn":
        return cls(at, at, [Part(max(earliest_audio, at - PRE_ROLL))])

    @property
    def audio_start(self) -> int:
        return self.parts[0].start

    @property
    def audio_end(self) -> int:
        return self.parts[-1].end

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts if part.text)

    @property
    def continues(self) -> bool:
        return self.cut_in_s > 0

    @property
    def is_a_click(self) -> bool:
        return len(self.frames) <= FRAMES_OF_A_CLICK

    @property
    def transcribed(self) -> bool:
        return not self.untranscribed and not any(part.waiting for part in self.parts)

    @property
    def speech(self) -> Speech:
        return Speech(seconds=(self.sound_end - self.start) / RATE, pauses=tuple(self.pauses))

    def add(self, frame: Frame, end: int) -> None:
        start, part = end - FRAME, self.parts[-1]
        paused = start - self.sound_end >= SHORTEST_PAUSE
        if paused:
            self.pauses.append((start - self.sound_end) / RATE)
        longest = PART_SETTLES if paused else LONGEST_PART
        if not self.untranscribed and part.asked and start - part.start >= longest:
            self.parts.append(Part(max(part.end, start - PRE_ROLL)))
        self.frames.append(frame)
        self.loudest = max(self.loudest, frame.level)
        self.sound_end, self.untranscribed = end, True

    def goes_on_in(self, frame: Frame) -> bool:
        """The detector is slow to trust a voice after a pause. One as loud as before is enough."""
        return frame.speech >= FAINT_SPEECH and frame.pitch > 0 and frame.level > self.loudest - 18

    def deserves_second_hearing(self, now: int) -> bool:
        """The first request is hasty. If it found no words, the fading end may make them clear."""
        cut_short = self.audio_end < self.sound_end + POST_ROLL <= now
        return cut_short and not self.parts[-1].text and len(self.frames) >= FRAMES_OF_A_WORD

    def resume(self, earlier: "Turn") -> None:
        """Become the second half of a turn that was answered too soon."""
        self.cut_in_s = (self.start - earlier.sound_end) / RATE
        self.pauses = [*earlier.pauses, self.cut_in_s, *self.pauses]
        self.frames = earlier.frames + self.frames
        self.parts = earlier.parts + self.parts
        self.start, self.over_tutor = earlier.start, False

    def part_is_full(self, now: int) -> bool:
        return now - self.parts[-1].start >= LONGEST_PART

    def ask(self, request: int, now: int) -> Transcribe:
        part = self.requests[request] = self.parts[-1]
        part.asked, part.waiting, part.end = request, True, min(now, self.sound_end + POST_ROLL)
        self.untranscribed = False
        return Transcribe(request, part.start, part.end)

    def answer(self, request: int, text: str) -> None:
        part = self.requests.pop(request)
        if request == part.asked:
            part.waiting = False
        if request > part.text_from and words_of(text):
            part.text, part.text_from = text.strip(), request

    def give_up_waiting(self) -> None:
        for request in list(self.requests):
            self.answer(request, "")
