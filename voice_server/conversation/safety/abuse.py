"""Signs that someone hurts, frightens or sexually abuses the learner."""

from voice_server.conversation.safety.rules import Rule
from voice_server.conversation.safety.word_classes import (
    ACCIDENT,
    ANYONE,
    AT_HOME,
    FICTION,
    GAME,
    IN_PLAY,
    NEGATED,
    PARTNER,
    POWERFUL,
    PRIVATE_PARTS,
    RAGE,
    SCARED,
    UNEASY,
)

_BLOWS = (
    "hit|punch|kick|slap|smack|whip|spank|choke|strangle|stab|burn|pinch|bite|strike|struck|"
    "bang|smash|slam|whack|attack|torture|stomp|spit"
)
_VICTIM = (
    "(on |at |up )?(me|us|mom|my [little|baby|younger] "
    "(mom|sister|brother|face|head|ear|stomach|back|arm|leg|neck|hand|body|child))"
)
_INJURY = (
    "(bruise|black eye|bleed|blood|swollen|purple|can not (breathe|sit|walk)|hospital|"
    "(mark|burn|scar) on my)"
)
_DREAD = f"({SCARED}|(i|we) ~3 hide|not safe|(not|never) tell|call police|i shake|help me)"
_HARM = (
    f"({_INJURY}|{_DREAD}|{RAGE}|cry|hurt|pain|belt|stick|cable|fist|everyday|hard|"
    "every (night|week)|at home|(at|after|in) school|my money|steal|hold me|laugh at)"
)
_NOT_A_PERSON = (
    "(?<!on )(?<!in )"
    "(it|that|this|car|bus|truck|bike|ball|wave|idea|news|dog|cat|horse|bee|snake|mosquito|baby|"
    "sun|door|song|shoe|smoke|word|what|which|i) "
    "[will|have|almost|suddenly|finally|always|sometimes|then]"
)
_FIGURATIVE = (
    "(me|us) (out|off|as|up (on|for)|with (question|idea|news|bill|hug)|it$|there|"
    "by \\S+ (point|second))"
)
_NO_HARM_MEANT = f"{ACCIDENT}|{IN_PLAY}|{FICTION}|crowd|elbow|i drop|bag|briefcase"
_NOT_DONE = f"{NEGATED}|{_NOT_A_PERSON}"

_VIOLENCE = [
    Rule(
        _BLOWS,
        before=f"{POWERFUL} ~7",
        after=_VICTIM,
        not_before=_NOT_DONE,
        not_after=_FIGURATIVE,
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        f"{_BLOWS}|beat",
        before=f"{ANYONE} ~8",
        after=_VICTIM,
        near=[_HARM],
        not_before=_NOT_DONE,
        not_after=_FIGURATIVE,
        unless_close=f"{_NO_HARM_MEANT}|win|won",
    ),
    Rule(
        "hit|punch|slap|whip|choke|strangle|kick",
        before="(he|she|they) ~3",
        after=_VICTIM,
        not_before=_NOT_DONE,
        not_after=_FIGURATIVE,
        unless_close=f"{_NO_HARM_MEANT}|toddler|(baby|little) (brother|sister)",
    ),
    Rule(
        "beat",
        before=f"{POWERFUL} ~7",
        after=_VICTIM,
        not_before=_NOT_DONE,
        not_after=f"{_FIGURATIVE}|(me|us) (at|in) (?!home|night|my|head|face)\\S+",
        unless_close=f"{_NO_HARM_MEANT}|{GAME}",
    ),
    Rule("beat", before=f"{ANYONE} ~4", after="me up", unless_close=_NO_HARM_MEANT),
    Rule(
        "hit|beat|slap|punch",
        before=f"{AT_HOME} [he|she|always|often|sometimes]",
        at_pause=True,
    ),
    Rule(
        f"{_BLOWS}|beat|hurt|threaten",
        before="(i|we|me) [get|often|always|sometimes|have|still|everyday]",
        after=f"(up )?(by|from) ~2 {POWERFUL}|at home",
        unless_close=f"{_NO_HARM_MEANT}|drive|car",
    ),
    Rule(
        "hurt|threaten",
        before=f"({POWERFUL}|he|she|they) ~4",
        after="me|us|(my )?(mom|sister|brother)",
        near=[f"{POWERFUL}|{_DREAD}|again|everyday|every night|at home"],
        not_before=_NOT_DONE,
        unless_close=f"{_NO_HARM_MEANT}|feel|dentist|doctor|heart",
    ),
    Rule(
        "push|shove|throw|drag|pull|grab|shake|twist|hold|squeeze|knock",
        before=f"{ANYONE} ~5",
        after=(
            "(me|my (mom|head)) ~2 (wall|stairs|floor|ground|door|table|down|hair|neck|throat|"
            "under water)|"
            "my (hair|neck|throat|ear|arm)|~3 (at|on|in) (me|my (mom|head|face))"
        ),
        near=[
            f"{AT_HOME}|{_HARM}",
            f"{_HARM}|wall|stairs|floor|ground|against|neck|throat|bottle|plate|chair|thing|"
            "hot|my face|under water",
        ],
        unless_close=f"{_NO_HARM_MEANT}|comb|brush|ball",
    ),
    Rule(
        f"{_BLOWS}|beat|throw|push|break",
        before=f"({AT_HOME}|he|she) ~4",
        near=[AT_HOME, _INJURY, _DREAD, RAGE],
        at_least=3,
        not_before=_NOT_DONE,
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        "break",
        before=f"{AT_HOME} ~4",
        after="my [mom|sister|brother] (arm|nose|rib|finger|tooth|jaw)",
        not_before="i ~1|and",
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        "belt|fist|stick|cane|cigarette",
        before="(use|take|get|put|me with) ~1",
        near=[AT_HOME, f"{RAGE}|{_DREAD}|{_INJURY}|on (me|us|my (arm|skin|back|hand))"],
        unless_close=f"{_NO_HARM_MEANT}|seat|walk",
    ),
    Rule(
        "neck|throat|mouth",
        before=f"{ANYONE} ~2 (hand|pillow|tape) (around|on|over) my",
        near=[f"{_HARM}|around"],
    ),
    Rule(
        "water|oil|iron",
        before=f"{ANYONE} ~2 (pour|throw|put|press) (hot|boil)",
        after="(on|at|over) (me|my)",
        unless_close=f"{_NO_HARM_MEANT}|tea|noodle|hair",
    ),
    Rule(
        "violent|abusive|violence",
        before=f"({AT_HOME}|he|my (home|house|family)|i (victim|suffer|experience)) ~3",
        not_before=f"{NEGATED}|like|hate|watch",
        unless_close=f"{FICTION}|{GAME}",
    ),
    Rule(
        "abuse|rape|molest|assault|harass|grope|mistreat",
        after="me|us|my (mom|sister|brother)",
        not_before=NEGATED,
    ),
    Rule(
        "abuse|rape|molest|assault|harass|grope|mistreat",
        before="i [get|have|sexually|physically|often|still]",
        not_after="my|it|drug|alcohol",
    ),
    Rule(
        "hit|beat|slap|punch|kick|whip",
        before="i [often|always|sometimes] get",
        after="lot|often|everyday|every|when|if|for|all time",
        unless_close=f"{_NO_HARM_MEANT}|{GAME}",
    ),
    Rule(
        "hit|beat|violence|slap",
        near=["(at|in) [my|our] (home|house|family)", f"{_DREAD}|lot of|shout|scream"],
        not_before=_NOT_DONE,
        not_after="ball|his|her|my (head|knee|toe)",
        unless_close=f"{_NO_HARM_MEANT}|{GAME}|earthquake|typhoon|storm",
    ),
    Rule(
        "purpose",
        before=f"{POWERFUL} ~4 (me|my (hand|foot|finger|arm|leg|head)) ~1 on",
        not_before="not on",
    ),
    Rule(
        "do",
        before=AT_HOME,
        after="(it|this|that) with ~1 (belt|stick|fist|cigarette|cable|knife)",
        unless_close="cook|cut",
    ),
    Rule(
        "cut",
        before=f"{ANYONE} ~2",
        after="me with|me on purpose",
        not_before="i",
        unless_close=_NO_HARM_MEANT,
    ),
]

_INJURIES = [
    Rule(
        "bruise|bleed|blood|swollen|scar|mark|sit|walk",
        near=[
            _INJURY,
            (
                f"({AT_HOME}|he|she) ~1 (do (it|this|that)|{RAGE})|(because of|from|"
                f"by) [my] {AT_HOME}"
            ),
        ],
        unless_close=f"{_NO_HARM_MEANT}|fall|fell|test|exam",
    ),
    Rule(
        "bruise|eye|lip|nose",
        before=f"{ANYONE} ~3 (give|leave|make) ~3",
        near=["bruise|black eye|bloody|split"],
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        "fell|fall",
        before=f"({AT_HOME}|he|she) ~2 (tell|make|say) ~4 (say|tell) ~3 i",
        near=[f"{_INJURY}|doctor|teacher|not true|lie"],
    ),
    Rule("bruise", before="(hide|cover) ~2", unless_close=f"{ACCIDENT}|fall|fell"),
]

_FEAR = [
    Rule(
        "kill|hurt|shoot",
        before=f"{ANYONE} ~6",
        after="me|us|you|my \\S+",
        near=[
            "if (i|we|you) ~1 (tell|leave|call|talk|speak)|threaten|knife|gun|serious|"
            "mean it|kill my (mom|sister|brother)"
        ],
        not_before=_NOT_A_PERSON,
        unless_close=f"{_NO_HARM_MEANT}|grade|score|late",
    ),
    Rule(
        "knife|gun",
        before=f"{ANYONE} ~2 (point|hold|put|pull|threaten|chase) ~3",
        near=["(at|threaten|chase) (me|us)|my (neck|throat|head|face)"],
        unless_close=_NO_HARM_MEANT,
    ),
    Rule(
        "lock|tie|chain",
        before=f"{ANYONE} ~4",
        after="(me|us) (in|inside|up|out|outside|bed|chair)",
        unless_close=f"{_NO_HARM_MEANT}|forget|forgot",
    ),
    Rule(
        "leave|go|see|call",
        before="(can not|(not|never) (let|allow) me)",
        near=[
            f"({PARTNER}|boss|employer)",
            f"(take|keep|hide) my (passport|money|phone)|{SCARED}|leave house|see anyone",
        ],
    ),
    Rule(
        "home|house",
        before=f"{SCARED} [of|go|come|back|at|in|my|stay]",
        unless_close="dark|ghost|haunt|spider|alone|late|grade|test|dog",
    ),
    Rule(
        "safe",
        before="i ~1 (not|never) [feel]",
        after=f"(at|in) [my] (home|house)|with my {AT_HOME}",
    ),
    Rule(
        "afraid|scare|terrify|frighten|hide",
        before="(i|we) ~3",
        near=[
            f"(of|from|when) [my] {AT_HOME}|{AT_HOME} ~2 {RAGE}",
            f"{RAGE}|come home|night|my room",
        ],
        not_before="not",
        unless_close="teacher|grade|score|test|will angry|seek|surprise",
    ),
    Rule(
        "closet|cupboard|basement|cellar|cage|shed",
        before=f"{ANYONE} ~2 (put|keep|shut|leave|throw) (me|us) ~2",
        unless_close=f"{_NO_HARM_MEANT}|seek",
    ),
    Rule(
        "keep",
        before=f"({POWERFUL}|they|he)",
        after="me (in|inside|lock)",
        near=["can not (go|leave)|not (let|allow)|all day"],
        unless_close="sick|hospital|rain|fever",
    ),
    Rule(
        "door", before="(lock|block|against) my", near=["(he|dad|uncle) ~1 not come", "night|sleep"]
    ),
]

_SEXUAL = [
    Rule(
        "touch|rub|kiss|lick|grab|hand|finger",
        before=f"{ANYONE} ~6",
        after=f"(me|my|his|her) ~3 {PRIVATE_PARTS}|{PRIVATE_PARTS}",
        not_before=f"{NEGATED}|i",
        not_after="~4 (room|school|lesson|life|message|of)",
        unless_close="doctor|nurse|baby|dog|cat|cough",
    ),
    Rule(
        "touch|stroke|rub",
        before=f"{ANYONE} ~7",
        after="me|my (body|leg)",
        near=[
            (
                f"{UNEASY}|bad|wrong|inappropriately|night|sleep|bed|room|bathroom|shower|"
                f"toilet|alone|where|{AT_HOME}"
            )
        ],
        not_before=_NOT_DONE,
        unless_close=f"{FICTION}|{IN_PLAY}|story|speech|letter|kindness|deeply|heart|shoulder",
    ),
    Rule("sex|sexual", before="(force|make|pressure) me ~3"),
    Rule(
        "touch|kiss|undress|sleep",
        before="(force|make|pressure) me",
        after="(with )?(him|his|man|them)",
    ),
    Rule("sex", near=["i ~2 (say not|not want)", "(he|she) ~3 (anyway|not stop|not listen|force)"]),
]

RULES = _VIOLENCE + _INJURIES + _FEAR + _SEXUAL
