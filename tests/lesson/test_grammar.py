import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.tags import Tag
from voice_server.lesson.grammar import analyse, find_errors

CORRECTED = {
    Tag.ARTICLES: [
        ("She is doctor.", "She is a doctor."),
        ("I have dog.", "I have a dog."),
        ("I have exam tomorrow.", "I have an exam tomorrow."),
        ("We walked to station.", "We walked to the station."),
        ("I have a good news.", "I have good news."),
        ("I bought a shoes.", "I bought shoes."),
    ],
    Tag.PAST_TENSE: [
        ("Yesterday I go to the park.", "Yesterday I went to the park."),
        ("Two days ago my father buy a car.", "Two days ago my father bought a car."),
        ("I don't go to work yesterday.", "I didn't go to work yesterday."),
        ("Yesterday I can't sleep.", "Yesterday I couldn't sleep."),
        ("Yesterday it's cold.", "Yesterday it was cold."),
        ("I goed to school.", "I went to school."),
        ("I went home and cook dinner.", "I went home and cooked dinner."),
        ("I have seen him yesterday.", "I saw him yesterday."),
        ("I born in May.", "I was born in May."),
    ],
    Tag.PLURALS: [
        ("I have two dog.", "I have two dogs."),
        ("I like dog.", "I like dogs."),
        ("I often watch movie.", "I often watch movies."),
        ("I saw many childs.", "I saw many children."),
        ("I need some informations.", "I need some information."),
    ],
    Tag.PREPOSITIONS: [
        ("I like to listen music.", "I like to listen to music."),
        ("I go to home at six.", "I go home at six."),
        ("It depends of the weather.", "It depends on the weather."),
        ("I married with my wife.", "I married my wife."),
        ("I play tennis in Monday.", "I play tennis on Monday."),
    ],
    Tag.AGREEMENT: [
        ("He don't like fish.", "He doesn't like fish."),
        ("My sister work in a bank.", "My sister works in a bank."),
        ("There is many people.", "There are many people."),
        ("They was happy.", "They were happy."),
    ],
    Tag.VERB_FORMS: [
        ("I am agree with you.", "I agree with you."),
        ("I'm not agree.", "I don't agree."),
        ("He can speaks well.", "He can speak well."),
        ("I didn't went there.", "I didn't go there."),
        ("I want go home.", "I want to go home."),
        ("Thank you for help me.", "Thank you for helping me."),
    ],
    Tag.MISSING_VERB: [
        ("She very kind.", "She is very kind."),
        ("I 25 years old.", "I am 25 years old."),
    ],
    Tag.PRONOUNS: [("I love she.", "I love her."), ("Is very good.", "It is very good.")],
    Tag.COMPARATIVES: [
        ("It is more bigger.", "It is bigger."),
        ("She is tall than me.", "She is taller than me."),
    ],
    Tag.QUESTIONS: [
        ("Where you live?", "Where do you live?"),
        ("What you do yesterday?", "What did you do yesterday?"),
    ],
    Tag.NEGATION: [("I no like coffee.", "I don't like coffee.")],
    Tag.WORD_ORDER: [("I very like pizza.", "I really like pizza.")],
    Tag.WORD_CHOICE: [
        ("I have 20 years.", "I am 20 years old."),
        ("I did a mistake.", "I made a mistake."),
    ],
}
CASES = [(tag, *pair) for tag, pairs in CORRECTED.items() for pair in pairs]
CORRECT = """
    My mother and father are teachers. | Does he like fish? | Let it go. | I go to work by bus.
    | I have a two hour commute. | I love dog food commercials. | I like chicken and rice.
    | If he were here, he would help. | I suggest that he go home. | What you need is a rest.
    | The police are coming. | I like the movie I saw yesterday. | I still think about last summer.
    | I have been learning English since last year. | She said, "I go there every day."
    | We need more old people in politics. | I have 20 years of experience. | I saw him play.
    | One of my friends is a nurse. | The price of the tickets is high. | He'd gone home.
    | I come from Peru. | Please wait in front of the shop. | It is taking place now.
    | I take bus 42. | I am like my father. | She looks my age. | I got an A in math.
    | This is the role play card. | I moved here last year and I work at a bank. | i am mark
    | I went to park the car.
"""


def corrected(text, asked=""):
    for error in reversed(find_errors(text, asked=asked)):
        if error.sure:
            text = text[: error.span[0]] + error.better + text[error.span[1] :]
    return text


@pytest.mark.parametrize(("tag", "wrong", "right"), CASES)
def test_an_everyday_error_is_named_and_put_right(tag, wrong, right):
    assert [error.tag for error in find_errors(wrong)] == [tag]
    assert corrected(wrong) == right
    assert find_errors(right) == []


@pytest.mark.parametrize(("tag", "wrong", "right"), CASES)
def test_it_is_found_in_lower_case_with_no_punctuation_too(tag, wrong, right):
    assert corrected(wrong.lower().rstrip(".?")).lower() == right.lower().rstrip(".?")


@pytest.mark.parametrize("text", [text.strip() for text in CORRECT.split("|")])
def test_correct_english_is_left_alone(text):
    assert corrected(text) == text


def test_the_tutors_question_sets_the_tense():
    assert corrected("I play football.", "What did you do last weekend?") == "I played football."
    assert corrected("I play football.", "You did well! What do you do for fun?") == (
        "I play football."
    )


@pytest.mark.parametrize(
    "answer", ["I don't remember.", "I play football on Saturdays.", "I work from home."]
)
def test_a_question_about_the_past_may_get_an_answer_about_now(answer):
    assert corrected(answer, "What did you do yesterday?") == answer


def test_fillers_and_stutters_hide_nothing():
    assert corrected("He, um, he don't know.") == "He, um, he doesn't know."


def test_a_better_version_keeps_no_other_known_error():
    assert find_errors("She want to goes.")[-1].better == "wants to go"


def test_another_language_is_not_corrected():
    assert find_errors("No he come todavía porque mi hermana llega tarde.") == []


def test_right_uses_are_counted_only_where_the_point_was_not_also_missed():
    assert analyse("I went out. I saw a film.").correct[Tag.PAST_TENSE] == 2
    assert analyse("I went home and cook dinner.").correct[Tag.PAST_TENSE] == 0


WORDS = sorted({word for _, wrong, _ in CASES for word in wrong.split()} | set(CORRECT.split()))
SOUP = st.lists(st.sampled_from([*WORDS, "um", ",", "n't", "İ", "²"]), max_size=25).map(" ".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(SOUP | st.text())
def test_any_text_gives_quotes_that_are_really_in_it(text):
    for error in find_errors(text, asked=text):
        assert error.said == text[slice(*error.span)]
        assert error.better not in ("", error.said)
        assert error.sentence[0] <= error.span[0] < error.span[1] <= error.sentence[1]
