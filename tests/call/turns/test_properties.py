"""Whatever happens in whatever order, the turn-taker keeps its promises to the call."""

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from memory.observations import PauseHabits
from tests.call.turns import sounds
from tests.call.turns.script import HUM, QUIET, VOWEL, Script, count
from voice_server.call.turns import words
from voice_server.call.turns.actions import Discard, EndTurn, Interrupt, Prepare, Transcribe
from voice_server.call.turns.frames import RATE, Frame
from voice_server.call.turns.machine import TurnTaker

frames = st.sampled_from([QUIET, QUIET, VOWEL, VOWEL, HUM]) | st.builds(
    Frame, st.floats(0, 1), st.floats(-90, 0), st.just(0) | st.floats(70, 500), st.floats(-90, 0)
)
texts = st.sampled_from(["", "Yes.", "um", "I have a dog.", "and the"]) | st.text(max_size=20)


class AnyCall(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.taker = TurnTaker(PauseHabits())
        self.asked = []
        self.prepared = self.tutor_has_floor = False
        self.kept_from = 0
        self.last_turn = None

    def check(self, actions):
        for action in actions:
            if isinstance(action, Transcribe | EndTurn):
                assert self.kept_from <= action.start < action.end <= self.taker.now
            match action:
                case Transcribe():
                    assert action.end - action.start <= 30 * RATE
                    self.asked.append(action.request)
                case Prepare() | Discard():
                    assert self.prepared == isinstance(action, Discard)
                    self.prepared = not self.prepared
                case Interrupt():
                    assert self.tutor_has_floor
                    self.tutor_has_floor = False
                case EndTurn():
                    self.check_turn(action)
        assert self.taker.keep_from >= self.kept_from
        self.kept_from = self.taker.keep_from

    def check_turn(self, turn):
        assert words.words_of(turn.text)
        assert not self.tutor_has_floor
        assert sum(turn.speech.pauses) < turn.speech.seconds
        if turn.continues:
            assert turn.start == self.last_turn.start
            assert turn.text.startswith(self.last_turn.text)
        elif self.last_turn:
            assert turn.start >= self.last_turn.end
        self.prepared, self.tutor_has_floor, self.last_turn = False, True, turn

    @rule(frame=frames, length=st.integers(1, 60), text=st.none() | texts, pause=st.integers(0, 99))
    def sound_then_quiet(self, frame, length, text, pause):
        for heard in [frame] * length + [QUIET] * pause:
            self.check(self.taker.hear(heard))
            if text is not None and self.asked:
                self.check(self.taker.transcribed(self.asked.pop(), text))

    @precondition(lambda self: self.asked)
    @rule(which=st.integers(0, 9), text=texts)
    def late_transcript(self, which, text):
        self.check(self.taker.transcribed(self.asked.pop(which % len(self.asked)), text))

    @rule(event=st.sampled_from(["commit", "typed", "tutor_started", "tutor_finished"]))
    def event(self, event):
        self.check(getattr(self.taker, event)() or [])
        if event != "commit":
            self.tutor_has_floor = event != "tutor_finished"

    @rule(seconds=st.floats(0.01, 1))
    def tutor_audio(self, seconds):
        self.taker.tutor_audio(sounds.pcm(sounds.voiced(seconds, 150)), RATE)
        self.check([])

    @rule(push_to_talk=st.booleans(), more_time=st.booleans(), long_form=st.booleans())
    def change_mode(self, push_to_talk, more_time, long_form):
        self.taker.push_to_talk, self.taker.more_time = push_to_talk, more_time
        if long_form:
            self.taker.allow(1, 3)
            self.check([])


TestAnyCall = AnyCall.TestCase
TestAnyCall.settings = settings(max_examples=60, stateful_step_count=40)


@given(
    st.lists(st.tuples(st.floats(0.1, 3), st.floats(0.07, 4)), min_size=1, max_size=8),
    st.floats(0, 1),
)
def test_every_word_reaches_the_tutor_once_and_in_order(stretches, transcript_s):
    script = Script(transcript_s=transcript_s)
    for index, (seconds, pause) in enumerate(stretches):
        script.hear([VOWEL] * count(seconds), f"word{index}").wait(pause)

    turns = []
    for turn in script.wait(5).all(EndTurn):
        turns[len(turns) - turn.continues :] = [turn.text]
    assert " ".join(turns).split() == [f"word{index}" for index in range(len(stretches))]


@given(st.text())
def test_any_text_splits_into_words_with_no_gaps_in_them(text):
    assert all(word and word.split() == [word] for word in words.words_of(text))
    assert bool(words.last_sentence(text)) == bool(words.words_of(text))
