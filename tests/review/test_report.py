import pytest

from memory.tags import Tag
from memory.transcript import Speech, Turn
from tests.memory import calls
from tests.speakers import ADVANCED, BASIC, INTERMEDIATE
from voice_server.lesson import notes
from voice_server.review.report.assessment import assess
from voice_server.review.report.progress import progress_point
from voice_server.review.report.schema import Report


def tutor(text="What else can you tell me?", **fields):
    return Turn(role="tutor", text=text, **fields)


def learner(text, **fields):
    return Turn(role="learner", text=text, **fields)


def call(answers, **fields):
    return [turn for answer in answers for turn in (tutor(), learner(answer, **fields))]


def said(turns, **options):
    return [correction.said for correction in assess(turns, **options)[0].corrections]


@pytest.mark.parametrize("turns", [[], [tutor()], call(["Yes.", "No.", "Pizza.", "Yes.", "OK."])])
def test_too_little_speech_is_not_assessed(turns):
    report, observed = assess(turns, rehearsal="ielts")

    assert (report.level.cefr, report.level.score, report.band) == (None, None, None)
    assert (observed.speaking, observed.listening, observed.writing) == (None, None, None)
    criteria = report.range, report.accuracy, report.fluency, report.interaction, report.coherence
    assert {criterion.rating for criterion in criteria} == {"not assessed"}


def test_a_transcript_shows_speaking_but_neither_fluency_nor_writing():
    report, observed = assess(call(INTERMEDIATE))

    assert report.level.cefr == report.skills.speaking.cefr == "B1"
    assert report.level.low < observed.speaking < report.level.high
    assert report.fluency.rating == "not assessed"
    assert observed.writing is None


def test_typed_turns_show_writing_alone():
    report, observed = assess(call(INTERMEDIATE, notes={"typed": "yes"}))

    assert report.skills.writing.cefr == report.level.cefr == "B1"
    assert (observed.speaking, observed.listening) == (None, None)


def test_fluency_comes_from_timing():
    quick, _ = assess(call(INTERMEDIATE, speech=Speech(seconds=7)))
    slow, _ = assess(call(INTERMEDIATE, speech=Speech(seconds=21, pauses=(0.4, 2.0))))

    assert (quick.fluency.rating, slow.fluency.rating) == ("C1", "A1")
    assert slow.fluency.counts["long_pauses"] == 4
    assert slow.minutes_spoken == 1.4


def test_listening_falls_when_questions_are_not_followed():
    lost = call(["Can you repeat that?", "I don't understand.", "Yes."])
    report, observed = assess(call(INTERMEDIATE) + lost)

    assert observed.listening < assess(call(INTERMEDIATE))[1].listening - 1
    assert report.interaction.counts["questions_followed"] == 4
    assert report.interaction.counts["requests_to_repeat"] == 1
    assert report.interaction.counts["questions_asked"] == 0


def test_five_corrections_at_most_with_known_weaknesses_first():
    report, _ = assess(call(BASIC), weaknesses=[Tag.NEGATION])

    assert len({correction.tag for correction in report.corrections}) == 5
    assert len(report.corrections) == 5
    assert report.corrections[0].better == "I don't like"


def test_the_commonest_error_leads_the_counts_and_the_weaknesses():
    answers = ["Yesterday I go out.", "Last week I buy a hat.", "I have dog."]
    report, observed = assess(call(answers))

    assert [(e.tag, e.count) for e in report.errors] == [(Tag.PAST_TENSE, 2), (Tag.ARTICLES, 1)]
    assert report.weaknesses == (Tag.PAST_TENSE, Tag.ARTICLES)
    assert observed.tags[Tag.PAST_TENSE].errors == 2
    assert progress_point(report).errors_per_100_words[Tag.PAST_TENSE] == 15.4


def test_correct_speech_has_no_errors_and_no_weaknesses():
    report, _ = assess(call([*ADVANCED, "My sister moved to Rome. She works at a hotel."]))

    assert (report.errors, report.weaknesses, report.corrections) == ((), (), ())


def test_a_doubtful_transcript_is_neither_corrected_nor_counted():
    report, _ = assess(call(["I have two dog."], speech=Speech(seconds=2, confidence=0.4)))

    assert (report.corrections, report.errors) == ((), ())
    assert said(call(["I have two dog."], speech=Speech(seconds=2, confidence=0.9))) == ["two dog"]


def test_with_no_confidence_an_error_must_recur_to_be_shown():
    speech = Speech(seconds=2)

    assert said(call(["I have two dog."], speech=speech)) == []
    assert len(said(call(["I have two dog.", "I have two cat."], speech=speech))) == 2


def test_nothing_is_quoted_from_a_sentence_that_is_never_kept():
    answer = "My mother have three cat and she takes insulin for her diabetes. I have two dog."

    assert said(call([answer])) == ["two dog"]


def test_private_turns_leave_no_trace():
    assert assess([tutor(private=True), learner(BASIC[1], private=True)]) == assess([])


def test_a_role_play_counts_and_gets_a_band():
    report, _ = assess(call(ADVANCED, in_role=True), rehearsal="ielts")

    assert float(report.band.low) < 7.5 < float(report.band.high)


@pytest.mark.parametrize("notes", [{}, {"repeat": "yes"}])
def test_repeating_the_tutor_shows_no_level(notes):
    turns = [turn for text in ADVANCED for turn in (tutor(text, notes=notes), learner(text))]
    report, observed = assess(turns)

    assert report.level.score is None
    assert observed.tags == {}
    assert report.talk_share == 0.5


def test_a_form_that_was_just_corrected_is_not_an_unprompted_use():
    answer = learner("I went to the park.")
    _, prompted = assess([tutor("Try again?", notes={"correction": "past-tense"}), answer])
    _, free = assess([tutor(), answer])

    assert Tag.PAST_TENSE not in prompted.tags
    assert free.tags[Tag.PAST_TENSE].correct == 1


def test_the_profile_ranks_weaknesses_as_the_report_does_and_not_by_count():
    agreement = ["He like music.", "She play tennis.", "He want coffee."]
    articles = ["I have dog.", "I am teacher."]
    report, observed = assess(call([*agreement, *articles, *ADVANCED]))
    profile = calls.after(calls.call(0, **dict(observed)))

    assert [error.tag for error in report.errors[:2]] == [Tag.AGREEMENT, Tag.ARTICLES]
    assert report.weaknesses[:2] == (Tag.ARTICLES, Tag.AGREEMENT)
    assert tuple(weak.value for weak in profile.weaknesses[:2]) == report.weaknesses[:2]


def test_pronunciation_rests_on_scored_first_tries_at_a_repeated_sentence():
    sentence = "Three thin cats."

    def drill(*scores, text=sentence, **marks):
        asked = tutor(sentence, notes={notes.REPEAT: sentence, **marks})
        return [asked, learner(text, speech=Speech(seconds=2, word_scores=scores))]

    def mark(turns):
        return assess(turns)[0].pronunciation

    unclear = drill(0.2, 0.3, 0.9)
    assert 0 < mark(unclear) < mark(drill(0.99, 0.99, 0.99)) < 1
    assert mark([*unclear, *drill(0.99, 0.99, 0.99, retry="yes")]) == mark(unclear)
    assert mark(drill()) is None
    assert mark(drill(0.1, 0.1, 0.1, text="Say it again, please.")) is None


def test_strengths_come_from_counts():
    curious = call([*INTERMEDIATE, "Have you been to Spain?", "Which city is the best?"])

    assert "asks follow-up questions" in assess(curious)[1].strengths
    assert "asks follow-up questions" not in assess(call(INTERMEDIATE))[1].strengths


def test_a_stored_report_can_lose_its_quotes_and_keep_its_counts():
    report, _ = assess(call(BASIC))
    expired = Report.model_validate(report.model_dump(mode="json") | {"corrections": []})

    assert "dog" in report.model_dump_json()
    assert "dog" not in expired.model_dump_json()
    assert progress_point(expired) == progress_point(report)
