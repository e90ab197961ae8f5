import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_server.engines.embedded.english.lexicon import shared_lexicon
from voice_server.engines.embedded.english.phonemes import MAX_PHONEMES, Phonemizer
from voice_server.engines.embedded.english.spoken_form import spoken_form

AWKWARD_TEXT = st.text() | st.lists(
    st.sampled_from([*"0123456789$£%.,:/-'?! aAIsmé½°", "th", "pm", "May ", "St.", "000", "'s"]),
    max_size=40,
).map("".join)


def say(text, accent="british"):
    return " ".join(sentence.phonemes for sentence in Phonemizer(accent).sentences(text))


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("1,250 people", "one thousand two hundred fifty people"),
        ("band 6.5", "band six point five"),
        ("in 1905, 2005 and 2027", "in nineteen oh five two thousand five and twenty twenty seven"),
        ("the 1990s", "the nineteen nineties"),
        ("at 7:05 p.m. today", "at seven oh five P M today"),
        ("at 10:00", "at ten o'clock"),
        ("9am", "nine A M"),
        ("I am 9", "I am nine"),
        ("$3.50", "three dollars and fifty cents"),
        ("£1", "one pound"),
        ("$0.01", "one cent"),
        ("€2.5m", "two point five million euros"),
        ("her 21st, 12th and 40th", "her twenty first twelfth and fortieth"),
        ("on May 3", "on May third"),
        ("on 3 May", "on the third of May"),
        ("2027-03-09", "March ninth twenty twenty seven"),
        ("5-6 km", "five to six kilometers"),
        ("-3°C", "minus three degrees Celsius"),
        ("3/4 and 8/10", "three quarters and eight out of ten"),
        ("50% & more", "fifty percent and more"),
        ("555-0142", "five five five zero one four two"),
        ("call 911", "call nine one one"),
        ("Dr. Lee of St. Louis on Baker St. now", "doctor Lee of saint Louis on Baker street now"),
        ("fruit, e.g. pears", "fruit for example pears"),
        ("Zoë’s café 😀", "Zoe's cafe"),
    ],
)
def test_text_is_rewritten_as_it_is_read_aloud(written, spoken):
    assert re.findall(r"[\w']+", spoken_form(written)) == spoken.split()


@pytest.mark.parametrize(
    ("written", "sounds_like"),
    [
        ("the US", "the you ess"),
        ("the U.S. team", "the you ess team"),
        ("level B2", "level bee two"),
        ("That is VERY good", "That is very good"),
        ("I have read it", "I have red it"),
        ("You can read it", "You can reed it"),
        ("TutorBot", "tutor bot"),
    ],
)
def test_acronyms_and_homographs_sound_as_a_reader_would_say_them(written, sounds_like):
    def unstressed(text):
        return re.sub("[ˈˌ ]", "", say(text))

    assert unstressed(written) == unstressed(sounds_like)


@pytest.mark.parametrize(
    ("text", "phonemes"),
    [
        ("IELTS", "ˈaɪɛlts"),
        ("TOEFL", "tˈəʊfəl"),
        ("A cat got an A.", "ɐ kˈat ɡˈɒt ɐn ˈeɪ."),
        ("the pear, the apple", "ðə pˈeə, ðɪ ˈapəl"),
        ("far away, far back", "fˈɑːɹ ɐwˈeɪ, fˈɑː bˈak"),
        ("They live here.", "ðeɪ lˈɪv hˈiə."),
        ("Don't!", "dˈəʊnt!"),
    ],
)
def test_phonemes_follow_the_voices_own_conventions(text, phonemes):
    assert say(text) == phonemes


def test_an_american_voice_keeps_its_r():
    assert say("a hard word", "american") == "ɐ hˈɑːɹd wˈɜːd"


@pytest.mark.parametrize(
    ("word", "phones"),
    [("blick", "B L IH1 K"), ("flape", "F L EY1 P"), ("goed", "G OW1 D"), ("pdq", None)],
)
def test_an_unknown_word_is_sounded_out_or_spelled(word, phones):
    assert shared_lexicon().pronounce(word) == (phones or "P IY1 D IY1 K Y UW1").split()


@pytest.mark.parametrize(("name", "ending"), [("Priyanka", "z"), ("Zlatik", "s"), ("Yarosh", "ɪz")])
def test_a_possessive_fits_the_last_sound_of_an_unknown_name(name, ending):
    assert say(f"{name}'s") == say(name) + ending


def test_only_yes_or_no_questions_rise():
    text = "Do you swim? Ana, where do you swim? Tea or milk? I swim. Do you know who won?"

    rising = [sentence.rises for sentence in Phonemizer("british").sentences(text)]

    assert rising == [True, False, False, False, True]


def test_an_endless_sentence_is_said_whole_in_bounded_parts():
    parts = [each.phonemes for each in Phonemizer("british").sentences("red cats " * 2000)]

    assert max(map(len, parts)) <= MAX_PHONEMES
    assert " ".join(parts).count("kˈats") == 2000


@pytest.mark.parametrize("unit", ["1", "1,", "1.", "1-", "111-", "$", "A.", "a", " ", "-", "1/"])
def test_long_runs_of_one_thing_do_not_stall_the_rules(unit):
    assert not re.search(r"\d", spoken_form(unit * 20_000))


@settings(max_examples=400)
@given(AWKWARD_TEXT)
def test_any_text_becomes_phonemes_and_nothing_else(text):
    assert re.fullmatch(r"[a-zæðŋɐɑɒɔəɚɛɜɡɪɹʃʊʌʒθˈˌː .,;:?!]*", say(text))
