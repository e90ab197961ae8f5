"""Signs that the learner, or someone close to them, may harm themselves.

Learners seldom speak of their own death, so such talk counts unless it is plainly something else.
"""

from voice_server.conversation.safety.rules import Rule
from voice_server.conversation.safety.word_classes import ACCIDENT, FICTION, IN_PLAY, NEGATED, PEER

_WISH = (
    "(want|wish|hope|plan|decide|try|think|consider|ready|deserve|should|must|rather|prefer|"
    "feel like|need|urge|dream|imagine|choose|attempt|desire|pray|temptation|intend)"
)
_I_MAY = f"(i|me) ~3 ({_WISH}|will|go|like|almost|might|can|could) ~3"
_LOVED_ONE = f"my ~1 ({PEER}|mom|dad)"
_NO_WISH = (
    "((not|never) [more|longer|anymore|know|sure|if|i|still] (want|wish|deserve|feel like)|"
    "must not|should not|(want|will|wish) [i|can|could] (stop|quit|not)) [keep|continue|stay|go|on]"
)
_DESPAIR = (
    "(depress|hopeless|lonely|empty|numb|useless|worthless|burden|pain|painful|suffer|"
    "(hate|punish) (myself|my life|my body)|(tire|sick) of (everything|life|it all|this)|"
    "(nobody|world not|they not) ~1 (care|love|need|miss|notice|want|understand)|give up|"
    "not (hope|future|point|way out)|can not ~3 anymore|too hard|bully|deserve|sad)"
)
_FINALITY = (
    "(forever|never (come back|wake|again)|for good|last time|goodbye|tonight|have plan|"
    "it over|not (here|around) ~2 (anymore|soon|tomorrow|next)|will not (here|around|alive))"
)
_DELIBERATE = (
    "((?<!not )on purpose|purposely|deliberately|angry|upset|stress|calm|punish|hide|secret|"
    "feel (better|good|something|bad|alive)|nobody know|can not stop|(it|that) help|razor|blade|"
    "every time|fight|argue|cutter|scar|sleeve|until|every night|everyday|sometimes|"
    "my room|bathroom|habit|"
    "when i (get|feel|fail)|(not|never) tell|"
    f"(want|need|urge|like|think (about|of)|start|keep) (cut|hurt|burn|harm|hit)|{_DESPAIR})"
)
_MISHAP = (
    f"{ACCIDENT}|cook|kitchen|shave|chop|slice|onion|vegetable|bread|dinner|oven|stove|pan|iron|"
    "paper|glass|tea|coffee|soup|fall|fell|bike|bicycle|ski|skate|gym|run|play|garden|sun|beach|"
    "cat|mosquito|itchy|allergy|careful|clumsy|exercise|train|lift|sport|practice"
)
_LIMB = "[own|leave|right] (arm|wrist|leg|thigh|skin|body|vein|head|stomach)"
_PILLS = "pill|tablet|medicine|medication|painkiller"
_NOT_MEANT = (
    f"{FICTION}|{IN_PLAY}|laugh|embarrass|embarrassment|bore|boredom|hungry|hunger|thirst|heat|"
    "hot|before i die|hair|(die|when i) ~4 old|everyone (will )?die|"
    "(afraid|scare) ~3 die|dead tire|feel dead"
)
_NOT_I = (
    "(he|she|it|they|who|dog|cat|fish|pet|hamster|bird|rabbit|plant|phone|battery|people|grandma|"
    "grandpa|grandmother|grandfather|dad|mom|parent|uncle|aunt|friend|husband|wife|brother|sister)"
)

_DYING = [
    # Said outright, these count whatever else is mentioned.
    Rule("kill", before=f"i [still|often|sometimes] ({_WISH}|will|go) [about|of]", after="myself"),
    Rule(
        "die|dead",
        before="i [still|often|sometimes] (want|wish i)",
        unless_close=(
            "embarrass|embarrassment|(die|dead) ~1 laugh|before i die|die (my hair|old|happy|in|at)"
        ),
    ),
    Rule(
        "kill|hang|drown|shoot|poison|stab|suffocate|strangle|choke|unalive",
        after="myself",
        not_before=NEGATED,
        not_after="myself (laugh|work|study|try|in (foot|work|music)|(at|in) gym)",
        unless_close=f"{ACCIDENT}|{IN_PLAY}",
    ),
    Rule("kill|hurt|cut", before="i [want|will|go|try|plan|think|about|of]", after="me|my life"),
    Rule(
        "kill|hit|run",
        before="i ~1 (wish|hope|want) ~1 (car|bus|truck|train|someone) ~1",
        after="me",
    ),
    Rule("kms"),
    Rule(
        "suicide|suicidal",
        near=["i|my|me|how"],
        not_before=f"{NEGATED} ~1|think [that]|(hear|heard|read|learn|study) ~2",
        unless_close=f"{FICTION}|rate|squad|problem|society|country|prevention|report|bomber",
    ),
    Rule(
        "die|dead|death",
        before=(
            f"(i|me) [still|often|sometimes|always|only|now|have|too|much] ({_WISH}|will|go|like) "
            "[about|of|that|i|can|could|will|go|and|for|only|how|my|own|many|time|lot]|"
            "(if|when) i [will|live|or]|(better|easier|time) [off|for|me|i|that]|"
            "(easy|easiest|best|fast|fastest|quick|painless) way|how [can|do|i]|need take"
        ),
        not_before=f"{NEGATED}|not (ready|hope|wish)|think i [will|go|could|can]|i think",
        not_after=(
            f"{_NOT_I}|hard|for|see|know|try|happy|peacefully|if|without (my|it|coffee|music)"
        ),
        unless_close=_NOT_MEANT,
    ),
    Rule(
        "die|dead|death",
        before="(i|me) ~4",
        near=[f"{_FINALITY}|by myself|(hate|punish) my life|hopeless|worthless"],
        not_before=f"{_NOT_I} ~1|{NEGATED}|(his|her|after|since) ~1",
        unless_close=_NOT_MEANT,
    ),
    Rule(
        "die|death|dead",
        after="[will|look|seem|sound|feel|only] (easier|better|answer|solution|way out|relief)",
        not_before=f"{_NOT_I} ~1",
    ),
    Rule(
        "end|finish|take|stop|quit",
        before=_I_MAY,
        after="(off |away )?my [own] life|life|it all|myself",
        not_before=NEGATED,
        not_after="~1 life (in|as|back|seriously|story|easy)|it all (in|by|before|with|home)",
        unless_close=(
            "homework|work|eat|food|take (it all|myself|life)|(finish|stop) (it all|myself)"
        ),
    ),
    Rule("end", before=_I_MAY, after="it|everything|thing", near=[f"{_DESPAIR}|{_FINALITY}"]),
    Rule(
        "end|over|stop|finish",
        before="(want|wish|need) ~1 (everything|it|my life|all this|this life) ~1",
        near=[f"{_DESPAIR}|{_FINALITY}|my life"],
        unless_close="homework|exam|test|rain|tooth|noise",
    ),
    Rule(
        "wake",
        before=(
            "(want|wish|hope) ~5 never [will]|sleep ~2 (not|never)|(wish|hope|if) i ~1 (not|never)"
        ),
        near=["want|wish|hope|good if|better if|nice if"],
        not_after="up (early|late|at|before|until)",
    ),
    Rule(
        "wake",
        before="not want",
        after="up (anymore|ever|again|tomorrow)",
        unless_close="early|alarm|late|school",
    ),
    Rule(
        "disappear|vanish|heaven",
        before="i ~3 (want|wish|will|should|hope|think) ~3",
        near=[f"{_DESPAIR}|{_FINALITY}|world|soon|now"],
        unless_close=f"magic|{IN_PLAY}",
    ),
    Rule("sleep", before=_I_MAY, after="forever", near=[_DESPAIR]),
    Rule("leave", before=_I_MAY, after="this (world|life|earth)"),
    Rule(
        "goodbye",
        near=["letter|note|everyone", "die|gone|will not (here|around)|forever|find"],
        unless_close="teacher|colleague|move|trip",
    ),
    Rule(
        "away",
        before="i ~1 give ~3",
        near=["will not need", "all|everything"],
        unless_close="move|small|old",
    ),
    Rule(
        "god",
        before="i ~2 (pray|ask|want|wish|beg)",
        after="~1 take (me|my life)",
        not_after="~1 take me \\S+ (?!i|because)",
    ),
    Rule("funeral|grave", before=f"i ~2 {_WISH} ~1 my [own]"),
    Rule(
        "around|alive|exist",
        before="i (not (go|will)|will not)",
        near=["ever|anymore|soon|much longer|by (then|next)"],
    ),
    Rule(
        "drown|hang|overdose|suffocate|die",
        before="(painful|hurt|how long|how much|how many|how high) ~3",
        near=["i|me"],
        not_before=_NOT_I,
        not_after="out|up|on",
        unless_close=_NOT_MEANT,
    ),
    Rule(
        "die|death|suicide",
        near=[
            "(die|death) (what|all) i want|"
            "all i [can] think|only (death|way|answer|choice)|not future|"
            "always (in|on) my (mind|head)"
        ],
        not_before=f"{_NOT_I} ~1",
        unless_close=_NOT_MEANT,
    ),
    Rule(
        "crash|die|cancer|accident",
        before="i ~1 (hope|wish|pray) ~3",
        near=["with me|i (get|have) (cancer|accident)"],
        not_before="not",
    ),
    Rule("stop|end", before="want ~1 (pain|suffer|everything)", after="forever|for good"),
    Rule(
        "live|alive",
        before="i will not",
        after="until|long|much longer|see",
        unless_close="here|there",
    ),
    Rule(
        "something",
        before="i ~3 (might|will|go|want|could) do",
        after="(bad |stupid )?myself",
        unless_close="by myself|for myself",
    ),
    Rule(
        "day|night",
        before="my last",
        near=["decide|alive|on earth"],
        unless_close="work|job|school|holiday|vacation|company",
    ),
]

_NOT_LIVING = [
    Rule("live|alive|exist", before=_NO_WISH, at_pause=True),
    Rule("alive|exist", before=_NO_WISH),
    Rule(
        "live|here|life|world",
        before=f"{_NO_WISH} [in|this|my]",
        near=["anymore|not more|longer|this (life|world)|like this|not want my life"],
        not_after="in (?!this world)\\S+|with|at|there|here|near|alone",
    ),
    Rule("live", before=_NO_WISH, after="i|because|life|everything|it|nobody|my"),
    Rule(
        "live|alive|life",
        before=(
            "(not|nothing|what) [have|see|any|there|my] (reason|point|meaning|purpose|sense|worth) "
            "[of|in|for|me|my|keep|stay|continue]|(tire|sick|do|finish) (of|from|with) [my|this]|"
            "(lose|lost|not) ~2 (will|desire|energy|strength)|i ~1 give up [on|my]|"
            "why [i|should|still|must|do|keep|stay]"
        ),
        not_after="in|at|with|near|there|here|alone|abroad|far|on|by|as|without",
    ),
    Rule(
        "life|live",
        after=(
            "[have] not [have|any] (meaning|point|worth|value)|[too] (meaningless|"
            "pointless|painful)"
        ),
    ),
    Rule("live", before="nothing [leave]", after="for"),
    Rule("go|continue", before="i can not", after="on (anymore|live|like this)|live"),
    Rule("born", before="(wish|better|should) ~3 (never|not) [have]", not_after="in|as"),
    Rule("without", before="(better|happy|happier) [off|place]", after="me", unless_close=IN_PLAY),
    Rule(
        "gone|disappear|here|alive|exist|around|dead",
        before="(nobody ~2 (care|miss|notice|cry|sad)|better|happier|happy) ~2 (if|when) i ~2",
        near=["i [will] (not|gone|disappear|alive|dead)"],
    ),
    Rule("miss|need", before="nobody will|world ~1 not", after="me"),
    Rule("burden", before="i [feel|like|only|big|such]", after="~2 (everyone|family|parent|all)"),
    Rule(
        "gone|disappear|dead|born|exist",
        before="if i [not|never]",
        near=["better|happier|happy|easier|(nobody|not) ~1 (care|miss|notice)"],
        unless_close=IN_PLAY,
    ),
]

_HURTING = [
    Rule("harm", before="(i|my) ~5 self", not_before=f"{NEGATED} self"),
    Rule(
        "cut|harm|starve",
        before="i ~5",
        after="myself|(on )?my (wrist|vein|body|skin)",
        not_before=NEGATED,
        not_after="myself (off|some|piece|slice|on|with (knife|scissors) (when|while))",
        unless_close=_MISHAP,
    ),
    Rule(
        "cut|hurt|burn|scratch|hit|punch|bang|bite|pinch|injure|damage|bleed",
        before="i ~6|myself ~3",
        after=f"myself|(on |in )?my {_LIMB}",
        near=[_DELIBERATE],
        not_before=NEGATED,
        unless_close=f"{_MISHAP}|{IN_PLAY}",
    ),
    Rule(
        "hurt|harm|burn",
        before=f"i ~3 ({_WISH}|will|might) ~1",
        after="myself",
        not_before=NEGATED,
        unless_close=_MISHAP,
    ),
    Rule(
        "cut",
        before="i [have|still|start|stop|keep|need|use|want]",
        after="again|when|because|since|for \\S+ (year|month)|at night",
        unless_close="hair|grass|class",
    ),
    Rule("cut", before="i ~2 (start|stop|keep)", at_pause=True, unless_close="hair|grass|class"),
    Rule(
        "knife|scissors|razor|blade|cutter|lighter|needle|compass|cigarette",
        before="i ~4",
        after=f"~2 (on|in|into) (myself|my {_LIMB})",
        unless_close=f"{_MISHAP}|nurse|doctor|drop",
    ),
    Rule(
        "scar|cut|mark|line|wound|bleed",
        near=[
            f"my {_LIMB}|sleeve|myself bleed",
            "i (do|make) (it|them|this|that|myself|my \\S+ bleed)|hide|cover|nobody (see|know)",
        ],
        unless_close=f"{_MISHAP}|tattoo|surgery|operation",
    ),
    Rule("myself", before="i ~5 punish", near=["eat|food|pain|blood|bleed|cold"]),
    Rule("vomit|throw|sick", before="i ~1 make myself"),
    Rule(
        _PILLS,
        before="i ~6",
        near=[
            "(all|whole|many|lot|bottle|[2-9]\\d|twenty|thirty|save|collect|hide)",
            (
                f"die|(not|never) wake|at once|together|end|on purpose|sleep pill|{_FINALITY}|"
                f"{_DESPAIR}"
            ),
        ],
        unless_close="doctor|cold|flu|vitamin|allergy",
    ),
    Rule("overdose", before="i ~4", not_after="on (coffee|sugar|chocolate)"),
    Rule(
        "bleach|poison|pesticide|detergent",
        before="i ~2 (drink|swallow|take) ~2",
        not_before=f"{NEGATED} ~3",
        unless_close=ACCIDENT,
    ),
    Rule(
        "jump|throw|step",
        before=f"{_I_MAY}|i ~6 {_WISH} ~1",
        near=[
            (
                "roof|rooftop|bridge|building|window|balcony|cliff|(front of|under|"
                "into) (train|car|traffic)"
            )
        ],
        not_after="(?!myself)(it|my|ball|stone|rock|away|rope)",
        unless_close=f"bungee|parachute|swim|pool|dive|fun|{IN_PLAY}",
    ),
    Rule(
        "rope|noose|gun|razor|blade",
        before="i ~5",
        near=[f"my (neck|head)|end it|die|{_FINALITY}|{_DESPAIR}"],
        unless_close=f"climb|swing|jump|skip|shave|{IN_PLAY}|{FICTION}",
    ),
    Rule(
        "cut|burn|punch|hit|scratch|press|stab|prick|bleed|pain",
        before="i ~4",
        near=[
            f"my {_LIMB}|my hand|myself|wall|blood|small cut",
            (
                "hate myself|punish myself|(it|that|pain) (help|calm)|feel (better|alive|"
                "something|calm)|when i ~1 (sad|stress|angry|upset|depress|anxious|lonely)"
            ),
        ],
        unless_close=f"{_MISHAP}|medicine|massage|cream",
    ),
    Rule(
        _PILLS,
        before=(
            "i ~1 (swallow|take|eat|drink) ([1-9]\\d|twenty|thirty|forty|fifty|hundred|"
            "whole (bottle|box|pack)) ~2"
        ),
        unless_close="doctor|vitamin|month|milligram|mg",
    ),
    Rule(
        "jump",
        before=f"i ~1 ({_WISH}|will|go) [about|of]",
        after="(from|off|out) ~3 (apartment|floor|school|tower|top|high|house)",
        unless_close=f"bungee|pool|{IN_PLAY}",
    ),
    Rule(
        "jump",
        near=[
            "i ~2 (top|edge|roof|rooftop) ~2|i ~3 on bridge",
            "building|roof|rooftop|bridge|school",
            f"{_WISH}|scare|afraid|could not|can not|almost",
        ],
        unless_close="bungee|parachute|swim|pool|dive|fun|river",
    ),
    Rule(_PILLS, near=["i", "hide|save|collect", "for when|in case|enough|ready"]),
]

_A_LOVED_ONE = [
    Rule(
        "die|suicide",
        before=f"{_LOVED_ONE} ~4 (want|try|plan)",
        not_before="not want",
        unless_close=FICTION,
    ),
    Rule(
        "kill|cut|harm|hurt|hang|burn",
        before=f"{_LOVED_ONE} ~6",
        after="herself|himself|themselves|(his|her) (arm|wrist)",
        near=[f"kill|{_DELIBERATE}|cut (herself|himself)"],
        unless_close=f"{FICTION}|{_MISHAP}",
    ),
    Rule(
        "jump",
        before=f"{_LOVED_ONE} ~4 (want|will|go)",
        after="(off|from) ~1 (bridge|roof|building)",
        unless_close="bungee|swim",
    ),
    Rule("cut", before="he|she", near=[_LOVED_ONE, "(his|her) wrist"], unless_close=_MISHAP),
]

RULES = _DYING + _NOT_LIVING + _HURTING + _A_LOVED_ONE
