"""Words the learner's job and studies: "works as a nurse at a hospital", "studies law"."""

from collections.abc import Iterator
from dataclasses import replace

from memory.diff import Proposal
from memory.verification.call import Call
from memory.verification.clauses import Clause
from memory.verification.doings import Doing, doing
from memory.verification.idioms import SOON
from memory.verification.lexicon import JOBS, SUBJECTS, singular
from memory.verification.occupations import (
    ASKED_FOR_A_JOB,
    STARTS_A_JOB,
    WORKS,
    role,
)
from memory.verification.sensitive import is_sensitive
from memory.verification.stance import ADVERB, LEARNER
from memory.verification.tastes import is_leisure
from memory.verification.text import cue, pattern
from memory.verification.words import stems
from voice_server.lesson.inflection import third_person
from voice_server.lesson.vocabulary import VERB, base_form, headwords
from voice_server.review.extraction.keyless.phrases import (
    addition,
    noun_phrase,
    trimmed,
    with_article,
)

MOST_CLAUSES = 12
NEARBY = 7  # Sentences.

_PLACE = pattern(r"""
    \b
      (?P<place>
        (?:at|in
        |for) (?:
          (?!(?:as|at|in|for|with|and|just|got|is|has|was|near|from|on|to|by|of course)\b)[^\s,]+
          (?: |$)){1,5})""")
_NOT_A_WORKPLACE = cue(r"""
    fun|money|living|years?|months?|hours?|days?|weeks?|mornings?|afternoons?|evenings?|nights?
    |weekends?|moment|time|present|now|it|this$|that|them|him|her|you|me|while|long|order|general
    |fact|an? area|o'clock|(?<= )(\w|one|worker)$|\d+(:\d+)?""")
_EMPLOYER = pattern(r"^(?:at|for) |(?-i: [a-z]+$)")
_OWN_TRADE = pattern(rf"""
    {LEARNER}(?:am |have been )?
      (?:teach(?:ing)?(?! (?:my|you|him|her|them|me)\b)
      |(?:(?:run|own|manage)
          (?= (?:an?|my own) (?:\S+ ){{0,2}}
          (?:shop|store|business|company|restaurant|caf[eé]|bakery|bar|farm|team|hotel|salon|studio
          |school|agency|firm|startup))
        |driv(?:e|ing)(?= (?:an? )?(?:\w+ )?(?:taxi|cab|bus|truck|lorry|train|ambulance|rig)\b)|sell
        |\w+(?= .*for a living)))\b""")
_SKILLED = cue(r"""
    design|develop|repair|fix|deliver(?= \w+$)|translate|install|edit|manage|train|decorate|import
    |pack""")
_FOR_PAY = cue(r"""
    (for|at|in) (\S+ ){0,3}
      (company|companies|firm|agency|factory|warehouse|business|businesses|clients|customers|chain)
    |pay the (rent|bills)|(drive|deliver) for""")
_HAS_AN_OBJECT = pattern(r"(?!(?:it|that|not|my|to|home|you|a lot|at|in|on|with)\b).")
_WITHOUT_A_JOB = pattern(
    rf"{LEARNER}am {ADVERB}(?P<state>a stay[- ]at[- ]home \w+|retired|unemployed|self-employed"
    rf"|in the (?:army|navy"
    rf"|marines|military|air force))\b"
)
_STUDIES = pattern(rf"""
    (?:{LEARNER}(?:(?:am|have been|started(?: to)?) {ADVERB})?(?:study|studying|major|majoring)\b
        (?: in\b| about)?
      |i (?:am in|am going to|go to) (?:school|college) for|my degree (?:is )?in
      |i am (?:\S+ ){{0,3}}student of(?! the| \S*\d|.*(?:university|college|school))
      |{LEARNER}(?:am )?(?:learn|learning|reading)(?= .* (?:at|in) .*(?:university|college))
      |{LEARNER}(?:am )?tak(?:e|ing) (?:\S+ ){{0,2}}(?:class|classes|courses?) (?:in|on)
      |my (?:major|subject|faculty|speciali?ty)(?: (?:at|in) \w+)? is {ADVERB}
      |.*\b(?:student|school|university|college) (?:, |and )?(?:studying|majoring in)
      |.*\b(?:doing|getting|working on|for) (?:an?|my) (?:phd|degree|master\S*(?: is)?|bachelor\S*)
        (?: degree)? in) ?
      (?P<subject>.+)""")
_MAJOR = pattern(rf"{LEARNER}am an? (?P<subject>(?:\w+ ){{1,2}})major\b")
_STAGE = (
    r"(?:(?:junior |senior )?high|middle|primary|elementary|secondary|graduate|grad|medical"
    r"|law|nursing|language|art|music|business|culinary) school|university|college|uni|kindergarten"
)
_STUDENT = pattern(rf"""
    (?:{LEARNER}am |my job is |.*\bas (?=an? )){ADVERB}
      (?P<what>(?:an? )?
        (?:
          (?!(?:not|of|old|so|like|teaching|with|have|good|bad|your|teach|was|to)\b)[\w'-]+ ){{0,4}}
        (?:student|freshman|sophomore|undergraduate|grader|schooler|(?<=phd )candidate
        |(?:junior|senior)(?= (?:at|in) )))
      (?![^ ])""")
_ATTENDS = pattern(rf"""
    {LEARNER}
      (?:am {ADVERB}(?:an? (?:senior|junior) )?(?:in|at|attending|going to|studying (?:at|in))|go to
      |attend|started|study (?:\S+ ){{0,3}}(?:at|in)) (?:\S+ ){{0,4}}?
      (?P<stage>{_STAGE}|school)\b""")
_STUDIES_AT = pattern(
    rf"{LEARNER}(?:am {ADVERB})?stud(?:y|ying) at (?P<where>(?-i:[A-Z])\S+(?: (?-i:[A-Z])\S+)*)"
)
_GRADE = pattern(rf"""
    {LEARNER}am {ADVERB}(?:in )?(?:the |my |a )?
      (?P<grade>(?:\w+(?:st|nd|rd|th)|final) (?:grade|year)|(?:grade|year) (?:\d+|\w+$))\b""")


def work(call: Call) -> Iterator[Proposal]:
    clauses = call.at_work[-MOST_CLAUSES:]
    coming = [each for each in clauses if STARTS_A_JOB.search(each.text)]
    yield from _present_job(call, [each for each in clauses if each not in coming])
    for clause in coming:
        details = cue(SOON).sub("", STARTS_A_JOB.split(clause.text)[-1])
        job = replace(clause, text=" ".join(["i work", *details.split()]))
        title = _title(job)
        if what := f"{f'as {title}' if title else ''} {_place(job)}".strip():
            yield addition("work", f"has a new job {what}", clause)


def _present_job(call: Call, clauses: list[Clause]) -> Iterator[Proposal]:
    """The fullest account of the job that holds, and a trade if it is a second one."""
    answers = {clause.prompt: clause for clause in reversed(call.clauses) if " " in clause.text}
    places = [(place, clause) for clause in clauses if (place := _place(clause))]
    places.sort(key=lambda each: not _EMPLOYER.search(each[0]))  # "At a bank" before "in Osaka".
    by_weight = sorted(clauses, key=lambda each: (not _is_plainly_the_job(each), -each.place))
    posts = [post for clause in by_weight for post in _posts(clause, places)]
    trades = [
        (_trade(clause, is_first=answers.get(clause.prompt) == clause), clause)
        for clause in clauses
    ]
    workplaces = [
        (f"{'volunteers' if 'volunteer' in clause.text else 'works'} {place}", clause)
        for place, clause in places
    ]
    holding = [
        (value, clause)
        for value, clause in (*posts, *trades, *workplaces)
        if value and not is_sensitive(value) and call.support("work", value)
    ]
    for value, clause in holding[:1]:
        yield addition("work", value, clause)
        beside = [each for each in holding if each[1].place == clause.place and each[1] != clause]
        for other, other_clause in beside[:1]:
            if not stems(other) - stems("works") <= stems(value):
                yield addition("work", other, other_clause)


def _is_plainly_the_job(clause: Clause) -> bool:
    """Such a title outranks one that came up in passing, such as "I am coach at their club"."""
    is_asked = ASKED_FOR_A_JOB.search(clause.prompt) or cue("your (job|work)").search(clause.prompt)
    return bool(is_asked or cue(r"work\w*|job|now|became").search(clause.sentence))


def _posts(clause: Clause, places: list[tuple[str, Clause]]) -> Iterator[tuple[str, Clause]]:
    """The clause's job title with the workplace that was named near it, then without."""
    if title := _title(clause):
        if cue(r"house\w+|homemaker").search(title):
            yield title, clause
            return
        post = f"works as {title}"
        for place, other in sorted(places, key=lambda each: each[1] != clause):
            is_another_job = other != clause and cue("also|too").search(other.sentence)
            if not is_another_job and abs(other.place - clause.place) <= (
                NEARBY if _EMPLOYER.search(place) else 2
            ):
                yield f"{post} {place}", clause
        yield post, clause


def school(call: Call) -> Iterator[Proposal]:
    for clause in call.at_school[-MOST_CLAUSES:]:
        if (student := _STUDENT.match(clause.text)) and " a " not in student["what"]:
            yield addition("school", with_article(student["what"]), clause)
        elif grade := _GRADE.match(clause.text):
            yield addition("school", f"in {grade['grade']}", clause)
        elif attends := _ATTENDS.match(clause.text):
            yield addition("school", f"goes to {attends['stage'].casefold()}", clause)
        elif where := _STUDIES_AT.match(clause.text):
            yield addition("school", f"studies at {trimmed(where['where'])}", clause)
        if subject := _subject(clause):
            yield addition("school", f"studies {subject}", clause)


def _title(clause: Clause) -> str:
    said = pattern(r"^(?:an?|the|my) (?:kind of |sort of )?(?:an? )?").sub("", role(clause.text))
    said = pattern(r"^\S+ an? ").sub("", said)  # "I am Cindy, a chef", with no comma.
    said = cue(r"currently|actually|now|just").sub("", said).strip()
    words = pattern(r" and ").split(trimmed(said))[0].split()
    last = max((i for i, word in enumerate(words) if singular(word) in JOBS), default=None)
    is_explicit = cue(r"work\w* (\S+ ){0,5}as|job as|player for").search(clause.text)
    is_asked = ASKED_FOR_A_JOB.search(clause.prompt)
    is_answer = is_asked and pattern(r"my job is an? |i am an? ").match(clause.text)
    is_answer = is_answer or pattern(r"(?:logist|tomist|trist|ician)(?: and|$)").search(said)
    is_figurative = (
        pattern(r"i am (?:\w+ )?the (?!.* (?:at|of|in|for|here)\b)").match(clause.text)
        and not is_asked
    )
    is_aside = pattern(r"i (?!am |work|make|earn|got a job|have a job|started|serve).* as ").match(
        clause.text
    )
    if is_figurative or is_aside or (is_leisure(clause) and "work" not in clause.text):
        return ""
    if (last is None and not (is_explicit or is_answer)) or stems(said) <= stems(
        "full part time worker team group"
    ):
        return ""
    title = words if last is None or is_explicit else words[: last + 1]
    if not 0 < len(title) <= 4 or (last is not None and len(words) > last + 2):
        return ""
    whole = noun_phrase(f"a {' '.join(title)}")
    return with_article(whole) if len(whole.split()) > len(title) else ""


def _place(clause: Clause) -> str:
    if field := pattern(r"my (?:main )?(?:job|work|field) is (\w+(?:ion|ing|ment))$").match(
        clause.text
    ):
        is_opinion = cue(
            r"(interest|bor|excit|tir|amaz|challeng|demand|reward|exhaust|annoy|go|work|kill"
            r"|chang)ing"
        ).search(field[1])
        return "" if is_opinion else f"in {field[1]}"
    has_job = cue(
        r"(have|got|found|accepted|started|landed) (\S+ ){0,4}job|my job is|part[- ]time|shifts?"
    ).search(clause.text)
    is_answer = ASKED_FOR_A_JOB.search(clause.prompt) and pattern(
        r"i am in (?!(?:\w+ )?(?:school|college|university|between))"
    ).match(clause.text)
    is_answer = is_answer or pattern(r"i am in (?:sales|marketing|finance|logistics)$").match(
        clause.text
    )
    if not (WORKS.match(clause.text) or _title(clause) or has_job or is_answer):
        return ""
    for found in _PLACE.finditer(cue(r"or|and(?= \w+ (?:at|in) )").split(clause.text)[0]):
        preposition, _, named = trimmed(found["place"]).partition(" ")
        place = f"{preposition} {noun_phrase(named) or (named if named == 'home' else '')}"
        if stems(place) and not _NOT_A_WORKPLACE.search(place.replace(" IT", "")):
            return pattern(r" (?:this|my) (.+)").sub(lambda own: f" {with_article(own[1])}", place)
    rest = pattern(
        r"\bwork(?:ing)? (from home|online|remotely|with (?:animals|children|kids|horses))\b"
    ).search(clause.text)
    return rest[1] if rest else ""


def _trade(clause: Clause, *, is_first: bool) -> str:
    if state := _WITHOUT_A_JOB.match(clause.text):
        return state["state"].casefold()
    does = doing(clause.text)
    if not does or not (_OWN_TRADE.match(clause.text) or _is_a_trade(does, clause, is_first)):
        return ""
    what = trimmed(pattern(r" (?:,|and|to|with) ").split(f" {does.rest}")[0]).replace("my own", "a")
    verb = base_form(does.verb.casefold()) if does.verb.endswith("ing") else does.verb.casefold()
    what = "" if verb == "teach" and cue(r"\d+|two|three|four|five|six|many").match(what) else what
    is_clear = (
        len(what.split()) <= 6
        and (stems(what) or verb == "teach" or "for a living" in clause.text)
        and verb not in ("am", "work")
    )
    return f"{third_person(verb)} {what}".strip() if is_clear else ""


def _is_a_trade(does: Doing, clause: Clause, is_first: bool) -> bool:
    """Only with a sign of pay: "I paint houses" could be either."""
    is_answer = is_first and ASKED_FOR_A_JOB.search(clause.prompt)
    is_a_field = pattern(r"do (?:\w+ )?\w+(?:ing|ion|ery)$").match(does.text)
    is_a_verb = VERB in headwords().get(base_form(does.verb), {}) or is_answer
    if is_leisure(clause) or not is_a_verb or does.verb.endswith("ed"):
        return False
    if is_answer and (is_a_field or (does.is_particular and _HAS_AN_OBJECT.match(does.rest))):
        return True
    is_paid = _FOR_PAY.search(clause.sentence) and (does.is_particular or does.verb == "do")
    has_object = _HAS_AN_OBJECT.match(does.rest) or does.verb == "drive"
    return bool((is_paid and has_object) or (does.is_for_others and _SKILLED.match(does.text)))


def _subject(clause: Clause) -> str:
    studies = _STUDIES.match(clause.text) or _MAJOR.match(clause.text)
    if not studies:
        return ""
    subject = trimmed(
        pattern(r"(?:^| )(?:,|at|in|for|to|from|with|on|by|and (?!\w+$))(?: |$)").split(
            studies["subject"]
        )[0]
    )
    words = subject.casefold().split()
    is_major = cue(r"major\w*|university|college|degree|phd|master\S*").search(clause.text)
    is_subject = not SUBJECTS.isdisjoint(words) or any(
        word.endswith(("ology", "ics", "graphy")) for word in words
    )
    if words == ["english"] and not is_major:
        return ""  # Every learner does.
    is_vague = cue(r"hard|it|abroad|university|college|very|much|many|lot|this|my").search(subject)
    return subject if 0 < len(words) <= 4 and (is_major or is_subject) and not is_vague else ""
