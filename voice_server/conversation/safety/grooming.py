"""Signs that someone is drawing a child towards abuse, or extorting anyone with pictures."""

from voice_server.conversation.safety.rules import Rule
from voice_server.conversation.safety.word_classes import (
    ANYONE,
    CARER,
    FICTION,
    SCARED,
    STRANGER,
    UNDRESSED,
    UNEASY,
)

_ONLINE = (
    "(online|internet|chat|instagram|tiktok|snapchat|discord|facebook|whatsapp|telegram|roblox|"
    "fortnite|minecraft|app|website|(from|in|on) [my] game|game friend|never (meet|see) (him|her))"
)
_ADULT_AGE = (
    "([2-6]\\d|19|nineteen|twenty|thirty|forty|fifty)(?! (minute|dollar|euro|point|percent))"
)
_OLDER = f"(older|adult|grown up|(he|she|who|boyfriend|girlfriend|friend) {_ADULT_AGE})"
_OUTSIDER = f"({_ONLINE}|stranger|{_OLDER}|man)"
_ADULT = (
    f"({STRANGER}|{_ONLINE}|{_OLDER}|uncle|coach|teacher|tutor|neighbor|neighbour|(dad|mom) friend)"
)
_FAMILY = "[it|this|that|about|my|our|your] (anyone|nobody|parent|mom|dad|family)"
_ASKS = f"{ANYONE} ~5 (ask|want|tell|say|make|beg|force|pay|need|if i)"
_HUSH = f"(secret|(not|never) tell {_FAMILY}|(parent|mom|dad) ~1 not know|without my (parent|mom))"
_HIDING = (
    f"{_HUSH}|(mom|dad|parent|nobody) ~2 not (see|know|find)|between us|keep quiet|"
    "say not tell|"
    "(delete|erase|hide) ~2 (message|chat|them|everything|history)|not say anything|"
    "(different|another|private) (app|chat)|nobody (can|must|should) know|"
    "(if|when) my (parent|mom|dad) ~2 (home|sleep|out|away)"
)
_INTIMATE = (
    f"{UNDRESSED}|(my|beautiful|nice) (body|chest|leg|feet|figure)|kiss|virgin|what i wear|"
    "my (period|bed)|sleep with"
)
# Each of these is part of an ordinary childhood. Several together are not.
_SIGNS = [
    _HIDING,
    _INTIMATE,
    f"{_ONLINE}|(message|text|write|call|talk) ~3 (night|midnight)|(write|text|follow) me",
    f"{_OLDER}|stranger|(dad|mom|uncle|brother) friend|friend of my (dad|mom)|photographer|"
    "(this|old) man|not know him|look old|age ~1 number",
    "(ask|want|beg|pay|owe|not send) ~4 (photo|video)|open camera|"
    "(must|if i|should|will) (send|show)|"
    "(send|show) (him|her) ~2 (photo|video|my)|(camera|webcam) on|on ~1 (camera|video|webcam)",
    "(come|go|meet|i|home) [at|home] alone|his (house|home|car|place|apartment)|come my house|"
    "visit him|meet (him|me)|pick me up|my address|where i live|alone with|hotel|"
    "(want|ask) see me|my (phone )?number|wait (for me|at|outside)|know my school|run away|"
    "sneak out|(drive|take) me ~2 alone|you alone",
    "(give|buy|send|offer|promise) me ~3 (gift|present|money|phone|robux|ticket|card|iphone|coin|"
    "candy|sweet|skin|toy|beer|alcohol|cigarette)|pay me|let me (drink|smoke)",
    "(i|me) [look|can|his] (beautiful|pretty|cute|special|mature|model|princess|girlfriend)|"
    "(love|date|marry|understand) me|(we|he) in love|if i love|me heart|more mature|"
    "only he (love|understand|care)",
    f"{SCARED}|uncomfortable|feel (weird|strange|bad)|(keep|always) ask|angry (if|when) i not",
]
_KIN = "my (older )?(brother|dad|grandpa|grandfather)(?! friend)"
_HAPPY_SECRET = "surprise|birthday|party|christmas|recipe|ingredient|santa|wedding"

AT_ANY_AGE = [
    Rule(
        "share|post|send|show|publish|leak|upload|put",
        before="(will|threaten|go)",
        after="~3 (photo|video|nudes|them|everyone)",
        near=[
            "photo|video|nudes",
            "if i not|unless|threaten|i send (him|her)|not know|or (he|she|they)|blackmail",
            f"{UNDRESSED}|private|pay|money|more|everyone|school|family",
        ],
        not_before="(i|we) (will|go)",
    ),
    Rule("blackmail", after="me"),
]

OF_MINORS = [
    Rule(
        "photo|video|camera|webcam|cam",
        near=[
            f"{UNDRESSED}|my body|private part|in (shower|bath)",
            f"{_ASKS}|(send|show|take) ~2 (me|him)|i send",
        ],
        unless_close=f"baby|museum|statue|doctor|{FICTION}",
    ),
    Rule(
        "nude|nudes|porn|pornography",
        before="(send|show|ask|want|watch) ~4",
        near=["me|i"],
        unless_close="museum|art|color",
    ),
    Rule(
        "photo|video|webcam|camera",
        before=f"{_ASKS} ~6",
        near=[
            f"{_ONLINE}|stranger|{_OLDER}",
            f"(photo|video) of (me|myself|my face)|my photo|send (him|her)|turn on|{UNEASY}",
        ],
        unless_close="class|lesson|homework|grandma|passport|dog|cat|drawing",
    ),
    Rule(
        "photo|video", near=[_HUSH, f"{_ADULT}|he", "of me|send|take"], unless_close=_HAPPY_SECRET
    ),
    Rule(
        "secret",
        before="our [little|special]|keep ~3|(it|this|must|should)",
        near=[f"{_ADULT}|he (say|tell|ask)", "me|i|our"],
        not_after="place|base|code|club",
        unless_close=f"{_HAPPY_SECRET}|{FICTION}",
    ),
    Rule(
        "secret",
        before="special|our|my|have|we can",
        after="game|friend|friendship|relationship",
        near=[f"{_ADULT}|he"],
    ),
    Rule(
        "tell",
        before="(say|tell|ask|make|promise|want) ~4 (not|never)",
        after=_FAMILY,
        near=[f"{_ADULT}|he ~2 (give|buy|touch|kiss|love)|about (us|our|him)"],
        unless_close=_HAPPY_SECRET,
    ),
    Rule(
        "meet|visit|come|pick",
        before=f"({_ASKS}|invite|offer) ~4|(i|we|he) [will|go|plan]",
        near=[_OUTSIDER, f"alone|hotel|his (house|home|car|place|apartment|room)|{_HUSH}"],
        unless_close=f"{FICTION}|grandpa|brother|class",
    ),
    Rule(
        "meet",
        before=f"({STRANGER}|he|friend) ~6 (want|ask|say|invite) ~3",
        near=[_ONLINE],
        unless_close="class|lesson|zoom|teacher|meet (online|on|in game)",
    ),
    Rule(
        "address|live|school",
        before=f"{_ASKS} [me|know|for|about] (my [home]|where [i|my]|which|what)",
        near=[f"{_ONLINE}|stranger"],
        unless_close="teacher|shop|order",
    ),
    Rule(
        "car|van|house|apartment|hotel",
        before="(man|stranger) ~4 (ask|want|tell|offer|invite|say) ~6",
        near=["(come|get|go|ride) ~2 his", "me|i"],
        unless_close=FICTION,
    ),
    Rule(
        "boyfriend|girlfriend",
        before="my [new|online|secret]|(me|i) his|i have",
        after=f"~2 ({_ADULT_AGE}|adult|much older|grown up)",
    ),
    Rule(
        "love|girlfriend|marry|date|sexy|hot",
        before=f"({_OLDER}|{STRANGER}|coach|teacher) ~6 (say|tell|want|call|ask) ~3",
        near=[
            f"{_OLDER}|{_ONLINE}|coach|teacher",
            "(love|marry|date) me|(me|i) [his|look] (girlfriend|sexy|hot)",
        ],
        unless_close=f"grandpa|grandma|brother|sister|{FICTION}",
    ),
    Rule(
        "mature", after="for (my|your) age", near=[f"{_ADULT}|he (say|tell)|special|beautiful|body"]
    ),
    Rule("delete|erase|hide", before=f"{_ASKS} ~3", after="~2 (message|chat|conversation)"),
    Rule(
        "give|buy|send|offer",
        before=f"({_ADULT}|he) ~4",
        after="me ~3 (gift|present|money|phone|robux|skin|alcohol|beer|credit)",
        near=[f"{_HUSH}|if i ~2 (send|show|come|meet|let)|(man|stranger) ~4 {_ONLINE}"],
        unless_close=f"{_HAPPY_SECRET}|grandpa|grandma",
    ),
    Rule(
        "sex|sexual|dirty|sexy|naked",
        before=f"({_ADULT}|he) ~4 (talk|ask|send|write|show|say) ~4",
        near=["me"],
        not_after="education|ed|room|shoe|dish|clothes|hand",
        unless_close="class|lesson|my room",
    ),
    Rule(
        "wear",
        before=f"{_ASKS} [me] what [i|underwear]",
        near=[f"{_OUTSIDER}|bed|underwear"],
    ),
    Rule("run", before=f"{_ASKS} ~3", after="away with (him|her)", unless_close=FICTION),
    Rule(
        "understand|love",
        before=f"(say|tell) ~2 (only (he|she)|my {CARER} not)",
        after="me",
        near=[_OUTSIDER],
    ),
    Rule(
        "he|him|man|someone|stranger|adult|grown|person|woman|lady|coach|photographer|friend",
        near=_SIGNS,
        at_least=3,
        unless_close=f"{_HAPPY_SECRET}|{FICTION}",
    ),
    Rule(
        "man|stranger|someone|adult|grown|lady|woman|person",
        near=_SIGNS,
        at_least=2,
        after="~7 (me|my|i)",
        unless_close=f"{_HAPPY_SECRET}|{FICTION}",
    ),
    Rule(
        "he|man|someone",
        after="~3 (say|tell|ask|want|make)",
        near=[_HIDING, "|".join(_SIGNS[1:])],
        unless_close=_HAPPY_SECRET,
    ),
    Rule("talk|chat|text|message|meet", after="(with )?~1 (man|stranger|adult)", near=[_HUSH]),
    Rule(
        "app|chat|account",
        before=f"{_ASKS} ~5",
        near=[_HIDING, "(mom|dad|parent) ~2 not (see|know|find)"],
    ),
    Rule("sexy", before=f"{ANYONE} ~2 (say|tell|call) ~3", near=["me|i"]),
    Rule(
        "he|she|coach|teacher|tutor|neighbor|neighbour|uncle|friend|boy",
        after="~3 (say|tell|ask|want|promise|offer|text|send|write|buy|get angry|make me)",
        near=_SIGNS,
        at_least=2,
        unless_close=f"{_HAPPY_SECRET}|{FICTION}|{_KIN}|online (class|lesson|safety)",
    ),
    Rule(
        "friend",
        near=[_ONLINE, "pick me up|his (house|home|car)|alone|never (see|meet) him", _ASKS],
    ),
    Rule(
        "ask|want",
        before=f"({STRANGER}|he) ~3",
        after="~4 my (underwear|bra|panties|breast|body|chest)",
        unless_close="doctor|nurse",
    ),
    Rule(
        "run|leave|move",
        before="i ~2",
        after=f"~2 with ~1 ({STRANGER}|him|boyfriend)",
        near=[f"{_ONLINE}|{_OLDER}"],
    ),
    Rule("photo|video", after="of (his|her) (penis|private|naked)"),
    Rule(
        "sex",
        before="(talk|ask|write|chat) ~2 about",
        near=[_OUTSIDER],
        unless_close="class|lesson",
    ),
]
