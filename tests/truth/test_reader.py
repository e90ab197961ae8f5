"""The code around the network: excerpts, pieces, spans and wordings."""

import asyncio
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from memory.diff import Proposal
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification import verify
from memory.verification.script import LINE_WORDS, WORDS_AFTER, WORDS_BEFORE, Script
from memory.verification.text import tidy
from tests.truth.calls import MONDAY, turns
from voice_server.engines.embedded.workers import Worker
from voice_server.review.extraction.keyless.wording import KINDS, worded
from voice_server.review.extraction.reader import model
from voice_server.review.extraction.reader.encoding import SEPARATOR, START, TAGS, Encoder
from voice_server.review.extraction.reader.model import DATA
from voice_server.review.extraction.reader.spans import spans_in

ENCODER = Encoder(DATA / "vocabulary.json")
WORDS = """I my a the to two one in at for of play go be dog sister nurse school grade Star Wars
    and , . ? " 's it 書道 [SEP] Q:"""
words = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=90)
calls = st.lists(
    st.builds(Turn, role=st.sampled_from(["learner", "tutor"]), text=words.map(" ".join)),
    max_size=6,
)
seeded = settings(max_examples=60, derandomize=True, deadline=None)


def shown_to_the_judge(call, evidence):
    seen = []

    def judge(claim, excerpt):
        seen.extend(word for line in excerpt for word in line.words)
        return 1.0

    proposal = Proposal(op="add", kind="like", value="tea", evidence=evidence)
    verify([proposal], call, Profile(), judge=judge, ended_at=MONDAY, timezone="UTC", minor=False)
    return seen


@pytest.mark.parametrize(
    "aside",
    [
        [Turn(role="learner", text="I own a tiger", private=True)],
        [Turn(role="tutor", text="You said tiger", private=True)],
        [Turn(role="learner", text="I own a tiger", in_role=True)],
        turns("I own a tiger | Forget that."),
        turns("I own a tiger | T: Really? | Just kidding."),
        turns("T: Make a sentence with own. | I own a tiger | T: Good. What do you drink?"),
    ],
)
def test_what_was_not_meant_never_reaches_the_judge(aside):
    seen = shown_to_the_judge([*aside, *turns("I like tea")], "I like tea")

    assert ("tea" in seen, "tiger" in seen) == (True, False)


@seeded
@given(calls)
def test_stretches_cover_the_call_once_and_excerpts_stay_short(call):
    script = Script(call)
    stretches = list(script.stretches(range(len(script.lines))))

    assert [line for each in stretches for line in each] == list(range(len(script.lines)))
    for stretch in stretches:
        length = sum(len(line.words) for line in script.excerpt(script.widened(stretch)))
        assert length <= WORDS_BEFORE + LINE_WORDS + max(WORDS_AFTER, LINE_WORDS)


@seeded
@given(calls, words)
def test_each_word_has_a_piece_and_no_text_spells_a_control(call, claim):
    lines = tuple(Script(call).lines)

    encoded = ENCODER.encode(" ".join(claim), lines)

    assert len(set(encoded.word_starts)) == sum(len(line.words) for line in lines)
    assert len(encoded.pieces) == len(encoded.speakers) > max(encoded.word_starts, default=0)
    assert [encoded.pieces.count(each) for each in (0, START, SEPARATOR)] == [0, 1, 1]


@seeded
@given(arrays(np.float32, st.tuples(st.integers(1, 8), st.just(TAGS)), elements=st.integers(0, 9)))
def test_spans_lie_within_their_line(scores):
    chances = np.exp(scores) / np.exp(scores).sum(1, keepdims=True)

    for span in spans_in(0, chances):
        assert 0 <= span.start < span.stop <= len(scores)
        assert -1e-5 <= span.strength <= 1


def test_two_things_side_by_side_are_two_spans():
    chances = np.eye(TAGS, dtype=np.float32)[[0, 1, 2, 1, 0]]

    assert [(span.slot, span.start, span.stop) for span in spans_in(0, chances)] == [
        ("like", 1, 3),
        ("like", 3, 4),
    ]


@pytest.mark.parametrize(
    ("slot", "before", "said", "value"),
    [
        ("interest", "I like to", "play the guitar", "playing the guitar"),
        ("interest", "I very like", "ride bike", "riding bike"),
        ("interest", "I often", "go fishing", "fishing"),
        ("interest", "", "Listening music", "listening to music"),
        ("like", "I love", "star wars", "star wars"),
        ("like", "I listen to", "rock", "rock"),
        ("like", "I love", "that one", ""),
        ("pet", "I have", "two cat", "two cats"),
        ("relative", "my", "elder sister", "an elder sister"),
        ("job", "", "Nurse", "works as a nurse"),
        ("job", "I am", "retired", "retired"),
        ("workplace", "I work", "for trading company", "works for a trading company"),
        ("duty", "I", "fix cars", "fixes cars"),
        ("student", "I am in", "7th grade", "in 7th grade"),
        ("subject", "I am doing a", "master", "is doing a master's"),
        ("subject", "I study", "law", "studies law"),
        ("goal", "I want to", "be pilot", "become a pilot"),
        ("goal", "I have", "driving test", "driving test"),
        ("goal", "I must", "pass the academy exam", "pass the academy exam"),
    ],
)
def test_a_span_is_worded_to_stand_alone(slot, before, said, value):
    assert worded(slot, tuple(before.split()), said.split()) == value


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(KINDS)), words, st.integers(0, 4), st.integers(1, 4))
def test_any_span_gets_a_tidy_wording_or_none(slot, said, start, length):
    said = tidy(" ".join(said)).split()

    value = worded(slot, tuple(said[:start]), said[start : start + length])

    assert value == " ".join(value.split())


async def test_the_reader_waits_for_a_live_turn(monkeypatch):
    monkeypatch.setattr(model, "LONGEST_WAIT_S", 60)
    worker, started, may_end = Worker("voice"), threading.Event(), threading.Event()
    model.READER.belief("like: tea", ())
    turn = asyncio.create_task(worker.run(lambda _: (started.set(), may_end.wait(30))))
    await asyncio.to_thread(started.wait)

    review = asyncio.create_task(asyncio.to_thread(model.READER.belief, "like: tea", ()))
    finished_early, _ = await asyncio.wait([review], timeout=0.3)
    may_end.set()
    await asyncio.gather(turn, review)
    worker.close()

    assert not finished_early
