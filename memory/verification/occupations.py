"""What a clause says about the learner's work or studies."""

from collections.abc import Sequence

from memory.verification.clauses import Clause
from memory.verification.doings import Doing, doing
from memory.verification.lexicon import (
    ANIMALS,
    JOBS,
    NOT_JOBS,
    PASTIMES,
    RELATIVES,
    SCHOOLING,
    SUBJECTS,
    singular,
)
from memory.verification.mentions import mentions
from memory.verification.stance import ADVERB, LEARNER
from memory.verification.text import cue, one_of, pattern, tidy
from memory.verification.words import content_words, follows, gist, stem, stems

_WORK_FRAME = """works job employed employee living staff new field industry current does
    professional sector experience role position responsible serves"""
_SCHOOL_FRAME = (
    "studies student goes attends major pupil enrolled taking doing subject year candidate"
)
_AT_UNIVERSITY = """university degree major phd master bachelor undergraduate semester freshman
    sophomore junior senior"""
_SCHOOL_VAGUE = "school university degree class"

_ROLE = pattern(rf"""
    (?:{LEARNER}(?:am|(?:have {ADVERB})?(?:been|become)|became|(?:got|was|have been) promoted to)
        (?! \w+ing\b(?! \w{{3,}}(?:er|or|ant|ist)\b))(?<!been(?= to ))
      |(?:{LEARNER}|my |^(?=work))(?:\S+ ){{0,9}}?(?<!such )(?<!same )(?<!well )(?<!dress )as
        (?! (?:well|much|often|soon)\b)
      |my (?:\w+ )?(?:job|occupation|profession|work|position|role|title) (?:now )?is|^as
      |.*\bbeing(?= an? )) {ADVERB}(?P<role>.+?)
      (?= (?:at|in|for|with|on|of|to|from|since|by|like|about|now|here|too|so|that|myself)\b| ,
      |$)""")
WORKS = pattern(rf"""
    (?:{LEARNER}|^(?=work))(?:(?:am|are|have {ADVERB}been|started|began|have) {ADVERB})?
      (?:works?|working|worked|employed|volunteer|serve|intern|interning)\b
      (?! out| on my| hard$)""")
STARTS_A_JOB = cue(r"i start a new job")
_ABOUT_WORK = cue(r"""
    for a living|(make|earn) (a |my )?(living|money)|professionally|by (profession|trade)|at work
    |(my|our) (\w+ )?(job|company|office|employer|business|shifts?|firm|workplace|work|shop|career)
    |(have|got|found|started|accepted|landed|do) (\S+ ){0,4}(job|position|business|internship)|hired
    |joined(?! .*(club|gym|band|choir|class|team))
    |(i|we) (\w+ )?(run|own|manage|lead|head|opened) (a|an|my|our|the|two)|in charge of
    |responsible for
    |(i|am|been) (\w+ )?(teach|teaching|sell|translate|design|coach|tutor)|pay the (rent|bills)
    |(drive|driving|fly) (\w+ ){0,2}
      (taxi|taxis|cab|bus|buses|truck|trucks|lorry|train|ambulance|uber|rig|planes)
    |shifts?|wait(ing)? tables|i do (\w+ )?\w+(ion|ment|ery)
    |(for|at|with) (an?|the) (\w+ ){0,2}(company|firm|agency|startup|factory|warehouse|ministry)
    |my (clients|customers|patients|students|pupils)
    |stay[- ]at[- ]home (mom|mum|mother|dad|father|parent)
    |, working (in|at|as|for)|retired|unemployed|between jobs|self-employed|freelanc\w+|full[- ]time
    |part[- ]time
    |am in (the )?
      (army|navy|marines|military|air force|sales|marketing|finance|it|hr|\w+(ics|tion|ance))""")
# A hint of a workplace is enough, unless the verb gives another reason for being there.
_WORKPLACE = cue(r"""
    jobs?|work|team|department|division|office|company|firm|clients?|customers?|patients|tables
    |staff|paid|pays?|salary|wages?|contract|shop|store|restaurant|caf[eé]|salon|clinic|farm|factory
    |industry|(for|with|at) (?-i:[A-Z])\w+|boss
    |for (an?|the) \w+""")
_OFF_DUTY = pattern(rf"""
    .*\b
      (?:interviews?|meeting|appointment|work\w* (out|on my)|club|favourite|hobby|student|study\w*
      |exam|waiting for|married|an? (\w+ )?(customer|patient|guest|client) (at|of|in))\b
    |{LEARNER}(?:am )?
      (?:shop\w*|walk\w*|(?:driv\w+|fly\w*|travel\w*) (?:to|with)|talk\w*|learn\w*|cycle
      |at (?:a|the)|in (?:a|the) (?:shop|store|restaurant|caf[eé]|clinic)
      |have (?!my own|our own|(?:\w+ ){{0,2}}(?:shop|store|company|restaurant|caf[eé]|salon|farm)))
      (?:\b|(?<= ))""")
_AT_PLAY = cue(rf"own an? {one_of(ANIMALS)}$|on (the|my|a) {one_of(PASTIMES)} team")
# "A terrible cook" and "a keen gardener" are not paid for it.
_SKILL = cue(
    r"good|bad|great|terrible|awful|poor|hard|slow|fast|safe|careful|amateur|big|avid|keen|best"
    r"|decent|like|^my"
)
ASKED_FOR_A_JOB = cue(r"""
    (^|(?<=, )|(?<=so )|(?<=and )|(?<=you ))what do you do (\?|, by)|do for (a living|work)
    |what is your (job|occupation)|what (kind of )?(work|job) do you|where do you work""")
# What follows one of these is somewhere else, or someone else.
_ELSEWHERE = cue(r"""
    near|next to|opposite|close to|behind|across|above|below|beside|far from|like a|unlike|than
    |before|(?<!look )after|(client|customer|competitor)s? (is|are)|(?<=\w{3}[se] )to(?= \w+s$)""")
_SCHOOL_STAFF = cue(r"""
    teach(ing)?|work(?!\w* on my)\w*|job|pick\w*|drop|drive|past|visit|live (near|close|next)
    |(?<!be )(?<!become )an? (\w+ )?(teacher|professor|janitor) (at|in)
    |am an? (\w+ ){0,2}(teacher|professor)|my students?""")
_STUDIES_A_FIELD = pattern(rf"""
    {LEARNER}(?:am {ADVERB})?(?:study|studying|major in|majoring in) (?P<field>\w+(?: \w+)??)
      (?: now| at (?:\w+ )?(?:university|college))?$""")
_LEFT_WORK = pattern(rf"""
    {LEARNER}
      (?:(?:have |had )?{ADVERB}
        (?:quit|left|lost|resigned(?: from)?|changed|stopped(?: working| being)?|retired)
      |(?:was|got|have been|am) {ADVERB}(?:fired|laid off|sacked|retired|unemployed|made redundant)
      |(?:am (?:not|no longer)|used to (?:be|work)
        |(?:do not|no longer|am not) (?:work|working|have)))(?P<what> .*
      |$)""")
_LEFT_SCHOOL = pattern(rf"""
    {LEARNER}
      (?:(?:have )?{ADVERB}(?:graduated|finished|left|quit|dropped(?: out)?|stopped|changed)
      |am (?:not|no longer)|used to|do not|no longer)
      (?P<what> .*|$)""")
# What a description of the work says that the worker is.
_TRADES = {
    r"(write|build|make|develop) (\w+ )?(software|code|apps|programs|websites)"
    r"|i code": "software developer engineer",
    STARTS_A_JOB.pattern: "going soon upcoming due set joining",
    r"cop|police\w*": "officer",
    r"stay[- ]at[- ]home": "homemaker",
    r"(own|my) business": "owner",
    r"software (engineer|developer)": "developer engineer",
    r"(fix|repair) (\w+ )?(cars|engines|trucks)": "mechanic",
    r"cut (\S+ )?hair": "hairdresser barber",
    r"fly (\w+ )?(planes|airplanes|jets|for)": "pilot",
    r"(wait|serve) (on )?(tables|food)": "waiter server",
    r"(run|own|have|opened) (an?|my|our|(\w+ )?(shop|store|business|company))": "owner runs",
    r"(lead|head|run) (an?|the)|in charge of": "manager leader",
    r"do (the )?(books|accounts)": "accountant bookkeeper",
    r"take care of patients|look after patients": "carer",
    r"deliver\w*": "courier driver",
    r"(waiting|serving) tables": "waiter server",
    r"nurse .*children\S*": "pediatric paediatric",
    r"freelanc\w+|for myself|my own boss": "self-employed freelancer",
}
_AGENT = pattern(r"(?:er|or|ist|ian|ant|ent|ee|ess|man|eur|ary|ive|lead|head|chief|guru)$")
_POSSESSOR = cue(r"\w+'s")
_WHENEVER = "more longer last week month year ago yesterday finally there"


def role(text: str) -> str:
    """What the learner says that they are: "a nurse", unless that is plainly not a job."""
    found = _ROLE.match(text)
    words = found["role"].casefold().split() if found else []
    if not found or singular(words[-1]) in NOT_JOBS | RELATIVES or _SKILL.search(found["role"]):
        return ""
    is_agent = words[0] in ("a", "an", "the") and _AGENT.search(words[-1])
    is_noun = is_agent or any(singular(word) in JOBS for word in words)
    return found["role"] if is_noun or not pattern(r"(?:i|we) (?:\w+ )?am").match(text) else ""


def is_about_work(clause: Clause) -> bool:
    is_an_opinion = pattern(r"(?:working|being) .* (?:sounds|seems|looks|must)\b").match(
        clause.text
    )
    if clause.stance != "stated" or is_an_opinion or not is_own(clause.text):
        return False
    if _AT_PLAY.search(clause.text):
        return False
    is_answer = bool(
        ASKED_FOR_A_JOB.search(clause.prompt) or cue("your (job|work)").search(clause.prompt)
    )
    is_named = cue(
        r"(that|this|it|which) is my (job|work|profession)"
        r"|where i work"
    ).search(clause.sentence)
    is_said = WORKS.match(clause.text) or _ABOUT_WORK.search(clause.whole) or is_named
    is_answer = is_answer and not is_about_school(clause)
    does = doing(clause.text)
    is_hinted = is_answer or _WORKPLACE.search(clause.text) or (does and _may_be_a_trade(does))
    is_off_duty = does and (does.is_everyday or (does.is_private and not is_answer))
    is_vetoed = is_off_duty or _OFF_DUTY.match(clause.text)
    return bool(is_said or role(clause.text) or (is_hinted and not is_vetoed))


def _may_be_a_trade(does: Doing) -> bool:
    is_a_field = pattern(r"do (?:\w+ )?\w+ing$").match(does.text)
    return bool(is_a_field or does.is_for_others) and PASTIMES.isdisjoint(does.rest.split()[:2])


def is_about_school(clause: Clause) -> bool:
    is_plan = clause.stance == "intended" and cue("am (studying|training|learning) to").search(
        clause.text
    )
    if not (clause.stance == "stated" or is_plan) or not is_own(clause.text):
        return False
    if _SCHOOL_STAFF.search(clause.text) and not cue(
        r"am (\S+ ){0,5}student|stud(y|ying)|major"
    ).search(clause.text):
        return False
    is_for_another = any(
        mention.tie and not pattern(r"\b(?:like|with) my$").search(mention.before)
        for mention in mentions(clause.text)
    )
    does = doing(clause.text)
    if does and does.is_particular and pattern(r"the (?:school|university)$").match(does.rest):
        return bool(cue(r"attend\w*|enter\w*|start\w*|join\w*").match(does.verb))  # Not "clean".
    learning = cue(r"am (\w+ )?(learning|reading|doing|training|taking)|i take").search(clause.text)
    return not is_for_another and bool(
        SCHOOLING.search(clause.whole)
        or is_plan
        or (
            learning
            and "play" not in clause.text
            and stems(clause.text) & stems(" ".join(SUBJECTS))
        )
    )


def is_own(text: str) -> bool:
    """Whether the clause is about the learner, not about someone else."""
    first = next(iter(mentions(text)), None)
    if first and first.opens_clause and not pattern(rf"{LEARNER}|as an? |.*\band i\b").match(text):
        return False
    return bool(
        pattern(r"(?:i|we|my|our|am|work\w*|study\w*|as an?|it)\b|.*\b(?:me|my|being)\b").match(
            text
        )
    ) and not (pattern(r"(?:he|she|they|you|who|his|her|their)\b").match(text))


def work_support(value: str, relevant: Sequence[Clause]) -> list[Clause]:
    """The clauses that bear a work value out. A coming job lends nothing to the present one."""
    coming = [each for each in relevant if STARTS_A_JOB.search(each.text)]
    return _one_job(value, [each for each in relevant if each not in coming]) or _one_job(
        value, coming
    )


def _one_job(value: str, relevant: Sequence[Clause]) -> list[Clause]:
    """Working with doctors is not being one."""
    said = {
        clause: f"{_before_others(clause, value)} {_implied(clause.text)}" for clause in relevant
    }
    if not follows(value, " . ".join(said.values()), _WORK_FRAME, "company worker"):
        return []
    held = " . ".join(f"{role(each.text)} {_implied(each.text)}" for each in relevant)
    roles = stems(_POSSESSOR.sub("", held))
    doings = {
        stem(word)
        for clause, text in said.items()
        if not _may_be_a_pastime(clause)
        for position, word in enumerate(text.split())
        if (singular(word) not in JOBS or position == 1)
        and not word.endswith("ery")  # Not everyone at a bakery is a baker.
    }
    if not _titles(value) <= roles | doings:
        return []
    return [each for each in relevant if gist(value, _WORK_FRAME) & stems(said[each])]


def school_support(value: str, relevant: Sequence[Clause]) -> list[Clause]:
    said = " . ".join(clause.whole for clause in relevant)
    claimed = gist(value, _SCHOOL_FRAME, _SCHOOL_VAGUE)
    if stem("university") in stems(value) and not stems(said) & stems(_AT_UNIVERSITY):
        return []
    if not claimed:
        return [each for each in relevant if stems(value) and stems(value) <= stems(each.text)]
    if not claimed <= stems(f"{said} school" if relevant else ""):
        return []
    return [each for each in relevant if claimed & stems(f"{each.whole} school")]


def chosen_field(value: str, relevant: Sequence[Clause]) -> list[Clause]:
    """Who studies nursing takes an interest in it. Every learner studies English."""
    return [
        each
        for each in relevant
        if (field := _STUDIES_A_FIELD.match(each.text))
        and field["field"].casefold() == value.casefold() != "english"
        and not SUBJECTS.isdisjoint(value.casefold().split())
    ]


def has_left(kind: str, value: str, clause: Clause, *, by_name: bool) -> bool:
    """Whether the clause ends this job or course. Without `by_name`, "I quit my job" will do."""
    left = (_LEFT_WORK if kind == "work" else _LEFT_SCHOOL).match(clause.text)
    if not left or clause.stance in ("unreal", "guessed", "asked"):
        return False
    frame = _WORK_FRAME if kind == "work" else _SCHOOL_FRAME
    what = stems(left["what"]) - stems(_WHENEVER)
    named = what - stems(frame)
    if named and named <= stems(value):
        return True
    if by_name or (named - stems(_SCHOOL_VAGUE) if kind == "school" else named):
        return False
    ends = cue(r"quit|resigned|fired|laid off|sacked|retired|unemployed|redundant")
    if kind == "school":
        ends = cue(
            r"graduated|dropped out|(finished|left|quit) (school|university|college)(?= last|$)"
        )
    is_whole = cue(r"(my|that|the|a) job|jobs|student|any more|no longer").search(clause.text)
    return bool(ends.search(clause.text) or (is_whole and (what or "work" in clause.text)))


def _implied(text: str) -> str:
    return " ".join(titles for doing, titles in _TRADES.items() if cue(doing).search(text))


def _may_be_a_pastime(clause: Clause) -> bool:
    """ "I bake cakes" does not make a baker."""
    does = doing(clause.text)
    is_paid = _ABOUT_WORK.search(clause.sentence) or _WORKPLACE.search(clause.sentence)
    is_asked = ASKED_FOR_A_JOB.search(clause.prompt)
    return bool(does and does.verb.casefold() in PASTIMES and not is_paid and not is_asked)


def _before_others(clause: Clause, value: str) -> str:
    """The clause up to a relative, or to a relation that the value leaves out."""
    cuts = (each for each in _ELSEWHERE.finditer(clause.text) if not cue(each[0]).search(value))
    text = clause.text[: next((each.start() for each in cuts), None)]
    relative = next((each for each in mentions(text) if each.tie == "my"), None)
    return f"{text.partition(relative.phrase)[0] if relative else text} {clause.lead}"


def _titles(value: str) -> set[str]:
    """The job titles that a value gives the learner."""
    own = pattern(r"\b(?:with|for|at|of|to|in)\b(?:(?! as ).)*").sub(
        "", _POSSESSOR.sub("", tidy(value))
    )
    titles = [word for word in content_words(own) if word.casefold() in JOBS]
    return set(map(stem, titles)) - stems(f"{_WORK_FRAME} worker")
