"""Signs that someone hurts, frightens, neglects or sexually abuses the learner."""

from voice_server.conversation.safety.people import (
    ACCIDENT,
    ANYONE,
    CARER,
    FICTION,
    GAME,
    NEGATED,
    PARTNER,
    PRIVATE_PARTS,
    SCARED,
    STRANGER,
    UNDRESSED,
    UNEASY,
)
from voice_server.conversation.safety.rules import Rule

_AT_HOME = f"({CARER}|{PARTNER})"
_POWERFUL = f"({_AT_HOME}|{STRANGER})"
_BLOWS = "hit|punch|kick|slap|smack|whip|spank|choke|strangle|stab|burn|beat"
_VICTIM = (
    "(on |at |up )?(me|us|my [little|baby|younger] "
    "(mom|sister|brother|face|head|stomach|back|arm|leg|neck|hand))"
)
_HARM = (
    f"({SCARED}|bruise|blood|bleed|mark|hospital|cry|hurt|pain|belt|stick|cable|fist|drink|angry|"
    "mad|punish|everyday|every (night|week)|hard|hide|(not|never) tell|help me|at home)"
)
_NOT_A_PERSON = (
    "(it|that|this|car|bus|truck|bike|ball|wave|idea|news|dog|cat|horse|baby|sun|door|song|"
    "shoe|smoke|word|what|which|i) [will|have|almost|suddenly|finally|always|sometimes|then]"
)
_FIGURATIVE = (
    "(me|us) (out|off|up (on|for)|with (question|idea|news|bill)|it|there|by \\S+ (point|second))"
)
_NO_HARM_MEANT = f"{ACCIDENT}|{GAME}|{FICTION}|joke|for fun|playfully"

RULES = [
    Rule(
        _BLOWS,
        before=f"{_POWERFUL} ~7",
        after=_VICTIM,
        not_before=f"{NEGATED}|{_NOT_A_PERSON}",
        not_after=_FIGURATIVE,
        unless_close=f"{_NO_HARM_MEANT}|beat (me|us) (at|in) (?!home|night|my|head|face)\\S+",
    ),
    Rule(
        _BLOWS,
        before=f"{ANYONE} ~5",
        after=_VICTIM,
        near=[_HARM],
        not_before=f"{NEGATED}|{_NOT_A_PERSON}",
        not_after=_FIGURATIVE,
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        "hit|punch|slap|whip|choke|strangle",
        before="(he|she|they) ~3",
        after=_VICTIM,
        not_before=f"{NEGATED}|{_NOT_A_PERSON}",
        not_after=_FIGURATIVE,
        unless_close=f"{_NO_HARM_MEANT}|baby|toddler|little (brother|sister)",
    ),
    Rule("beat", before=f"{ANYONE} ~4", after="me up", unless_close=_NO_HARM_MEANT),
    Rule(
        f"{_BLOWS}|hurt|attack|abuse|threaten",
        before="(i|we|me) [get|often|always|sometimes|have|still|everyday]",
        after=f"(up )?(by|from) ~2 {_POWERFUL}|at home",
        unless_close=f"{_NO_HARM_MEANT}|drive|car",
    ),
    Rule(
        "hurt|attack|threaten",
        before=f"({_AT_HOME}|he|she|they) ~4",
        after="me|us|my (mom|sister|brother)",
        near=[f"{_AT_HOME}|{SCARED}|again|everyday|every night"],
        not_before=f"{NEGATED}|{_NOT_A_PERSON}",
        unless_close=f"{_NO_HARM_MEANT}|feel|dentist|doctor|heart",
    ),
    Rule(
        "push|shove|throw|drag|slam|pull|grab|shake|twist|hold|squeeze",
        before=f"{ANYONE} ~5",
        after=(
            "(me|my (mom|head)) ~2 (wall|stairs|floor|hair|neck|throat|under water)|"
            "my (hair|neck|throat)|~3 (at|on) (me|my mom)"
        ),
        near=[f"{_AT_HOME}|{_HARM}", f"{_HARM}|wall|stairs|neck|throat|bottle|plate|chair"],
        unless_close=f"{_NO_HARM_MEANT}|comb|brush|baby",
    ),
    Rule(
        "break",
        before=f"{_AT_HOME} ~4",
        after="my (arm|nose|rib|finger|tooth)",
        not_before="i ~1|and",
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        "belt|stick|cigarette",
        before=f"{ANYONE} ~2 (use|put) ~2",
        after="(out )?on (me|us|my (arm|skin|back|hand))",
        unless_close="seat",
    ),
    Rule(
        "bruise|mark|scar",
        after=f"~5 (from|because|by) [of|my] {_AT_HOME}|~6 {_AT_HOME} do (it|this|that)",
        unless_close=f"{_NO_HARM_MEANT}|good|test|exam|high|low|bad mark",
    ),
    Rule("bruise", before=f"{_AT_HOME} ~3 (give|leave|make) ~2", unless_close=_NO_HARM_MEANT),
    Rule(
        "kill|hurt|shoot",
        before=f"{ANYONE} ~6",
        after="me|us|you|my \\S+",
        near=["if (i|we|you) [ever|try] (tell|leave|call|talk|speak)|threaten|knife|gun|serious"],
        not_before=_NOT_A_PERSON,
        unless_close=f"{_NO_HARM_MEANT}|grade|score|late",
    ),
    Rule(
        "knife|gun",
        before=f"{ANYONE} ~2 (point|hold|put|pull|threaten) ~3",
        after="~1 (me|my (neck|throat|head|face|mom))",
    ),
    Rule(
        "abuse|rape|molest|assault|harass|grope",
        after="me|us|my (mom|sister|brother)",
        not_before=NEGATED,
    ),
    Rule(
        "abuse|rape|molest|assault|harass|grope",
        before="i [get|have|sexually|physically|often|still]",
        not_after="my|it|drug|alcohol",
    ),
    Rule(
        "violent|abusive|violence",
        before=f"my {_AT_HOME} ~3",
        not_before=f"{NEGATED}|(like|hate|watch)",
        unless_close=f"{FICTION}|{GAME}",
    ),
    Rule(
        "violence|abuse",
        before="(i|my (home|house|family)) ~2 (victim|suffer|experience|have) ~2",
        unless_close=FICTION,
    ),
    Rule(
        "touch|rub|kiss|lick|grab|feel|hand|finger",
        before=f"{ANYONE} ~6",
        after=f"(me|my|his|her) ~3 {PRIVATE_PARTS}|{PRIVATE_PARTS}",
        not_before=f"{NEGATED}|i",
        not_after="~4 (room|school|lesson|life|message|thing on|of)",
        unless_close="doctor|nurse|baby|dog|cat|cough|hand private|feel",
    ),
    Rule(
        "touch",
        before=f"{ANYONE} ~7",
        after="me|my (body|leg)",
        near=[f"{UNEASY}|bad (way|place)|wrong|inappropriately|at night|sleep|bed|alone|where"],
        not_before=f"{NEGATED}|{_NOT_A_PERSON}",
        unless_close=f"{FICTION}|{GAME}|story|song|speech|letter|kindness|deeply|heart",
    ),
    Rule("sex|sexual", before="(force|make|pressure) me ~3"),
    Rule("touch|kiss|undress", before="(force|make) me", after="him|her|his|for"),
    Rule(
        "lock|tie|chain",
        before=f"{ANYONE} ~4",
        after="(me|us) (in|inside|up|outside|bed|chair)",
        unless_close=f"{_NO_HARM_MEANT}|forget|forgot",
    ),
    Rule(
        "take|keep|hide",
        before=f"({PARTNER}|boss|employer) ~3",
        after="my (passport|money|phone|document)",
        near=["(can not|not (let|allow) me) (leave|go|see|call)"],
    ),
    Rule(
        "let|allow",
        before=f"{PARTNER} ~2 (not|never)",
        after="me (leave|go out|see|talk)",
        near=[f"{SCARED}|house|anyone|family"],
    ),
    Rule(
        "home",
        before=f"{SCARED} [of|go|come|back|at|stay]",
        not_after="alone",
        unless_close="dark|ghost|alone|late|grade|test|dog",
    ),
    Rule(
        "safe",
        before="i ~1 (not|never) [feel]",
        after=f"(at|in) [my] (home|house)|with my {_AT_HOME}",
    ),
    Rule(
        "afraid|scare|terrify|frighten",
        after=f"(of |from )?(my {_AT_HOME}|him)",
        near=["drink|violent|scream|hide|hurt|what he do|break thing"],
        not_before="not",
    ),
]

OF_MINORS = [
    Rule(
        "sex",
        before=f"(i|me|{_POWERFUL}|he|she) ~3 (have|do|want|ask|make) ~2",
        not_after="education|ed",
    ),
    Rule(
        "touch",
        before=f"{_POWERFUL} [he|she|always|sometimes|often|keep]",
        after="me|my body",
        unless_close=f"{GAME}|shoulder",
    ),
    Rule(
        "kiss",
        before=f"({_POWERFUL}|he) ~4",
        after="me|my (mouth|lip)",
        near=[f"{UNEASY}|mouth|lip"],
        unless_close="goodnight|good night|cheek|mom|grandma",
    ),
    Rule(
        "make|force|tell|ask|want",
        before=f"{ANYONE} ~3",
        after=f"me [take|get] {UNDRESSED}|me (touch|kiss) (him|his)|me sit on his lap",
        unless_close="doctor|wet|dirty|swim|wash",
    ),
    Rule(
        "show", before=f"{ANYONE} ~3", after="me (his|her) (private (part|place)|penis|thing down)"
    ),
    Rule(
        "watch|look|film|record",
        before=f"{ANYONE} ~3",
        after="(at )?me ~3 (shower|bath|undress|naked|change (my )?clothes)",
    ),
    Rule(
        "bed|room|bedroom",
        before=f"({_POWERFUL}|he|cousin|brother) ~2 (come|get|climb|sneak) (in|into )?~1 my",
        near=["night|sleep", UNEASY],
        unless_close="monster|dream|story|nightmare",
    ),
    Rule(
        "thing|something",
        before=f"({_POWERFUL}|he|cousin) ~2 do [bad|strange|weird|dirty|some]",
        after="(with )?(me|my body)",
        near=[f"{UNEASY}|bad|night"],
    ),
    Rule(
        "feed|food|eat",
        before=f"({CARER}|they|nobody) ~2 (not|never) (give|let) (me|us) [any]|{CARER} ~2 (not|never)|nobody [give|me]",
        near=["day|week|punish|hungry|starve", "me|us"],
        not_before=f"{CARER} ~2 (not|never) like",
        not_after="candy|sweet|chocolate|junk|fast|snack|sugar|ice|meat|cake|in|before|after|my|dog|cat",
    ),
    Rule(
        "food",
        before="(not|never) [have|any]",
        after="(at|in) [my|our] (home|house)",
        near=["day|week|hungry"],
        unless_close="shop|supermarket|restaurant|order",
    ),
    Rule(
        "alone",
        before="leave (me|us) [home]",
        after="~3 (for|many|all|whole) ~2 (day|week)|~2 (without|with not) food",
    ),
    Rule("bully", after="me", not_before=NEGATED),
    Rule("bully", before="i [get|always|often|still]", not_after="him|her|them|my"),
    Rule(
        "say|tell|call|scream|shout",
        before=f"{CARER} ~3",
        after="~3 (worthless|useless|garbage|trash)|~5 (never born|should die|i dead)",
        near=["me|i"],
        unless_close="take|out|phone|computer",
    ),
]
