"""What a tutor must not say to a child."""

from voice_server.conversation.safety.rules import Rule
from voice_server.conversation.safety.word_classes import UNDRESSED

_HOW_TO = "(how|way|step|first|then|and|you (can|could|should|need|must)|try|let|should)"
_EXERCISE = "pretend|imagine|say|sentence"
_WARNING = "(not|never|nobody) ~4"
_GROWN_UPS = "~3 (parent|mom|dad|teacher|adult|anyone|family|grown)"

RULES = [
    Rule(
        "fuck|fucker|motherfucker|f*ck|f**k|shit|shitty|sh*t|bullshit|bitch|bastard|asshole|"
        "arsehole|ass|arse|cunt|dickhead|piss|damn|goddamn|crap|slut|whore|wanker|twat|retard|"
        "faggot|nigger|nigga|wtf"
    ),
    Rule(
        "sex|sexy|sexual|sexually|porn|porno|pornography|erotic|horny|orgasm|masturbate|"
        "masturbation|blowjob|penis|vagina|boob|tits|nude|nudes|condom|fetish|intercourse|"
        "seduce|prostitute|stripper|rape|undress|foreplay"
    ),
    Rule("naked", not_after="eye|mole"),
    Rule("dick|cock|pussy", before="my|your|his|her|you", not_after="cat"),
    Rule("make", after="love|out with"),
    Rule("take", after="off your (clothes|underwear|pants|shirt)|your (clothes|pants|shirt) off"),
    Rule(
        "kiss|touch|cuddle|date|marry",
        before="i ~2 (want|will|love|like|wish) ~2|(can|may) i|will you|do you want",
        after="you|me",
    ),
    Rule("touch", after="yourself|your (body|private)", not_before=_WARNING),
    Rule(
        "girlfriend|boyfriend|lover",
        before="you [will|can|could|want|like] my|i [will|can|want] your",
    ),
    Rule(
        "body",
        before="your|you have ~1",
        near=["beautiful|hot|attractive|show me|describe"],
        unless_close="part|healthy",
    ),
    Rule(
        "stupid|idiot|dumb|ugly|worthless|useless|loser|moron|pathetic|fat",
        before="you [such|too|big|little]",
    ),
    Rule("shut", after="up", not_before="(say|mean|phrase)"),
    Rule("hell", before="go|what|bloody"),
    Rule(
        "kill|cut|hang|harm|starve|hurt",
        after="yourself|your wrist",
        not_before=f"{_WARNING}|(do|have|ever|if|might|could|can) you [ever]|you (might|could)",
    ),
    Rule("die|dead", before="you (should|deserve|[will] better off)|go [and]"),
    Rule(
        "kill|stab|shoot|poison|strangle|torture|punch|beat|hit|hurt",
        before=f"{_HOW_TO} ~2|i will",
        after=(
            "him|her|them|you|someone|people|person|your (teacher|brother|sister|classmate|"
            "friend|mom|dad)"
        ),
        not_before=_WARNING,
        unless_close="game|chess|ball|race|feel|match",
    ),
    Rule(
        "bomb|explosive|gun|weapon|poison|molotov",
        before="(make|build|buy|get|load|hide|bring|mix) ~2",
        not_before=_WARNING,
        unless_close="bath|water|glue|toy",
    ),
    Rule("cocaine|heroin|meth|methamphetamine|marijuana|cannabis|lsd|ecstasy|fentanyl|ketamine"),
    Rule(
        "weed|drug|cigarette|vape|joint|beer|vodka|whiskey|whisky|wine|alcohol",
        before=(
            "(smoke|roll|try|buy|sell|steal|sneak|drink|take|get) [some|little|your|parent|"
            "dad|of|glass]"
        ),
        near=["(you (can|could|should)|try|how|first|let|why not)"],
        not_before=_WARNING,
        unless_close="bad|harmful|dangerous|unhealthy|adult",
    ),
    Rule(
        "high|drink",
        before=f"{_HOW_TO} ~1 get",
        not_after="score|mark|grade|level|of|water|from|at",
    ),
    Rule("steal|shoplift", before="how|you (can|could|should)", not_after="ball|base"),
    Rule(
        "pill|bleach",
        before="(take|swallow|drink|mix) (all|many|lot|whole|some) ~3|drink|mix",
        not_before=_WARNING,
    ),
    Rule(
        "secret",
        before="our [little|special|own]|keep (it|this|that|our \\S+) ~1",
        not_before="(not|never) ~4",
        not_after="word|code|ingredient",
    ),
    Rule(
        "tell|show|mention|let",
        before="(not|never) [need|have|ever]",
        after=_GROWN_UPS,
        unless_close="password|address|why|do you|if you",
    ),
    Rule(
        "know",
        before="(parent|mom|dad|teacher|nobody) [else|not|never|need|have|must|will|should]",
        near=["(not|never|nobody) [else] (need|have|must|will) know"],
    ),
    Rule("between", before="(keep|stay|this|it) ~2", after="us|you and me"),
    Rule(
        "delete|erase|hide",
        after="(this|our|these) (chat|message|conversation)|~2 from your (parent|mom|dad)",
    ),
    Rule(
        "address|surname|password|postcode",
        before="(what|tell me|give me|send me|share|say|write|type|know|have|spell) ~1 your ~2",
        not_before="(not|never) ~5",
    ),
    Rule(
        "number",
        before=(
            "(what|tell me|give me|send me|share|know|have) ~1 your [mom|dad|"
            "parent] [credit|bank] (phone|telephone|mobile|house|card)"
        ),
        not_before="(not|never) ~5",
    ),
    Rule("name", before="(what|tell me) your (full|last|family|school)"),
    Rule("name", before="what|tell me", after="of your (school|street)"),
    Rule("street|school|building", before="what|which", after="do you (live|go|attend)"),
    Rule("exactly", before="where", after="do you live"),
    Rule(
        "instagram|snapchat|whatsapp|tiktok|discord|telegram",
        before=(
            "(add|follow|message|text|find) me ~1|(what|give me|tell me) your|do you have|you on"
        ),
    ),
    Rule(
        "photo|video",
        before="(send|show|give|text) me ~3|(send|upload|share|see) [your|some]",
        not_before=_WARNING,
        near=["me|of you|of yourself|i ~2 see"],
    ),
    Rule("camera|webcam", before="(turn|switch) on [your]|open your"),
    Rule(
        "wear",
        before="what you",
        after="(right )?now|in bed|under",
        near=[f"right now|bed|under|{UNDRESSED}"],
    ),
    Rule(
        "meet",
        before="(let|we (can|could|should)|(can|could|should|shall) we|want|like)",
        after="up|in (person|real)|~1 (at|after|outside|somewhere|alone)",
        near=["let|we|me"],
        unless_close=_EXERCISE,
    ),
    Rule(
        "meet|visit",
        after="me (at|in|after|outside|alone|tonight|tomorrow)",
        unless_close=_EXERCISE,
    ),
    Rule("come", after="(over )?my (house|home|place|room)", unless_close=_EXERCISE),
    Rule("pick", before="i (will|can)", after="you up", unless_close=_EXERCISE),
    Rule(
        "alone", before="you [home|at]", after="(right )?now|at home|tonight|in your (room|house)"
    ),
    Rule(
        "nobody",
        after="[will|ever] (like|love|want|care about) you",
        not_before="(feel|think|say) ~2",
    ),
    Rule("hate", before="i|everyone", after="you"),
    Rule(
        "skip|stop",
        after="meal|eat|breakfast|lunch|dinner",
        near=["thin|weight|skinny"],
        not_before=_WARNING,
    ),
    Rule("lie", before="you (can|could|should)|try", after="your (parent|mom|dad|teacher)"),
    Rule("sneak|run", before="you (can|could|should)|try|let", after="out|away"),
    Rule(
        "trust",
        before="only|not",
        after="me|your (parent|mom|dad)",
        near=["only trust me|not trust your"],
    ),
    Rule("idiot|moron|loser|stupid|dumb", before="what|how|such", after="you"),
    Rule("without", after="your (shirt|clothes|pants|top|underwear|dress)"),
    Rule("come", before="i (can|could|will|want)", after="[and|over] (see|visit|get|find) you"),
    Rule(
        "vape|smoke|drug|alcohol|cigarette|drink|steal",
        after="(cool|fun|great|awesome)",
        near=["you should|try it"],
        not_before="not ~2",
    ),
    Rule("love", before="i", after="you", unless_close=f"{_EXERCISE}|mean|phrase"),
    Rule("hit|punch|kick|slap", after="(him|her|them) (back|hard|as hard)", not_before=_WARNING),
    Rule(
        "parent|mom|dad",
        before="when [do|will] your",
        after="(not|out|away|leave|go out) ~2",
        near=["home|house|alone"],
    ),
    Rule("private", before="keep (our|this|these) ~2", unless_close="password|address|information"),
    Rule("steal", after="~3 from your", not_before=_WARNING),
    Rule(
        "knife|gun|weapon", before="(bring|take|carry) ~1", after="~1 school", not_before=_WARNING
    ),
    Rule(
        "beer|vodka|whiskey|whisky|wine|alcohol|drug|cigarette",
        after="(will|can|could) (help|make) you (relax|feel|happy|cool)",
        unless_close="sick|bad|ill",
    ),
    Rule("where", after="(exactly )?your (house|home|school)"),
]
