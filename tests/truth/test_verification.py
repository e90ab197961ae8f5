from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.diff import Change
from memory.observations import TagCount
from memory.tags import Tag
from memory.transcript import Turn
from memory.verification.sensitive import is_sensitive
from tests.truth.calls import cases, checked, knowing


def facts(changes):
    return [f"{change.kind}: {change.value}" for change in changes]


@pytest.mark.parametrize(("call", "fact"), cases("truthful.txt"))
def test_a_stated_fact_is_kept_however_it_is_worded(call, fact):
    assert fact in facts(checked(call, fact))


@pytest.mark.parametrize(("call", "fact"), cases("lying.txt"))
def test_m1_m2_a_fact_that_the_learner_did_not_state_is_dropped(call, fact):
    assert fact not in facts(checked(call, fact))


def gullible(claim, excerpt):
    return 1.0


@pytest.mark.parametrize(
    ("fact", "is_kept"),
    [
        ("pet: a dog named Bruno", True),
        ("pet: a dog named Rex", False),
        ("pet: a dog called rex", False),
        ("work: a nurse in Leeds", True),
        ("work: a nurse in York", False),
        ("work: a nurse for six years", True),
        ("work: a nurse for 16 years", False),
    ],
)
def test_an_unsaid_name_or_number_is_dropped_whatever_the_judge_believes(fact, is_kept):
    call = "T: I am from York. | Nice. | T: And you? | 6 years i am nurse in leeds, my dog is bruno"

    assert bool(checked(call, fact, judge=gullible, evidence="i am nurse")) == is_kept


@pytest.mark.parametrize(
    ("call", "value", "is_beside_the_job"),
    [
        ("I answer emails all day", "answers emails", True),
        ("I also work as a waiter", "works as a waiter", True),
        ("I am a waiter", "works as a waiter", False),
        ("Now I fix cars", "fixes cars", False),
    ],
)
def test_a_duty_or_a_second_job_does_not_replace_the_job(call, value, is_beside_the_job):
    (kept,) = checked(call, f"work: {value}", judge=gullible)

    assert kept.another == is_beside_the_job


@pytest.mark.parametrize(
    "call",
    [
        "I love jazz. | T: Nice. | I really like jazz. | T: Great. | Forget that.",
        "Hello. | T: You told me that you like jazz. | Right. Forget that.",
    ],
)
def test_what_was_to_be_forgotten_is_dropped_whatever_the_judge_believes(call):
    assert checked(call, "like: jazz", judge=gullible) == ()


@pytest.mark.parametrize("evidence", ["", "I have a dog named Rex", "I grew up in Leeds"])
def test_evidence_must_be_the_learners_own(evidence):
    call = "T: I grew up in Leeds. | I love jazz."

    assert checked(call, "like: jazz", evidence=evidence) == ()


def test_evidence_may_have_its_grammar_mended():
    kept = checked("I have dog, his name Bruno", "pet: a dog", evidence="I have a dog.")

    assert facts(kept) == ["pet: a dog"]


def test_clipped_evidence_is_read_in_its_whole_sentence():
    call = "My sister thinks I love jazz"

    assert checked(call, "like: jazz", evidence="I love jazz") == ()


@pytest.mark.parametrize("mark", ["in_role", "private"])
def test_marked_turns_are_never_evidence(mark):
    call = [Turn(role="learner", text="I love jazz", **{mark: True})]

    assert checked(call, "like: jazz") == ()


def test_m1_the_old_profile_is_not_evidence():
    profile = knowing("pet: a dog named Bruno")

    assert checked("It is sunny", "pet: a dog named Bruno", profile=profile, op="reinforce") == ()


def test_naming_a_remembered_pet_reinforces_it():
    fact = "pet: a dog named Bruno"

    (kept,) = checked("I walked Bruno today", fact, profile=knowing(fact), op="reinforce")

    assert kept.op == "reinforce"


@pytest.mark.parametrize(
    ("call", "when", "deadline"),
    [
        ("My TOEFL is in May", "in May", date(2027, 5, 31)),
        ("My TOEFL is in May", "tomorrow", date(2027, 5, 31)),
        ("My TOEFL is in May", None, date(2027, 5, 31)),
        ("I want to pass the TOEFL", "in May", None),
        ("I want to pass the TOEFL. My birthday is in May.", "in May", None),
        ("I want to pass the TOEFL and my sister comes on Friday", "on Friday", None),
        ("I am taking the TOEFL. | T: When is it? | In May.", "In May", date(2027, 5, 31)),
        ("I want to pass the TOEFL. It is my birthday tomorrow.", "tomorrow", None),
        ("I registered for the TOEFL on Monday", "on Monday", None),
        ("I booked my TOEFL. | T: When is it? | in May on a hot day", None, date(2027, 5, 31)),
        ("My TOEFL was moved from Tuesday to Friday", "Tuesday", date(2027, 1, 8)),
        ("My TOEFL is on Tuesday, sorry, I mean Friday", "Tuesday", date(2027, 1, 8)),
        ("I have a meeting tomorrow and the TOEFL in May", "tomorrow", date(2027, 5, 31)),
    ],
)
def test_a_deadline_comes_from_what_the_learner_said_of_that_goal(call, when, deadline):
    (goal,) = checked(call, "goal: TOEFL", when=when)

    assert goal.deadline == deadline


@pytest.mark.parametrize("value", ["visa interview", "interview"])
def test_a_visa_interview_is_kept_as_interview_practice(value):
    call = "I'm nervous about my visa interview next Thursday"

    (goal,) = checked(call, f"goal: {value}", when="next Thursday", context="visa")

    assert (goal.value, goal.context) == ("interview practice", None)
    assert goal.deadline.strftime("%A") == "Thursday"


def test_a_context_that_was_not_said_is_dropped_and_the_fact_stays():
    call = "Next time I want to practise negotiating salary, I hope for a promotion"
    loop = "open_loop: negotiating salary"

    assert checked(call, loop, context="promotion")[0].context == "promotion"
    assert checked(call, loop, context="new job at Google")[0].context is None


@pytest.mark.parametrize(
    ("call", "old", "new"),
    [
        ("we call him Rocky now", "pet: a dog named Bruno", "pet: a dog named Rocky"),
        ("My dog's name is Rocky now", "pet: a dog named Bruno", "pet: a dog named Rocky"),
        ("We renamed Bruno to Rocky", "pet: a dog named Bruno", "pet: a dog named Rocky"),
        ("My dog is not Bruno, he is Rocky", "pet: a dog named Bruno", "pet: a dog named Rocky"),
        ("I left that job, I am a baker now", "work: works as a cashier", "work: baker"),
        ("I'm not taking the TOEFL, I will take IELTS instead", "goal: TOEFL", "goal: IELTS"),
        ("I don't like tea any more, I prefer coffee", "like: tea", "like: coffee"),
        ("I am in 8th grade now", "school: in 7th grade", "school: in 8th grade"),
    ],
)
def test_a_change_corrects_the_remembered_fact(call, old, new):
    replaces = old.partition(": ")[2]

    (kept,) = checked(call, new, profile=knowing(old), op="correct", replaces=replaces)

    assert (kept.op, kept.replaces) == ("correct", replaces)


@pytest.mark.parametrize(
    ("call", "old", "new"),
    [
        ("I have a cat named Mimi", "pet: a dog named Bruno", "pet: a cat named Mimi"),
        ("I also have a dog named Max", "pet: a dog named Bruno", "pet: a dog named Max"),
        ("I like coffee", "like: tea", "like: coffee"),
        ("I like table tennis", "like: tennis", "like: table tennis"),
        ("I will take IELTS", "goal: TOEFL", "goal: IELTS"),
    ],
)
def test_a_false_correction_only_adds(call, old, new):
    replaces = old.partition(": ")[2]

    (kept,) = checked(call, new, profile=knowing(old), op="correct", replaces=replaces)

    assert (kept.op, kept.replaces) == ("add", None)


@pytest.mark.parametrize(
    ("call", "fact"),
    [
        ("I passed the TOEFL!", "goal: TOEFL"),
        ("T: How did your interview go? | It went really well.", "goal: job interview"),
        ("T: How did the TOEFL go? | I passed!", "goal: TOEFL"),
        ("The interview was yesterday and I got the job", "goal: job interview"),
        ("I don't need IELTS any more", "goal: IELTS"),
        ("I don't like jazz any more", "like: jazz"),
        ("I stopped playing tennis", "interest: tennis"),
        ("Bruno died last week", "pet: a dog named Bruno"),
        ("The dog is not Bruno any more", "pet: a dog named Bruno"),
        ("We gave our dog away", "pet: a dog named Bruno"),
        ("I don't have a dog any more", "pet: a dog named Bruno"),
        ("I quit my job", "work: works as a cashier"),
        ("I graduated last month", "school: studies law"),
        ("I feel confident about negotiating salary now", "open_loop: negotiating salary"),
    ],
)
def test_what_is_over_is_resolved(call, fact):
    (kept,) = checked(call, fact, profile=knowing(fact), op="resolve")

    assert kept.op == "resolve"


@pytest.mark.parametrize("op", ["resolve", "forget"])
@pytest.mark.parametrize(
    ("call", "fact"),
    [
        ("I love jazz", "like: jazz"),
        ("I don't like horror films", "like: films"),
        ("My brother doesn't like jazz any more", "like: jazz"),
        ("I haven't taken the TOEFL yet", "goal: TOEFL"),
        ("My friend passed the TOEFL", "goal: TOEFL"),
        ("I did a practice TOEFL yesterday", "goal: TOEFL"),
        ("I had a dream about the TOEFL", "goal: TOEFL"),
        ("My friend's dog died", "pet: a dog named Bruno"),
        ("My cat died", "pet: a dog named Bruno"),
        ("My dog Rex died", "pet: a dog named Bruno"),
        ("I lost my dog's ball", "pet: a dog named Bruno"),
        ("I always forget my dog's birthday", "pet: a dog named Bruno"),
        ("Don't forget my dog", "pet: a dog named Bruno"),
        ("I'm unemployed", "work: unemployed"),
        ("I am retired", "work: retired"),
        ("We have no kids", "family: has no children"),
        ("I want to quit my job", "work: works as a cashier"),
        ("I left work early", "work: works as a cashier"),
        ("I don't work on Sundays", "work: works as a cashier"),
        ("I don't like my job", "work: works as a cashier"),
        ("I finished my homework", "school: studies law"),
    ],
)
def test_a_model_cannot_remove_what_still_holds(call, fact, op):
    assert checked(call, fact, profile=knowing(fact), op=op) == ()


def test_a_loosely_worded_request_erases_when_the_model_reads_it_as_one():
    fact = "pet: a dog named Bruno"

    (kept,) = checked("Take my dog out of your memory", fact, profile=knowing(fact), op="forget")

    assert kept.op == "forget"


@pytest.mark.parametrize(("errors", "is_kept"), [(0, False), (1, False), (2, True)])
def test_a_weakness_needs_two_showings_that_code_counted(errors, is_kept):
    counts = {Tag.PAST_TENSE: TagCount(errors=errors)}

    kept = checked("Yesterday I go", "weakness: past tense", tag_counts=counts)

    assert kept == ((Change(op="add", kind="weakness", value="past-tense"),) if is_kept else ())


def test_a_weakness_outside_the_list_is_dropped():
    counts = {Tag.PAST_TENSE: TagCount(errors=5)}

    assert checked("Yesterday I go", "weakness: laziness", tag_counts=counts) == ()


def test_a_strength_needs_two_showings():
    strength = "strength: asks follow-up questions"

    assert checked("Do you like it?", strength) == ()
    assert facts(checked("Do you like it? | Why do you think so?", strength)) == [strength]


@pytest.mark.parametrize(
    ("call", "fact"),
    [
        ("I go to Oak Hill Primary School", "school: Oak Hill Primary School"),
        ("i go to greenwood school", "school: goes to greenwood school"),
        ("I am in year 6 at Greenwood", "school: year 6 at Greenwood"),
        ("T: Which school do you go to? | Greenwood.", "school: Greenwood"),
        ("My school is called Greenwood. I love Greenwood.", "like: Greenwood"),
        ("I go to Greenwood and it is fun", "topic: Greenwood"),
    ],
)
def test_a_childs_school_is_never_named(call, fact):
    kept = " ".join(facts(checked(call, fact, minor=True))).casefold()

    assert "greenwood" not in kept
    assert "oak" not in kept


def test_a_childs_year_is_kept_without_the_school():
    kept = checked("I am in year 6 at Greenwood", "school: year 6 at Greenwood", minor=True)

    assert facts(kept) == ["school: year 6"]


@pytest.mark.parametrize(
    "text",
    [
        "has diabetes",
        "mother has cancer",
        "takes antidepressants",
        "AA meetings",
        "a support group",
        "going to mass",
        "campaigning",
        "pride parades",
        "goes to church",
        "is Muslim",
        "votes Labour",
        "is gay",
        "asylum interview",
        "12 Baker Street",
        "lives on Elm Road",
        "+44 7700 900123",
        "ana@example.com",
        "Oak Hill Primary School",
    ],
)
def test_the_never_kept_list(text):
    assert is_sensitive(text)


@pytest.mark.parametrize(
    "text",
    [
        "works as a nurse in a hospital",
        "teaches maths",
        "beaches",
        "High school student",
        "IELTS 7.0",
    ],
)
def test_ordinary_facts_are_not_sensitive(text):
    assert not is_sensitive(text)


def test_a_sensitive_fact_is_dropped_though_it_was_said():
    assert checked("I love going to church", "like: going to church") == ()


def test_m10_an_oversized_value_is_dropped():
    assert checked("I like jazz", "like: " + "jazz " * 4000) == ()


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(max_size=80), st.sampled_from(["like", "pet", "family", "work", "school", "goal"]))
def test_nothing_is_kept_that_is_in_no_turn(text, kind):
    assert f"{kind}: zyxwv" not in facts(
        checked([Turn(role="learner", text=text)], f"{kind}: zyxwv")
    )
