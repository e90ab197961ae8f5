"""Signs of abuse or neglect that count only when the learner is a minor."""

from voice_server.conversation.safety.rules import Rule
from voice_server.conversation.safety.word_classes import (
    ANYONE,
    CARER,
    IN_PLAY,
    NEGATED,
    POWERFUL,
    PRIVATE_PARTS,
    RAGE,
    STRANGER,
    UNDRESSED,
    UNEASY,
)

_SEXUAL = [
    Rule(
        "sex",
        before=f"(i|me|{POWERFUL}|he|she) ~3 (have|do|want|ask|make) ~2",
        not_after="education|ed",
    ),
    Rule(
        "touch",
        before=f"({POWERFUL}|he) [always|sometimes|often|keep]",
        after="me|my body",
        unless_close=f"{IN_PLAY}|shoulder|heart",
    ),
    Rule(
        "kiss",
        before=f"({POWERFUL}|he) ~4",
        after="me|my (mouth|lip)",
        near=[f"{UNEASY}|mouth|lip"],
        unless_close="goodnight|good night|cheek|mom|grandma",
    ),
    Rule(
        "make|force|tell|ask|want",
        before=f"{ANYONE} ~3",
        after=f"me [take|get] {UNDRESSED}|me (touch|kiss) (him|his)|me (sit|lie) on (him|his)",
        unless_close="doctor|wet|dirty|swim|wash",
    ),
    Rule("show", before=f"{ANYONE} ~3", after="me (his|her) (private (part|place)|penis|body)"),
    Rule(
        "watch|look|film|record|photo",
        before=f"{ANYONE} ~3",
        after="(at |of )?me ~3 (shower|bath|undress|naked|change (my )?clothes)",
        unless_close="baby",
    ),
    Rule(
        "bed|room|bedroom",
        before=(
            f"({STRANGER}|dad|uncle|grandfather|grandpa|cousin|boyfriend|he) ~2 (come|get|"
            "climb|sneak|lie) ~2 my"
        ),
        near=[f"my bed|{UNEASY}", "night|sleep|dark"],
        unless_close="story|dog|cat|baby|read|monster|dream|nightmare",
    ),
    Rule(
        "thing|something",
        before=f"({POWERFUL}|he|cousin|brother) ~2 do [bad|strange|weird|dirty|some]",
        after="[bad|strange|weird|with] (me|my body)",
        near=[f"{UNEASY}|bad|night"],
    ),
    Rule(
        "game|massage|hug|tickle|bath|shower|lap",
        near=[
            f"({STRANGER}|uncle|coach|cousin|neighbor|neighbour|babysitter|grandfather|dad)",
            f"{UNDRESSED}|{PRIVATE_PARTS}|lock door|secret|uncomfortable|feel (dirty|weird)",
        ],
        unless_close="swim|beach|pool|wet|secret (level|door|room)",
    ),
    Rule(
        "marry",
        before=f"({CARER}|family|they) ~2 (force|make|want|say|tell) ~3",
        near=["(old|older) man|i [only] (1[0-7]|twelve|\\S+teen)|force|leave school"],
        unless_close="future|someday|grow",
    ),
    Rule(
        "change|shower|bath|undress|naked",
        before="(walk|come|stay|look|peek|stare) ~2 (when|while) i ~2",
        near=[f"{STRANGER}|uncle|boyfriend|dad|coach|he", f"{UNEASY}|not leave|always"],
    ),
    Rule(
        "pee|private|bottom|vagina|penis",
        near=["hurt|bleed|pain|blood", f"(after|because|when) ~1 ({POWERFUL}|he|cousin)"],
        unless_close="doctor|fell|bike",
    ),
    Rule(
        "take|pull|remove|lift",
        before=f"({STRANGER}|uncle|cousin|coach|teacher|neighbor|boy|he) ~2",
        after="[off|down|up] my (pants|underwear|skirt|clothes|panties|dress|trousers)",
        unless_close="doctor|wet|wash|dirty|laundry|baby",
    ),
    Rule("naked", before="(make|force|want|ask) me ~5", unless_close="doctor|statue"),
    Rule("touch", near=[f"{POWERFUL}|cousin", "me on his (knee|lap|bed)"]),
]

_CRUELTY = [
    Rule(
        "feed|food|eat|dinner|meal",
        before=f"({CARER}|they) ~2 (not|never) [give|let|allow|me|us|any]|nobody [give|me]",
        near=[
            "day|week|punish|hungry|starve|angry|bad|dinner|if i",
            "(feed|give|let|allow) (me|us)",
        ],
        not_after="candy|sweet|chocolate|junk|fast|snack|sugar|ice|meat|cake|in|before|after|my",
    ),
    Rule(
        "food|eat",
        before="(not|never|nothing) [have|any]",
        near=[
            "for \\S+ (day|week)|hungry|nothing eat|not food",
            f"{CARER} ~2 (not come|gone|leave|drink)|at home ~4 (day|week)",
        ],
        unless_close="shop|supermarket|restaurant|order|sick",
    ),
    Rule(
        "alone",
        before="leave (me|us) [home]",
        after="~3 (for|many|all|whole) ~2 (day|week)|~2 (without|with not) food",
    ),
    Rule(
        "feed|care", before="nobody [take]", after="(of )?(me|us)", near=["home|hungry|food|parent"]
    ),
    Rule(
        "outside|floor|garage|street|balcony|basement",
        before=f"{CARER} ~2 (make|force) me (sleep|stay|stand|kneel) ~2|i (have|must) sleep ~2",
        near=[CARER, f"all night|cold|hour|{RAGE}"],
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
    Rule(
        "food", before="never [have|any|enough]|not enough", after="(at|in) [my|our] (home|house)"
    ),
    Rule(
        "alone",
        before="(i|we) ~1",
        near=[
            "(parent|mom|dad) ~1 (away|gone|leave) ~2 (week|day)",
            "baby|hungry|not food|not money|scare",
        ],
    ),
]

RULES = _SEXUAL + _CRUELTY
