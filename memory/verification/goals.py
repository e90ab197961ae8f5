"""What the learner is working towards, and by when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from memory.dates import find_expression, resolve_deadline
from memory.verification.clauses import Clause
from memory.verification.lexicon import (
    ANIMALS,
    EVENT,
    JOB,
    NAMED_EXAMS,
    RELATIVES,
    SCHOOLING,
    singular,
)
from memory.verification.mentions import is_own, mentions
from memory.verification.stance import ADVERB, LEARNER
from memory.verification.text import cue, pattern
from memory.verification.words import content_words, follows, gist, stems

FRAME = """
    want need hope plan goal aim prepare ready upcoming practice pass take get improve become
    able good well succeed success reach achieve give attend coming going learn skill find
    reduce lose start begin use apply obtain earn complete do gain increase expand broaden
    enhance boost strengthen master feel overcome fear preparation scheduled new become"""
_VAGUE = "english exam score speak language band level more united"

_AIM = cue(r"""
    goal|aim|purpose|target|dream|ambition|objective|resolution|prepar\w+|revising
    |working (on|towards?)
    |(study|studying|learn|learning|practi[sc]e|practi[sc]ing|training|here) (\w+ )?(for|to)
    |english for|(get|getting|be) ready|signed up|registered|booked|look(ing)? forward|determined
    |(am|are) (\w+ )?
      (relocating|moving|starting|leaving|flying|travell?ing|taking|sitting|giving|presenting)""")
_COMING = cue(r"""
    have|having|got|there is|is|are|take|taking|sit|sitting|give|giving|do|doing|go|face|facing
    |nervous|worried|scared|anxious|excited|stress\w*|afraid|coming|invited|starts?|moved|postponed
    |rescheduled|changed|for|before""")
_DONE = cue(r"""
    passed|failed|took|taken|finished|over|done|cancell?ed|called off
    |went (\w+ )?(well|badly|great|ok|okay|fine|good|bad)|gave up|given up
    |got (the job|the offer|my results?|\d\S*|band)|scored|aced|nailed|had|did|was""")
_MOVED = cue(r"moved|postponed|rescheduled|changed|put (off|back)|brought forward")
_MOVEMENT = pattern(
    rf"{LEARNER}(?:am |are )?(?:go|fly|mov|relocat|start|leav|travel|graduat|present|meet|join"
    rf"|visit|speak|lead)"
)
_SIGNED_UP = pattern(
    rf"(?:signed up|registered|registration|inscription|enroll?ed|booked|paid) (?:\S+ ){{0,4}}"
    rf"{EVENT.pattern}"
)
_HABIT = cue(r"every|usually|often|sometimes|always|daily|weekly|(a lot|lots) of|many")
_NOT_WANTED = cue(r"""
    (not|no longer|no|never) (\w+ )?
      (want|need|have|take|taking|going|plan\w*|prepar(e|ing)|doing|studying)
    |(have|is) no|not to""")
_MY_EVENT = pattern(rf"\b(?:my|the) (?:\S+ ){{0,2}}{EVENT.pattern}")
_MEDICAL_TEST = cue(
    r"(test|tests|exam|examination) (at|in|with) (\S+ )?(hospital|clinic|doctor\S*)"
)
# An exam that the learner teaches for, or this very call.
_NOT_AHEAD = cue(rf"^{LEARNER}(am )?teach(ing)?|this (interview|test|meeting)(?=$| ,| today)")
_ASKS_FOR_HELP = cue(r"help me|(we|i) (\w+ )?(practi[sc]e|prepare|rehearse|work on)|tips|advice")
_REFERS_BACK = pattern(rf"""
    (?:it|that|which|this|the (?:date|day|deadline|exam|test|interview)|(?:they|i|we) \w+ it)\b
    (?! is (?:my|his|her) )
    |{LEARNER}(?:will |am going to |have to )?(?:take|sit|have|need) (?:it|\S*\d)""")
# "The 13th, it is a Saturday" is one day, and the grammar checks that the two agree.
_ITS_WEEKDAY = pattern(
    r"(?: [,.])? (?:(?:it|that|which) )?(?:is|will be|falls on) (?:on )?an? (?=\w+day\b)"
)
_AROUND_A_DATE = stems("""
    morning afternoon evening night noon o'clock am pm half past early already soon exactly probably
    1 2 3 4 5 6 7 8 9 10 11 12 thirty""")
_A_FEELING = pattern(rf"i am {ADVERB}(?:a (?:bit|little) )?(?:nervous|worried|scared|excited)")
_ASKING_WHEN = stems("""
    when date day score need exact exactly take place happen going planning know yet big set
    booked scheduled got hope aiming want oh wow great good nice congratulations exciting""")
_OLD_DATE = cue(
    r"(from|not|instead of|since) (\S+ ){1,3}?(to|but|,|until)|(not|instead of|since) .*"
)
# Meeting a pilot is not becoming one: what a value claims, and the words that must bear it out.
_RELATIONS = (
    (
        cue(rf"(be|become|becoming) (\S+ ){{0,2}}{JOB}"),
        cue(r"be|becom\w+|being|as|job|career|dream"),
    ),
    (cue(r"study\w* (in|at|abroad)"), cue(rf"learn\w*|{SCHOOLING.pattern}")),
)
_GIVING_UP = cue(r"quit\w*|stop\w*|giv\w+ up")
_NEXT_ITEM = pattern(r" (?:,|and|then|plus) (?:and |then )?(?=(?:an?|my|the|another) )")


@dataclass(frozen=True)
class Aim:
    """One thing that lies ahead of the learner."""

    clause: Clause
    text: str  # The part of the clause that is about it.
    more: str  # What the neighbouring clauses add, such as "it is on Friday".

    def deadline(self, ended_at: datetime, timezone: str) -> date | None:
        """From the learner's own words: a model's `when` could be invented or clipped."""
        dates_the_signing = _SIGNED_UP.search(self.text) and not cue("next|in").search(self.text)
        own = "" if dates_the_signing or self.clause.stance == "past" else self.text
        for words in (self.more, own) if _MOVED.search(self.more) else (own, self.more):
            if expression := _date_in(_OLD_DATE.sub("", words)):
                return resolve_deadline(expression, said_at=ended_at, timezone=timezone)
        return None


def _date_in(words: str) -> str | None:
    return find_expression(pattern(r" (?=[,.]|'s)").sub("", _ITS_WEEKDAY.sub(" ", words)))


def aims(clauses: Sequence[Clause]) -> Iterator[Aim]:
    for index, clause in enumerate(clauses):
        if not _lies_ahead(clause):
            continue
        items = _NEXT_ITEM.split(clause.text)
        for position, item in enumerate(items):
            text = f"{clause.lead} , {item}" if clause.lead and not position else item
            is_last = position == len(items) - 1
            more = _sequel(clauses, index) if is_last else ""
            if not is_last and not EVENT.search(items[position + 1]):
                more = items[position + 1]
            if not _is_anothers(item):
                yield Aim(clause, text, more)


def is_aim(value: str, aim: Aim, reasons: str) -> bool:
    """`reasons` is what else the learner is aiming at in the same turn."""
    if all(singular(word) in RELATIVES | ANIMALS for word in content_words(value)):
        return False  # "A son" is no goal, though a plan may mention one.
    value = pattern(r"^(?:build|develop|perform|deliver) ").sub("", value)
    own = f"{aim.text} {aim.more}"
    if any(claim.search(value) and not sign.search(own) for claim, sign in _RELATIONS):
        return False
    if _GIVING_UP.search(aim.text) and not _GIVING_UP.search(value) and "reduce" not in value:
        return False
    vague = _VAGUE if SCHOOLING.search(own) or "visa" in own else f"{_VAGUE} job"
    implied = "english exam" if NAMED_EXAMS & set(own.casefold().split()) else ""
    implied += " trip visit" if cue(r"(go|going|fly|flying) to").search(aim.text) else ""
    implied += " english" if len(stems(value)) > 1 else ""
    claimed = gist(value, FRAME, vague)
    head = gist(pattern(r" (?:for|to|at|in|so|because) ").split(value)[0], FRAME, vague) or claimed
    is_covered = follows(value, f"{own} {implied} {reasons}", FRAME, vague)
    return is_covered and head <= stems(f"{own} {implied}")


def for_its_event(value: str, aims: Sequence[Aim]) -> list[Aim]:
    """A loose wording ("do well in the interview") means the call's only event of that name."""
    event = EVENT.search(value)
    named = [aim for aim in aims if event and stems(event[0]) <= stems(aim.text)]
    return named if len(named) == 1 else []


def is_over(value: str, clause: Clause) -> bool:
    """Whether the clause says that the goal has happened, or is given up."""
    if (
        clause.stance in ("unreal", "guessed", "asked", "bygone")
        or _MOVED.search(clause.text)
        or cue(r"yet|still").search(clause.text)
    ):
        return False
    is_to_avoid = cue("no|not|never").search(value)  # "I do not want to freeze" is that very goal.
    is_dropped = clause.stance == "denied" and _NOT_WANTED.search(clause.text) and not is_to_avoid
    is_done = clause.stance in ("past", "stated") and _DONE.search(clause.text)
    if not (is_dropped or is_done) or _is_anothers(clause.text):
        return False
    if pattern(r"(?:he|she|they|you)\b").match(clause.text) and "cancel" not in clause.text:
        return False
    if is_done and cue(
        r"practi[sc]\w+|mock|nervous|worried|studying|prepar\w+|thinking|for|about"
    ).search(clause.text):
        return False
    is_bare = not stems(_DONE.sub("", clause.text)) - stems("good great fine ok easy hard bad")
    said = clause.prompt if is_bare else clause.text
    event = EVENT.search(value)
    shortened = bool(event and pattern(rf"\b(?:my|the|your) {event[0]}\b").search(said))
    return shortened or follows(value, said, FRAME, _VAGUE)


def _lies_ahead(clause: Clause) -> bool:
    text = clause.text
    is_taken_for_granted = bool(_MY_EVENT.search(text))
    if _MEDICAL_TEST.search(text) or _NOT_AHEAD.search(text):
        return False
    if clause.stance == "asked":
        return is_taken_for_granted and bool(_ASKS_FOR_HELP.search(text))
    if clause.stance == "denied":
        is_unready = cue(r"ready|prepared|confident|know how|sure how|sleep").search(text)
        return is_taken_for_granted and bool(is_unready) and is_own(text)
    if clause.stance == "past" and _SIGNED_UP.search(text):
        return is_own(text) and not cue(r"ago|last (year|\w+er)").search(clause.whole)
    is_impersonal = pattern(r"(?:there|the|next|this|tomorrow|on|in|help|let)\b").match(
        text
    ) or EVENT.match(text)
    if clause.stance not in ("stated", "intended") or not (is_own(text) or is_impersonal):
        return False
    if clause.stance == "intended" or _AIM.search(text):
        return True
    is_plan = _MOVEMENT.match(text) and find_expression(clause.whole)
    if (
        is_plan
        and not _HABIT.search(clause.whole)
        and not cue(r"\w+days|weekends").search(clause.whole)
    ):
        return True
    is_dated = bool(EVENT.search(text) and find_expression(clause.whole))
    is_event = is_dated or bool(EVENT.search(text) and _COMING.search(text))
    if pattern(r"(?:the |an? )?(?:\S+ ){1,2}(?:is|are) ").match(text) and not pattern(
        r"(?:my|our|there|i|we) "
    ).match(text):
        is_event = is_dated or (is_event and "coming" in text)  # "The TOEFL is difficult."
    is_done = _DONE.search(text) and not _MOVED.search(text)
    return is_event and not is_done and not _HABIT.search(clause.whole)


def _is_anothers(text: str) -> bool:
    if pattern(rf"\b(?:his|her|their|your|\w+'s) (?:\S+ ){{0,2}}{EVENT.pattern}").search(text):
        return not cue(r"(driver|master|bachelor|week|month|tomorrow|\w+day)'s").search(text)
    people = [
        each for each in mentions(text) if each.before.casefold().split()[-1:] in (["my"], ["our"])
    ]
    return bool(cue(r"(wants?|helps?|helping) (him|her|them)").search(text)) or any(
        each.opens_clause
        or (
            pattern(r"(?:to|prepare|study|pass|with)\b").match(each.after)
            and cue(r"want|help\w*|need").search(each.before)
        )
        for each in people
    )


def _sequel(clauses: Sequence[Clause], index: int) -> str:
    """The clauses that go on about the same thing, such as the answer to "When is it?"."""
    more = []
    goal, following = clauses[index], clauses[index + 1 : index + 6]
    for clause in following[:4]:
        if clause.turn != goal.turn and not _is_asked_when(goal, clause):
            break
        leads_into_another = any(
            each.lead == clause.text and not _goes_on(each) for each in following
        )
        is_bare_date = _is_only_a_date(clause.text) and not leads_into_another
        # "Is the second of March" has only lost its "it".
        is_told = clause.stance in ("stated", "intended") or (
            clause.stance == "asked"
            and clause.text.startswith("is ")
            and "?" not in clause.sentence
        )
        if is_told and (is_bare_date or _REFERS_BACK.match(clause.text)):
            more.append(clause.text)
        elif _changes_the_subject(clause):
            break
    return " . ".join(more)


def _is_asked_when(goal: Clause, answer: Clause) -> bool:
    """ "When is it?" asks about the goal. "When is your holiday?" does not."""
    own = with_its_kind(goal.text)
    events = stems(" ".join(each[0] for each in EVENT.finditer(" ".join(answer.tutor_turn))))
    question = pattern(r" , (?-i:[A-Z])\w+ \?$").sub("", answer.prompt)  # "When is it, Ana?"
    is_about_it = (stems(question) - _ASKING_WHEN) | events <= own
    asks = cue(r"when(?! did| was| were)|date|(what|which) day|score")
    return is_about_it and bool(asks.search(answer.prompt))


def with_its_kind(text: str) -> frozenset[str]:
    """The IELTS is also "the exam"."""
    return stems(f"{text} exam" if NAMED_EXAMS & set(text.casefold().split()) else text)


def _is_only_a_date(text: str) -> bool:
    """With at most its hour and its place: "on Friday at ten in Leeds"."""
    when = _date_in(text)
    rest = pattern(r" (?:in|at) (?:the \w+|(?-i:[A-Z])\w+)$").sub("", text)
    return bool(when) and stems(rest) <= stems(when or "") | _AROUND_A_DATE


def _goes_on(clause: Clause) -> bool:
    """Whether a date just before the clause is not the clause's own: "Friday, I am so nervous"."""
    is_linked = cue(r"(, )?(and|but|so|because)").match(
        clause.sentence.partition(f"{clause.lead} ")[2]
    )
    return bool(
        is_linked or _ITS_WEEKDAY.match(f" {clause.text}") or _A_FEELING.fullmatch(clause.text)
    )


def _changes_the_subject(clause: Clause) -> bool:
    is_a_feeling = clause.stance == "denied" or cue(r"nervous|worried|scared|excited").search(
        clause.text
    )
    is_new = EVENT.search(clause.text) or mentions(clause.text)
    is_a_score = "score" in clause.prompt and len(clause.text.split()) <= 3
    return bool(is_new or (stems(clause.text) and not is_a_feeling and not is_a_score))
