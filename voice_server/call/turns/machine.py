"""Decides whose turn it is. Pure: events go in, actions come out, and frames are the clock."""

from dataclasses import dataclass
from enum import Enum, auto

from memory.observations import PauseHabits
from voice_server.call.turns.actions import (
    Action,
    Discard,
    EndTurn,
    Goodbye,
    Interrupt,
    Nudge,
    Prepare,
)
from voice_server.call.turns.echo import EchoGuard
from voice_server.call.turns.ending import Patience
from voice_server.call.turns.frames import FRAME, Frame, samples
from voice_server.call.turns.onset import Onset, has_vowel
from voice_server.call.turns.turn import PRE_ROLL, Turn
from voice_server.call.turns.words import only_listening, repeats, says_nothing

SPEECH_OPENS, SPEECH_CLOSES = 0.5, 0.35
TRANSCRIBE_AFTER = 2 * FRAME
TRANSCRIPT_OVERDUE = samples(30)
PREPARE_AHEAD = samples(0.45)  # About what a quick model and voice need for their first audio.
NOISE_FORGOTTEN = samples(1.2)  # Until then, a wordless sound may be the start of a turn.
LONGEST_TURN = samples(120)
CUT_IN = samples(1.5)  # Speech this soon after the tutor's first sound means it began too early.
RESUMABLE_UNANSWERED = samples(15)
LAST_SYLLABLES = samples(0.8)  # A "yes" this close to the tutor's end is an answer.
LATEST_ECHO = samples(0.5)
HELD_FLOOR_PAUSE = samples(1)
NUDGE_AFTER, GOODBYE_AFTER = samples(15), samples(45)
NUDGE_AFTER_FALSE_ALARM = samples(4)  # The tutor was stopped, and then no words came.
MORE_TIME_FACTOR, MORE_TIME_S = 1.5, 1.0
LONG_FORM_WAIT_S = 5.0
TUTOR_TEXT_KEPT = 1000


class Tutor(Enum):
    LISTENING = auto()
    THINKING = auto()
    SPEAKING = auto()


@dataclass(frozen=True)
class LongForm:
    think: int
    speak: int


class TurnTaker:
    def __init__(
        self,
        habits: PauseHabits,
        *,
        push_to_talk: bool = False,
        more_time: bool = False,
        patience: Patience | None = None,
    ) -> None:
        self.push_to_talk = push_to_talk
        self.more_time = more_time
        self.now = 0
        self._patience = patience or Patience(habits)
        self._echo = EchoGuard()
        self._onset = Onset()
        self._in_speech = False
        self._last_speech = 0
        self._turn: Turn | None = None
        self._wait: int | None = None  # The silence that ends the turn, given its transcript.
        self._prepared = False
        self._requests = 0
        self._answered: Turn | None = None  # The last turn, while the learner may still resume it.
        self._used_until = 0  # Audio before this belongs to an earlier turn.
        self._long_form: LongForm | None = None
        self._holding_floor = False  # Time ran out, so the learner's run-on does not interrupt.
        self._tutor = Tutor.LISTENING
        self._tutor_since = 0
        self._tutor_text = ""
        self._idle_since = 0
        self._prompts = 0  # A nudge, then a goodbye.

    @property
    def keep_from(self) -> int:
        """No later action refers to audio before this."""
        turn = self._answered or self._turn
        return turn.audio_start if turn else max(self._used_until, self.now - PRE_ROLL)

    def hear(self, frame: Frame) -> list[Action]:
        self.now += FRAME
        speech = self._is_learner(frame)
        self._onset.hear(frame if speech else None)
        actions = self._add_speech(frame) if speech else []
        return actions + self._advance()

    def transcribed(self, request: int, text: str) -> list[Action]:
        if self._turn is None or request not in self._turn.requests:
            return []
        self._turn.answer(request, text)
        return self._advance()

    def commit(self) -> list[Action]:
        """The learner says that their turn is over."""
        if self._turn is None:
            return []
        self._turn.closed = True
        return self._advance()

    def typed(self) -> list[Action]:
        """A typed turn replaces any speech in progress. The caller stops the tutor and replies."""
        self._long_form, self._prompts = None, 0
        return self.tutor_announces()

    def tutor_announces(self) -> list[Action]:
        """The tutor takes the floor unasked, as for a greeting, a prompt or a goodbye."""
        actions = self._drop_turn()
        self._forget_answered()
        self._echo.flush()
        self._set_tutor(Tutor.THINKING)
        return actions

    def allow(self, think_s: float, speak_s: float) -> None:
        """The next turn is a long answer, with time to think first and a limit on its length."""
        self._long_form = LongForm(samples(think_s), samples(speak_s))

    def tutor_started(self) -> None:
        self._set_tutor(Tutor.SPEAKING)

    def tutor_said(self, text: str) -> None:
        self._tutor_text = f"{self._tutor_text} {text}"[-TUTOR_TEXT_KEPT:]

    def tutor_audio(self, pcm: bytes, sample_rate: int) -> None:
        """The tutor's 16-bit audio as it is sent. It plays after whatever was sent before."""
        self._echo.play(pcm, sample_rate)

    def tutor_finished(self) -> None:
        """Playback is over, or the reply failed. Harmless after an `Interrupt`."""
        if self._tutor is Tutor.LISTENING:
            return
        self._set_tutor(Tutor.LISTENING)
        self._forget_answered()
        self._echo.flush()  # The microphone's clock may have stood still while the tutor spoke.
        self._holding_floor = False

    def _set_tutor(self, state: Tutor) -> None:
        self._tutor, self._tutor_since, self._idle_since = state, self.now, self.now

    def _is_learner(self, frame: Frame) -> bool:
        self._echo.hear(frame.level)
        self._in_speech = frame.speech >= (SPEECH_CLOSES if self._in_speech else SPEECH_OPENS)
        if self._turn and self._turn.goes_on_in(frame):
            self._in_speech = True
        if not self._in_speech or self._echo.explains_last_frame():
            return False
        if self.now - self._last_speech > HELD_FLOOR_PAUSE:
            self._holding_floor = False
        self._last_speech = self.now
        return not self._holding_floor

    def _add_speech(self, frame: Frame) -> list[Action]:
        if self._turn is None:
            self._turn = Turn.beginning(self.now - FRAME, self._used_until)
            self._turn.over_tutor = self._tutor is Tutor.SPEAKING
        if self._turn.closed:
            return []
        self._turn.add(frame, self.now)
        actions = self._discard()
        if self._tutor is not Tutor.LISTENING and self._onset.wants_the_floor:
            actions += self._interrupt(self._turn)
        return actions

    def _interrupt(self, turn: Turn) -> list[Action]:
        self._set_tutor(Tutor.LISTENING)
        self._idle_since -= NUDGE_AFTER - NUDGE_AFTER_FALSE_ALARM
        self._prompts = 0
        self._echo.flush()
        if self._answered:
            turn.resume(self._answered)
            self._answered, self._wait, self._long_form = None, None, None
        return [Interrupt()]

    def _advance(self) -> list[Action]:
        turn = self._turn
        began = turn.start if turn else self.now
        resumable = CUT_IN if self._tutor is Tutor.SPEAKING else RESUMABLE_UNANSWERED
        if began > self._tutor_since + resumable:
            self._forget_answered()
        if turn is None:
            return self._mind_silence()
        limit = self._long_form.speak if self._long_form else LONGEST_TURN
        if not turn.closed and self.now - turn.start >= limit:
            turn.closed = self._holding_floor = True
        silence = self.now - turn.sound_end
        if turn.untranscribed:
            if not (turn.closed or silence >= TRANSCRIBE_AFTER or turn.part_is_full(self.now)):
                return []
            if turn.is_a_click:
                return self._drop_turn()
            return self._transcribe(turn)
        if silence >= TRANSCRIPT_OVERDUE:
            turn.give_up_waiting()
        if not turn.transcribed:
            return []
        if turn.deserves_second_hearing(self.now):
            return self._transcribe(turn)
        if self._tutor is not Tutor.LISTENING:
            return self._judge_aside(turn, silence)
        return self._judge_pause(turn, silence)

    def _transcribe(self, turn: Turn) -> list[Action]:
        self._requests += 1
        return [turn.ask(self._requests, self.now)]

    def _judge_aside(self, turn: Turn, silence: int) -> list[Action]:
        """The tutor has the floor, and the sound alone did not take it. Its words may."""
        if not self._is_void(turn) and (turn.closed or self._has_something_to_say(turn)):
            return self._interrupt(turn) + self._advance()
        return self._drop_turn() if turn.closed or silence >= LAST_SYLLABLES else []

    def _judge_pause(self, turn: Turn, silence: int) -> list[Action]:
        if self._wait is None:
            if self._is_void(turn):
                return self._drop_turn() if turn.closed or silence >= NOISE_FORGOTTEN else []
            self._wait = samples(self._wait_s(turn))
        if turn.closed or (silence >= self._wait and not self.push_to_talk):
            return self._end(turn)
        if not self._prepared and not self.push_to_talk and silence >= self._wait - PREPARE_AHEAD:
            self._prepared = True
            return [Prepare(turn.text, turn.continues)]
        return []

    @staticmethod
    def _has_something_to_say(turn: Turn) -> bool:
        """Recognisers find words in a cough or a hum, so the sound must bear them out."""
        return has_vowel(turn.frames) and not only_listening(turn.text)

    def _is_void(self, turn: Turn) -> bool:
        """Whether this is noise, the tutor's echo or a listener's murmur."""
        if says_nothing(turn.text):
            return True
        if self._tutor is not Tutor.LISTENING:
            return turn.over_tutor and repeats(turn.text, self._tutor_text)
        after_tutor = turn.sound_end - self._tutor_since
        if turn.over_tutor and after_tutor < LATEST_ECHO and repeats(turn.text, self._tutor_text):
            return True
        thinking = self._long_form is not None and after_tutor < self._long_form.think
        unasked = thinking or (turn.over_tutor and after_tutor < -LAST_SYLLABLES)
        return unasked and not turn.closed and not self._has_something_to_say(turn)

    def _wait_s(self, turn: Turn) -> float:
        wait_s = self._patience.wait_s(turn, self._tutor_text)
        if self.more_time:
            wait_s = wait_s * MORE_TIME_FACTOR + MORE_TIME_S
        return max(wait_s, LONG_FORM_WAIT_S) if self._long_form else wait_s

    def _end(self, turn: Turn) -> list[Action]:
        self._turn, self._wait, self._prepared, self._answered = None, None, False, turn
        if turn.closed or self._long_form:
            self._forget_answered()
        self._used_until, self._long_form, self._prompts = turn.audio_end, None, 0
        self._tutor_text = ""
        self._set_tutor(Tutor.THINKING)
        return [EndTurn(turn.text, turn.speech, turn.audio_start, turn.audio_end, turn.continues)]

    def _forget_answered(self) -> None:
        if self._answered:
            self._patience.learn(self._answered)
        self._answered = None

    def _drop_turn(self) -> list[Action]:
        self._turn = None
        return self._discard()

    def _discard(self) -> list[Action]:
        prepared, self._prepared, self._wait = self._prepared, False, None
        return [Discard()] if prepared else []

    def _mind_silence(self) -> list[Action]:
        if self._tutor is not Tutor.LISTENING or self._prompts > 1:
            return []
        allowed = GOODBYE_AFTER if self._prompts else NUDGE_AFTER
        if self.more_time or self.push_to_talk:
            allowed *= 2
        if self._long_form and not self._prompts:
            allowed += self._long_form.think
        if self.now - self._idle_since < allowed:
            return []
        self._prompts, self._idle_since = self._prompts + 1, self.now
        return [Nudge() if self._prompts == 1 else Goodbye()]
