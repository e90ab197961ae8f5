import pytest

from memory.verification.scenes import learner_lines
from tests.truth.calls import turns


def is_acted(call):
    return list(learner_lines(turns(f"{call} | I am a secretary.")))[-1].is_acted


@pytest.mark.parametrize(
    "call",
    [
        "T: I imagine you are busy.",
        "T: I can imagine you have a lot to do.",
        "T: I took some pictures today. And you?",
        "T: Which books do you want to translate?",
        "It was like what we did in the role play.",
        "Her class is doing a role play.",
    ],
)
def test_talk_of_imagining_or_acting_starts_no_scene(call):
    assert not is_acted(call)


@pytest.mark.parametrize(
    "call",
    [
        "T: Imagine you are at a job fair.",
        "T: I will show you a picture.",
        "T: Look at some pictures.",
        "T: Can you translate this?",
        "I was thinking we could role play.",
    ],
)
def test_an_invitation_starts_one(call):
    assert is_acted(call)
