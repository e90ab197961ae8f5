"""What a clause says that the learner likes, does for pleasure, or has gone off."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from memory.verification.clauses import Clause
from memory.verification.doings import doing
from memory.verification.lexicon import ANIMALS, JOBS, OTHER_PEOPLE, PASTIMES, RELATIVES, singular
from memory.verification.mentions import mentions
from memory.verification.occupations import ASKED_FOR_A_JOB, WORKS, role
from memory.verification.stance import ADVERB, LEARNER
from memory.verification.text import cue, one_of, pattern
from memory.verification.words import PREPOSITIONS, follows, gist, stem, stems

FRAME = """like love enjoy adore prefer fan favourite interest hobby passion passionate crazy keen
    fond big free spare time fun kind type lot regularly pastime avid enthusiast lover"""
VAGUE = """music food game sport play watch listen eat drink read go book genre team colour band
    support fruit video"""
_ACTIVITIES = stems("play watch listen eat drink read cook make write")

# To like music is to like listening to it.
_USUAL_VERB = pattern(
    r"\b(?:play|watch|listen|read|eat)(?:s|ing)? (?:to )?(?=music|book|game|sport|food)"
)
_DEGREE = (
    rf"{ADVERB}(?:(?:a|an|big|huge|great|real|massive|such|bit|little|more|most|\w+ly) ){{0,4}}"
)
_BE = rf"(?:am|are|have {ADVERB}(?:been|become|got|gotten)|got|became|am getting) {_DEGREE}"
_LIKING = rf"""
    (?:(?:am|have) {ADVERB})?
      (?:like(?<!am like)|like(?! (?:an?|the|my|,) )|love|enjoy|adore|prefer|dig|fancy|loving
      |enjoying|live for|live and breathe)
    |have {ADVERB}(?:liked|loved|enjoyed)|(?:fell|am) in love with
    |{_BE}
      (?:(?:crazy|mad|passionate|nuts|wild|enthusiastic|all) (?:about|for)|into|keen on|big on
      |(?:fan|fun|lover|supporter) (?:of|for)|fan(?= the )|interest(?:ed|ing)? (?:in|about)
      |fond of|obsessed (?:with|by)|hooked on|addicted to|fascinated (?:by|with)
      |sucker for|partial to)
    |have {_DEGREE}(?:passion|soft spot|weakness|thing|love|interest) (?:for|in|about)"""
_FAVOURITE = (
    r"favourites?|hobby|hobbies|passions?|interests?|obsession|pass? ?time|(?:guilty )?pleasure"
)
_FAN = r"fan|lover|buff|nerd|geek|enthusiast|supporter|addict|freak"
_DEAREST = rf"(?:\w+ ){{0,2}}(?:{_FAVOURITE})"
_DEAR = rf"(?:\S+ ){{0,2}}(?:{_FAVOURITE}|life|love$|everything|jam|thing$|(?<=only )sport)"
_JOINED = r"""
    (?:belong to|am in|am a member of|(?:have|just) joined) (?:the |an? )?
      (?!(?:my|same|good|new|a|the) )"""
_SAID = [
    pattern(frame)
    for frame in (
        rf"(?:{LEARNER}|^{ADVERB}(?=(?:love(?! means| is)|am) ))(?:{_LIKING})(?: (?P<what>.+)|$)",
        rf"(?:one of )?my {_DEAREST}(?: \S+){{0,5}}? (?:is|are|:|has always been) (?P<what>.+)",
        r"my (?:(?:hobbies|interests) include|love (?:of|for)) (?P<what>.+?)(?: is .*)?$",
        r"(?!it|that|this|they|you|he|she|my|your|th)(?P<what>\S+(?: \S+)?) (?:is|are) the best$",
        rf"(?P<what>(?:\S+ ){{1,3}}?)(?:is )?{ADVERB}makes? me (?:feel )?{ADVERB}(?:happy|relax)",
        rf"(?P<what>.+?) (?:is|are|has become) {ADVERB}(?:one of )?my {_DEAR}\b",
        r".*\bmy favourite \w+ , (?P<what>\S+(?: \S+){0,2})$",
        r".*\b(?:to|some|play|watch|,) (?P<what>(?:\S+ ){1,3}), my favourite \w+$",
        r"(?P<what>(?:\S+ ){1,3}?)(?:, )?my favourite(?: too)?$",
        rf"{LEARNER}{_JOINED}(?P<what>(?:\S+ ){{1,3}}?)(?:club|circle)\b",
        rf"{LEARNER}{_BE}(?P<what>.+?)'? (?:{_FAN})\b",
    )
]
_LEISURE = cue(r"""
    (free|spare|leisure) time|for fun|to (relax|unwind)|hobby|hobbies|time off|days? off
    |for pleasure|to refresh|do you like to do|do on (the )?weekends?""")
_PRAISE = cue(r"""
    great|fun|amazing|awesome|wonderful|fantastic|delicious|tasty|yummy|best|brilliant|beautiful
    |interesting|exciting|fascinat\w+|relax\w*|happy|happiest|joy|enjoyable|cool|heaven|perfect|nice
    |good|calms?|favourite|lovely|incredible|thrill\w*|everything to me|means? (a lot|the world)
    |alive|for hours|spend hours|any day|is life|up for|treat|thing|adorable|cute|gorgeous
    |superb|excellent|terrific|magic\w*
    |bliss\w*|paradise|addictive|crave|craving|smile|pleasure|enjoy\w*|lov(e|ing)|passion\w*
    |obsess\w+|go-to|comfort|escape|wins?|number one|better than|first choice|sweet tooth|heavenly
    |divine|lights? me up|swear by|devour|binge\w*|worship|treasure|cherish|relish|appreciate|admire
    |into|glued|idol|hero|rocks|rules|incredibly|gripping|captivat\w+|inspir\w+|satisf\w+|soothing
    |peaceful|refresh\w+|entertaining|funny|hilarious|unbeatable|top
    |(makes?|keeps?) me (laugh|going|sane)|clears? my (head|mind)
    |my (\w+ )?(therapy|religion|oxygen|drug)|look forward|fond|keen|big part of|forever|weakness
    |to die for|cheers? me|my (life|world|heart)|cup of tea|never (bores|fails|gets old)""")
# "I never tire of chess", "not a day goes by without my piano".
_PRAISE_BY_DENIAL = pattern(r"""
    (?!he |she |they |you |my |.*\b(?:like|love|enjoy|want)\b).*\b
      (?:(?:never|not a day) .*\bwithout|never tire|no(?:thing)? better)\b""")
_HABIT = pattern(r"""
    .*\b(?:eat|drink|watch|listen|read|play|bake|order)\w* .*\b
      (?:every|always|all (?:the time|day)|a lot|lots|often|daily)\b
    |.*\b(?:always|often|usually|mostly) (?:eat|drink|watch|listen|read|play|order)""")

_ASKED_OF_OTHERS = pattern(r"\b(?:what|which)\b(?!.*\byour?\b).*\?")
_NO_PRAISE = cue(r"^i am (\w+ )?(good|great)(?! at)|(look|sound|seem)s? (like )?\w+$")
_DUTY = cue(r"""
    teach\w*|(?<!before )(?<!after )work\w*|job|sell|study\w*|major|exam|test|homework|school
    |university|college|drive my""")
_CHORE = cue(r"""
    clean\w*|tidy\w*|iron\w*|laundry|housework|e-?mails?|reports?|office|for (an?|the) \w+
    |^(run|walk|ride|listen) to (the \w+ stop|the station|my boss|work|school)""")
_OUTING = pattern(
    r"(?:go|do)(?:ing)? (?:to )?(?:\w+ )?\w+ing\b|go (?:to )?(?:see|watch|play) (?!my)"
)
_TAKES_PART = cue(r"belong|join\w*|train|attend|compete|make|follow|tend|grow|learn\w*|talk")
_GLAD = cue(
    r"i (am|feel) (\w+ )?(happy|alive|free|in heaven|great)|i (can not|never) (stop|say no)"
)
_PASTIME_STEMS = stems(" ".join(PASTIMES))
_DISTASTE = cue(r"""
    hate[sd]?|dislike|detest|loathe|despise|dread|dull|torture|allergic|rubbish|overrated|boring|bored|awful|terrible|horrible
    |worst|least|disgusting|afraid|scare[sd]?|bad|hurts?|kills?|sick|stress\w*|worr\w+|nervous|sad
    |angry|avoid|difficult|hard|bores|tiring|expensive|fear|annoy\w+|(tired|sick) of|fed up|have to
    |must|forced?|stopped|quit|gave up|given up""")
_SOMEONE_ELSE = pattern(rf"""
    (?:he|she|they|you|your|his|her|their|who|(?:many |most |some )?people|every(?:one|body))\b
    |.*\b(?:likes|loves|enjoys|plays|prefers|for (?:him|her|them|you))\b
    |my (?:\w+ )?(?:{one_of(RELATIVES | ANIMALS | OTHER_PEOPLE)}|children)s?\b(?! and i)""")
_COMPARED = cue(
    r"(?:and|with|for) my (?:girlfriend|boyfriend|grand\w+|kids|children|wife|husband|brother"
    r"|sister|friend|mother|father|son|daughter)"
    r"|(more |better |rather )?than|over|without|unlike|compared"
    r"|(?<=\w{3} )to(?= \S+$)(?<!listen to)(?<!ing to)(?<!go to)"
)
_POINTS_BACK = pattern(
    r"(?:(?:it|them|him|her$|they|that|this|those|doing (?:it|that))\b.*|very much|a lot|so much|)$"
)
_GONE_OFF = pattern(rf"""
    {LEARNER}
      (?:(?:(?:do|am|can) {ADVERB})?(?:not|no longer|no|never) {ADVERB}
        (?:{_LIKING}|play|do|watch|stand|into|go|listen to|eat
        |{_DEGREE}(?:fan of|interested in|keen on|crazy about))
      |hate|dislike|used to (?:like|love|enjoy|play)
      |(?:have )?(?:stopped|quit|gave up|given up|lost (?:my )?interest in|gone off|went off)
      |(?:am|got) {ADVERB}(?:tired|bored|sick) (?:of|with))
      (?: (?P<what>.+)|$)""")


@dataclass(frozen=True)
class Taste:
    what: str
    how: Literal["said", "does", "praised"]
    clause: Clause
    points_back: bool = False  # "I love it": `what` is the earlier words that "it" may mean.


def tastes(clauses: Sequence[Clause]) -> Iterator[Taste]:
    for index, clause in enumerate(clauses):
        if clause.stance == "denied" and _PRAISE_BY_DENIAL.match(clause.text):
            yield Taste(clause.text, "praised", clause)
        if clause.stance != "stated":
            continue
        if said := _said(clauses, index):
            what = said["what"] or ""
            is_a_reply = pattern(r"(?:love|enjoy)\b").match(
                clause.text
            ) and _ASKED_OF_OTHERS.search(clause.prompt)
            if is_a_reply or cue(r"least|hate|dislike").search(clause.text):
                continue  # "What does he write?" "Love stories."
            if not what and clause.text.casefold().startswith("we "):
                continue  # "We enjoy, ..." has only broken off.
            if _POINTS_BACK.match(what):
                yield Taste(_antecedent(clauses, index), "said", clause, points_back=True)
            else:
                yield Taste(_without_the_loser(what, clause.text), "said", clause)
        elif _SOMEONE_ELSE.match(clause.text) or _DISTASTE.search(clause.text) or _is_a_job(clause):
            continue
        else:
            yield from _implied(clauses, index)


def _said(clauses: Sequence[Clause], index: int) -> re.Match[str] | None:
    text = clauses[index].text
    if index and cue("favourite").search(clauses[index - 1].text):
        text = pattern(r"^mine is").sub("my favourite is", text)
    return next(filter(None, (each.match(text) for each in _SAID)), None)


def _implied(clauses: Sequence[Clause], index: int) -> Iterator[Taste]:
    clause = clauses[index]
    does = doing(clause.text)
    is_duty = _DUTY.search(clause.text) or ASKED_FOR_A_JOB.search(clause.prompt)
    if does and not does.is_routine and (does.is_leisurely or not is_duty):
        yield Taste(does.text, "does", clause)
    if _is_warm(clauses, index) and not _NO_PRAISE.search(clause.text):
        is_pronoun = pattern(r"(?:it|that|which)\b").match(clause.text)
        what = _antecedent(clauses, index) if is_pronoun else clause.text
        yield Taste(_without_the_loser(what, ""), "praised", clause)


def _is_a_job(clause: Clause) -> bool:
    has_title = any(singular(word) in JOBS for word in role(clause.text).split())
    return has_title or bool(WORKS.match(clause.text))


def _is_warm(clauses: Sequence[Clause], index: int) -> bool:
    """A looser sign of liking: enough to back a model, but not to propose from."""
    clause = clauses[index]
    sequel = [each for each in clauses[index + 1 : index + 2] if each.place == clause.place]
    is_glad = any(_GLAD.match(each.text) for each in sequel)
    is_a_habit = _HABIT.match(clause.whole) and not _CHORE.search(clause.text)
    is_praised = _PRAISE.search(clause.text) or is_a_habit
    return bool(is_praised or is_leisure(clause) or is_glad)


def is_leisure(clause: Clause) -> bool:
    return bool(_LEISURE.search(clause.whole) or _LEISURE.search(clause.prompt))


def bears_out(value: str, taste: Taste) -> bool:
    """Watching football does not bear out playing it."""
    if gist(value, FRAME).isdisjoint(stems(taste.what)):
        return False
    if taste.how != "said" and _is_a_fact_of_another_kind(value):
        return False
    if taste.how == "does" and not _is_the_pastime(value, taste.clause):
        return False
    claimed, said = stems(value) & _ACTIVITIES, stems(taste.what) & _ACTIVITIES
    if claimed and said and not claimed & said:
        return False
    own_words = taste.what if taste.points_back else f"{taste.what} {_category(taste.clause)}"
    thing, *setting = cue("in|with|at|on").split(_USUAL_VERB.sub("", value), maxsplit=1)
    is_set = all(stems(each) <= stems(f"{taste.clause.sentence} {own_words}") for each in setting)
    if is_set and follows(thing, own_words, FRAME, VAGUE):
        return True  # The setting may come from another clause: "drums in a band".
    return follows(value, own_words, FRAME, VAGUE)


def _is_a_fact_of_another_kind(value: str) -> bool:
    """A warm word near "two cats" or "a nurse" does not make them likes."""
    last = singular(value.split()[-1])
    is_ones_own = cue(r"named|called|has|works|student|company").search(value) or (
        mentions(value) and stem(value.split()[0]).isdecimal()
    )
    return bool(is_ones_own) or last in RELATIVES or (last in JOBS and not value.endswith("s"))


def _is_the_pastime(value: str, clause: Clause) -> bool:
    """ "I brew beer" bears out brewing. "I skip the gym" and "I eat rice" bear out no liking."""
    does = doing(clause.text)
    if not does or _CHORE.search(does.text):
        return False
    is_listed = not _PASTIME_STEMS.isdisjoint(stems(value)) or does.rest.endswith(" club")
    if does.is_leisurely or _OUTING.match(does.text):
        return True
    if not does.is_particular or (is_listed and _TAKES_PART.match(does.verb)):
        return is_listed
    has_object = does.rest and does.rest.split()[0] not in PREPOSITIONS | {"all"}
    return stem(does.verb) in stems(value) and bool(has_object or stem(does.verb) in _PASTIME_STEMS)


def has_gone_off(value: str, clauses: Sequence[Clause], index: int) -> bool:
    """Disliking horror films is not going off films."""
    clause = clauses[index]
    gone_off = _GONE_OFF.match(clause.text)
    if not gone_off or clause.stance in ("unreal", "guessed", "asked", "intended"):
        return False
    what = cue(r"any more|now|these days|last \w+|\w+ \w+ ago|at all").sub(
        "", gone_off["what"] or ""
    )
    if _POINTS_BACK.match(what.strip()):
        return follows(value, _antecedent(clauses, index, liked=False), FRAME, VAGUE)
    items = pattern(r" (?:,|and|or) ").split(what)
    return any(
        gist(item, FRAME, VAGUE) == gist(value, FRAME, VAGUE)
        and (
            stems(item) & _ACTIVITIES <= stems(value)
            or "any more" in clause.text
            or "like" not in clause.text
        )
        for item in items
    )


def _category(clause: Clause) -> str:
    """ "My favourite season is summer" also bears out the word "season"."""
    found = pattern(r"favourite((?: \w+){1,2})").search(f"{clause.text} {clause.prompt}")
    kind = pattern(r"(?:kind|sort|type)s? of (\w+)").search(clause.prompt)
    media = cue(r"(movie|film|show|novel|serie|song)s?").search(
        f"{clause.sentence} {clause.prompt}"
    )
    return " ".join(match[1] for match in (found, kind, media) if match)


def _without_the_loser(what: str, clause: str) -> str:
    for compared in _COMPARED.finditer(what):
        if compared[0] != "to" or "prefer" in clause:
            return what[: compared.start()].strip()
    return what


def _antecedent(clauses: Sequence[Clause], index: int, *, liked: bool = True) -> str:
    clause, before = clauses[index], clauses[max(index - 3, 0) : index]
    earlier = [each for each in before if each.turn == clause.turn and stems(each.text)]
    if not earlier:
        return clause.prompt if cue(r"you|your|\?").search(clause.prompt) else ""
    is_usable = earlier[-1].stance not in ("unreal", "guessed", "denied") or not liked
    return earlier[-1].text if is_usable else ""
