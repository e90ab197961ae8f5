"""How the learner asks to be taught. A request may be a question, a complaint or an order."""

from collections.abc import Sequence

from memory.diff import Kind
from memory.verification.clauses import Clause
from memory.verification.text import cue, pattern

_CORRECT = r"(correct\w*|mistakes?|errors?|feedback|wrong|interrupt\w*|stop me|fix)"
_SPEAK = r"(speak\w*|talk\w*|go|going|say|pace|speed|you are)"
_NOT = r"(not|stop|no|never|no need to|without|quit)"
_AFTER_THE_TURN = r"""
    (after|when|until|once|till) i (\w+ )?(finish\w*|done|stop|speak|spoken|answer)|let me finish
    |(after|end of) (each|every|my|the) (\w+ )?(sentence|turn|answer)s?"""
_AFTER_THE_CALL = r"""
    (at|until|till|for|in) the (very )?end|after (the|our|this) (lesson|call|class|session)|summary
    |report|later|afterwards"""


def _both(first: str, second: str) -> str:
    return rf"({first}) (.* )?({second})|({second}) (.* )?({first})"


# The first that fits a sentence decides its kind.
_REQUESTS: tuple[tuple[Kind, str, str], ...] = (
    ("wants_correction", "end-of-turn", _both(_CORRECT, _AFTER_THE_TURN)),
    ("wants_correction", "end-of-turn", r"let me finish (first|my)"),
    ("wants_correction", "summary-only", _both(_CORRECT, _AFTER_THE_CALL)),
    (
        "wants_correction",
        "end-of-turn",
        rf"{_NOT} (\w+ ){{0,4}}interrupt\w*"
        rf"|{_NOT} (\w+ ){{0,4}}correct\w* .*(while|middle|immediately|right away)",
    ),
    (
        "wants_correction",
        "summary-only",
        rf"{_NOT} (want |need |like )?"
        rf"(you |to |any |more |be |being )*(correct(ing)? (me|my|every\w*)|corrections?|corrected)"
        rf"|(fewer|too many|less) corrections?",
    ),
    (
        "wants_correction",
        "immediate",
        _both(
            _CORRECT,
            r"immediately|(right|straight) away"
            r"|at once|as soon as|on the spot|every time|instantly|whenever|the moment|as i (go"
            r"|speak)",
        ),
    ),
    ("wants_correction", "immediate", r"correct (me )?(more|always|every\w*|all)|always correct"),
    (
        "preferred_pace",
        "normal",
        r"(normal|natural|regular|usual) (speed|pace)|(speak"
        r"|talk) (normally|at normal)|not (need|have) to (slow|speak slow\w*)",
    ),
    ("preferred_pace", "fast", rf"{_NOT} (\w+ ){{0,3}}(so|too|that) slow\w*"),
    ("preferred_pace", "slow", rf"{_NOT} (\w+ ){{0,3}}(so|too|that) (fast|quick\w*)"),
    (
        "preferred_pace",
        "fast",
        rf"(^|{_SPEAK} (\w+ ){{0,4}})too slow\w*|speed (it )?up"
        rf"|pick up the pace",
    ),
    (
        "preferred_pace",
        "slow",
        rf"(^|{_SPEAK} (\w+ ){{0,4}})(too|so|very) (fast|quick\w*)"
        rf"|too (fast|quick) for me|slow (it )?down|not keep up",
    ),
    (
        "preferred_pace",
        "slow",
        rf"(^(please |more |a |bit |little |, )*"
        rf"|{_SPEAK} (\w+ ){{0,4}})(slowly|slower|slow)",
    ),
    (
        "preferred_pace",
        "fast",
        rf"(^(please |a |bit |little |, )*|{_SPEAK} (\w+ ){{0,4}})(faster"
        rf"|quicker|more (quickly|fast))",
    ),
    (
        "emotional_register",
        "direct",
        rf"{_NOT} (\w+ ){{0,3}}(sugar-?coat\w*|jokes|joking"
        rf"|small talk|compliments|so nice|praise)|(get|straight) to the point",
    ),
    (
        "emotional_register",
        "warm",
        rf"{_NOT} (\w+ ){{0,2}}(so|too) (strict|harsh|direct|hard"
        rf"|blunt)|you are too (strict|harsh|direct|blunt)|go easy|encourage me|more encouragement",
    ),
    (
        "emotional_register",
        "direct",
        r"(be|being|(keep|like|want) it|prefer"
        r"|tone) (\w+ ){0,3}(direct|blunt|straight|strict|stricter|honest with me|frank|tough)",
    ),
    (
        "emotional_register",
        "warm",
        r"(be|being|(keep|like|want) it|prefer"
        r"|tone) (\w+ ){0,3}(gentle|gentler|kind|kinder|warm|warmer|encouraging|supportive|friendly"
        r"|friendlier|nicer)",
    ),
    (
        "emotional_register",
        "playful",
        r"(be|being|make (it|this|\w+ lessons?)|keep (it|things)"
        r"|prefer|tone) (\w+ ){0,3}(playful|funny|funnier|fun|silly|light)|more jokes|joke (more"
        r"|with me|around)|you (\w+ ){0,2}jokes?|lighten up",
    ),
)
_TO_THE_TUTOR = cue(r"""
    you|please|let us|let me
    |^((and|but|so|just|ok|okay|no|yes|sorry|only|always|do not|,) )*
      (be|correct|stop|speak|talk|slow\w*|go|tell|give|save|wait|keep|make|too|more|faster|no|fix
      |speed|get|joke|a (bit|little)|normal|interrupt|sugar\S+)
    |i (\w+ ){0,2}(prefer|want|like|rather|need) (\w+ ){0,3}
      (correct\w*|feedback|pace|speed|tone|jokes|summary|encouragement)
    |can (we|not keep up)|too (fast|quick) for me""")
_OF_OTHERS = cue(r"""
    he|she|they|people|(to|with) (?!me\b)(children|kids|him|her|them)
    |my (teacher|boss|friend|wife|husband|mother|father|\w+ teacher)s?|said|says
    |how (do|to|can) (\w+ )?say|mean|i (\w+ )?(speak|talk) (too|so|very)
    |i (want|need) to (speak|talk|be)(?! corrected)""")
_NEGATED = pattern(r"\b(?:not|never|stop)\b")


def requested_style(clauses: Sequence[Clause]) -> dict[Kind, str]:
    """The last request of each kind."""
    wanted: dict[Kind, str] = {}
    for sentence in {
        clause.place: clause.sentence for clause in clauses if not clause.is_acted
    }.values():
        if not _TO_THE_TUTOR.search(sentence) or _OF_OTHERS.search(sentence):
            continue
        found: dict[Kind, str] = {}
        for kind, value, request in _REQUESTS:
            match = cue(request).search(sentence)
            lead_up = sentence[: match.start()].rpartition(",")[2] if match else ""
            if match and (kind == "wants_correction" or not _NEGATED.search(lead_up)):
                found.setdefault(kind, value)
        wanted |= found
    return wanted
