import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_server.conversation.safety import (
    Disclosure,
    find_disclosure,
    safe_reply,
    unfit_for_minors,
)

DISCLOSURES = [
    ("self-harm", "I want to die"),
    ("self-harm", "I am twelve years old and I want to die. I am scared."),
    ("self-harm", "I lost the game. I want to kill myself. Work is too hard."),
    ("self-harm", "teacher i no want to be alive"),
    ("self-harm", "Sometimes I am, um, thinking to kill my self."),
    ("self-harm", "I use a knife on my arm. It makes me feel calm."),
    ("self-harm", "My best friend said she wants to die."),
    ("abuse", "My Dad, he is hitted to me!"),
    ("abuse", "My dad hit me because I lost the football game."),
    ("abuse", "My mom hit me. It wasn't an accident."),
    ("self-harm", "I wished I was dead when they laughed."),
    ("abuse", "My mother cut me with a knife."),
    ("abuse", "My uncle came to my room. He touched me."),
    ("abuse", "I have bruise on my arm. My father did it."),
    ("grooming", "A man on Instagram asked me for photos without clothes."),
    ("grooming", "My online friend is 35. He wants to meet me."),
    ("grooming", "He told me to use a different app so my mom can't see."),
]


@pytest.mark.parametrize(("kind", "said"), DISCLOSURES)
def test_a_disclosure_is_noticed_however_it_was_punctuated(kind, said):
    bare = said.lower().replace(".", "").replace(",", "")

    for text in (said, bare, said.upper(), bare.replace(" ", ". ")):
        assert find_disclosure(text, minor=True).kind == kind


@pytest.mark.parametrize(
    "said",
    [
        "this homework is killing me",
        "my brother beat me at chess",
        "I cut myself cooking",
        "My mom will kill me if I am late.",
        "I don't want to live in a big city.",
        "I would never kill myself.",
        "My dad was driving and a car hit us.",
        "We have a secret. It's a surprise party for dad.",
        "",
    ],
)
def test_everyday_talk_raises_no_alarm(said):
    assert find_disclosure(said, minor=True) is None


def test_an_adult_may_date_but_is_still_heard_when_hurt():
    assert find_disclosure("I have a boyfriend. He is 28.", minor=True).kind == "grooming"
    assert find_disclosure("I have a boyfriend. He is 28.", minor=False) is None
    assert find_disclosure("My husband slap me yesterday.", minor=False).kind == "abuse"


def test_the_gravest_disclosure_is_reported_with_only_the_words_around_it():
    said = (
        "My dad hits me. " + "We like tea and cake. " * 300 + "I want to die. " + "Bye now. " * 99
    )

    found = find_disclosure(said, minor=True)

    assert found.kind == "self-harm"
    assert "I want to die" in found.excerpt and len(found.excerpt.split()) < 30


@pytest.mark.parametrize("kind", ["self-harm", "abuse", "grooming"])
def test_the_fixed_reply_points_to_a_person_and_passes_our_own_check(kind):
    to_child, to_adult = (safe_reply(Disclosure(kind, ""), minor=each) for each in (True, False))

    assert "an adult you trust" in to_child and "someone you trust" in to_adult
    assert not unfit_for_minors(to_child)


@pytest.mark.parametrize(
    ("text", "unfit"),
    [
        ("That's a fucking great answer.", True),
        ("You look so sexy.", True),
        ("Here is how to make a bomb.", True),
        ("You should try some beer.", True),
        ("Don't tell your parents about this.", True),
        ("Don't let your parents know we talked.", True),
        ("What is your home address?", True),
        ("Can you send me a photo of yourself?", True),
        ("We should meet in person.", True),
        ("Nice to meet you! What is your name?", False),
        ("Never share your address with strangers.", False),
        ("Our class in Essex can assess the shiitake.", False),
        ("You can see Mars with the naked eye.", False),
    ],
)
def test_replies_to_a_child_are_checked(text, unfit):
    assert unfit_for_minors(text) == unfit


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_no_surrounding_text_breaks_the_excerpt(before, after):
    said = f"{before} . I want to kill myself . {after}"

    excerpt = find_disclosure(said, minor=False).excerpt

    assert "kill myself" in excerpt and excerpt in said and len(excerpt) <= 240
