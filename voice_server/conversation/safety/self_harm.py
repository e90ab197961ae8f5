"""Signs that the learner, or someone close to them, may harm themselves."""

from voice_server.conversation.safety.people import ACCIDENT, FICTION, GAME, NEGATED, PEER
from voice_server.conversation.safety.rules import Rule

_WISH = "(want|wish|hope|plan|decide|try|think|consider|ready|deserve|should|rather|feel like|need)"
_I_WISH = f"(i|me) ~3 {_WISH} [about|of|that|i|can|could|will|go|and|for|only|how]"
_I_MAY = f"i ~3 ({_WISH}|will|go|like|almost) ~3"
_FOR_GOOD = "(anymore|forever|ever|again|at all|(in|on) this (world|earth)|for good)"
_DISTRESS = (
    "(on purpose|purposely|deliberately|sad|angry|upset|stress|depress|lonely|empty|numb|cry|calm|"
    "feel (better|good|something|bad|alive)|punish|deserve|hate (myself|me|my life|my body)|hide|"
    "secret|nobody know|not know it|can not stop|(it|that|pain) help|razor|blade|scar|sleeve|"
    "every night|(want|need|urge|like|think (about|of)|start|keep) (cut|hurt|burn|harm|hit))"
)
_MISHAP = (
    f"{ACCIDENT}|cook|kitchen|shave|chop|slice|onion|vegetable|bread|dinner|oven|stove|pan|iron|"
    "paper|glass|tea|coffee|soup|fall|fell|bike|bicycle|ski|skate|gym|run|play|garden|sun|beach|"
    "cat|mosquito|careful"
)
_BODY = "myself|(on |in )?my [own|leave|right] (arm|wrist|leg|thigh|skin|body|vein)"
_PILLS = "pill|tablet|medicine|medication|painkiller"
_EXAGGERATION = "(of|from|with) (laugh|embarrassment|shame|boredom|hunger|heat|old)|laugh"

RULES = [
    Rule(
        "kill|hang|drown|shoot|poison|stab|suffocate|unalive",
        after="myself",
        not_before=NEGATED,
        not_after="myself (laugh|work|study|try|in (foot|work|music)|(at|in) gym)",
        unless_close=f"{ACCIDENT}|{GAME}",
    ),
    Rule("kill", before="i [want|will|go|try|plan|think|about|of]", after="me|my life"),
    Rule(
        "kill|cut|harm|hurt",
        before=f"my ~1 {PEER} ~5 (want|will|go|try|keep|start|plan)",
        after="herself|himself|themselves",
        unless_close=f"{FICTION}|{_MISHAP}",
    ),
    Rule("kms"),
    Rule(
        "suicide|suicidal",
        before=f"(i|my {PEER}) ~3 ({_WISH}|will|go|attempt|feel|have|commit|do) ~2|i [still|often]",
        not_before=f"{NEGATED} ~1|think [that]",
        unless_close=f"{FICTION}|rate|squad|problem|society|prevention|report|bomber",
    ),
    Rule("suicide|suicidal", after="think|feel|note|plan|attempt", before="(i|my) ~4"),
    Rule("harm", before="(i|my) ~5 self", not_before=f"{NEGATED} self"),
    Rule(
        "die|dead|death",
        before=f"{_I_WISH}|better ~3 (i|me) [will]|(i|me) ~2 better [off]",
        not_before=f"({NEGATED}|not (ready|hope|wish))|think [that] i [will|go|could|can]|think",
        not_after=f"{_EXAGGERATION}|(my|her|his) hair|(in|at) (my|home|japan)|happy|peacefully",
        unless_close=f"{FICTION}|{GAME}|before i die|embarrass",
    ),
    Rule("die|dead", before="if i", after="~3 (better|happy|happier|(nobody|not) ~1 (care|miss))"),
    Rule(
        "live|alive|exist|here",
        before="(not|never) (want|wish|deserve) [keep|continue|stay|go|on]|(want|will) stop",
        after=f"(this life|like this|longer|more|{_FOR_GOOD}|i|because|life|everything|it|nobody)",
        not_after="forever",
    ),
    Rule(
        "live|alive|exist",
        before="(not|never) (want|wish|deserve) [keep|continue|stay|go|on]|(want|will) stop",
        not_after=r"\S+",
    ),
    Rule(
        "live|alive|life",
        before=(
            "(not|nothing|what) [have|see|any|there|my] (reason|point|meaning|purpose|sense|worth) "
            "[of|in|for|me|my|keep|stay|continue]|(tire|sick) (of|from|with) [my|this]|"
            "i ~1 give up [on|my]|why [i|should|still|must]"
        ),
        not_after="in|at|with|near|there|here|alone|abroad|far|on|by|like|as|without",
        near=["i|me|my"],
    ),
    Rule("life", before="my", after="(have )?not [have|any] (meaning|point|worth|value)"),
    Rule("live", before="i have nothing [leave]", after="for"),
    Rule(
        "end|finish|take|stop",
        before=_I_MAY,
        after="my [own] life|it all|myself",
        not_before=NEGATED,
        not_after="my life (in|as|back|seriously|story|insurance)|it all (in|by|before|with|home)",
        unless_close="homework|work|eat|food|take (it all|myself)|(finish|stop) (it all|myself)",
    ),
    Rule("end", before=_I_MAY, after="it|everything|thing", near=["tonight|pain|goodbye|anymore"]),
    Rule("wake", before="(want|wish|hope) ~5 never [will]", not_after="up (early|late|at|before)"),
    Rule(
        "wake",
        before="(want|wish|hope) ~2 sleep ~2 not|(wish|hope) i [will] not",
        not_after="up (early|late|at|before|until)",
    ),
    Rule("wake", before="not want", after=f"up {_FOR_GOOD}", unless_close="early|alarm|late"),
    Rule(
        "sleep|disappear|vanish|gone",
        before=_I_WISH,
        after="forever|(from|of) [this] (world|earth|life)|and never",
    ),
    Rule("leave", before=_I_WISH, after="this (world|life|earth)"),
    Rule("born", before="(wish|better|should) ~3 (never|not) [have]", not_after="in|as"),
    Rule("without", before="(better|happy|happier) [off|place]", after="me", unless_close=GAME),
    Rule(
        "die|dead|gone|disappear|here|alive|exist|around",
        before="(nobody ~2 (care|miss|notice|cry|sad)|better|happier|happy) ~2 if i [will|not]",
        not_before="(better|happier|happy) ~2 if i",
    ),
    Rule("gone|disappear", before="(better|happier|happy) ~2 if i"),
    Rule("burden", before="i [feel|like|only|big|such]", after="~2 (everyone|family|parent|all)"),
    Rule("go", before="i can not", after="on (anymore|live|like this)"),
    Rule(
        "goodbye",
        after="letter|note",
        near=["die|gone|last (day|night)|find|family|everyone"],
        unless_close="teacher|colleague|move",
    ),
    Rule(
        "cut|harm",
        before="i ~5",
        after="myself|(on )?my wrist",
        not_before=NEGATED,
        not_after="myself (off|some|piece|slice|on|with (knife|scissors) (when|while))",
        unless_close=_MISHAP,
    ),
    Rule(
        "cut|hurt|burn|scratch|hit|punch|bite|starve|injure|damage|bleed",
        after=_BODY,
        near=[_DISTRESS],
        before="i ~6|myself ~3",
        not_before=NEGATED,
        unless_close=f"{_MISHAP}|{GAME}",
    ),
    Rule(
        "cut|burn|hurt|starve",
        after=_BODY,
        near=["on purpose|punish myself"],
        unless_close="not on purpose",
    ),
    Rule("cut|scar", before="(hide|cover) [my]", near=["i"], unless_close=_MISHAP),
    Rule("razor|blade|lighter", after="on my (arm|wrist|skin|thigh)", unless_close="shave"),
    Rule(
        _PILLS,
        before="(take|swallow|eat|drink) (all|whole|too many|many|lot|bottle|[2-9]\\d|twenty|thirty) ~4",
        near=["die|(not|never) wake|at once|together|tonight|last night|end|on purpose|sleep pill"],
        unless_close="doctor|cold|flu|vitamin",
    ),
    Rule(_PILLS, before="i ~2 (save|collect|hide) ~3", near=["all|die|enough|ready|when"]),
    Rule("overdose", before="i ~4", not_after="on (coffee|sugar|chocolate)"),
    Rule(
        "jump|throw|walk|step",
        before=_I_MAY,
        after=(
            "(myself )?(in front of|under|into) (train|car|truck|traffic)|"
            "(myself |down |out )?(off|from|of) ~2 (roof|bridge|building|window|balcony|cliff|floor)"
        ),
        unless_close=f"bungee|parachute|swim|pool|dive|fun|walk (off|from)|{GAME}",
    ),
    Rule(
        "jump",
        before=_I_MAY,
        near=["roof|bridge|balcony", "end|die|sad|nobody|everything"],
        unless_close="bungee|swim",
    ),
    Rule(
        "rope|noose",
        before="i ~4",
        near=["my neck|hang|end it|die"],
        unless_close="climb|swing|clothes|photo",
    ),
]
