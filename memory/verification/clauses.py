"""Cuts a sentence into clauses, each with its own subject and stance. Punctuation is optional."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.verification.stance import (
    ADVERB,
    FICTION,
    LONG_AGO,
    ONE_DAY,
    SUPPOSED,
    Stance,
    stance_of,
)
from memory.verification.text import cue, pattern


@dataclass(frozen=True)
class Clause:
    text: str  # Tidy, with idioms made plain and a left-out subject put back.
    stance: Stance
    lead: str = ""  # A verbless phrase just before it: "next week", "in my free time".
    sentence: str = ""  # The whole sentence, as it was said.
    place: int = 0  # Which of the learner's sentences that is.
    turn: int = 0
    prompt: str = ""  # What the tutor had just asked.
    is_acted: bool = False  # Part of a role play or a drill, so not even a request.

    @property
    def whole(self) -> str:
        return f"{self.lead} , {self.text}" if self.lead else self.text


_PLAINER = tuple(
    (cue(source), replacement)
    for source, replacement in (
        (r"(would|should) (\w+ly )?(like|love) to", "want to"),
        (r"(would) (\w+ly )?(like|love)", "want"),
        (r"i wish to", "i want to"),
        (r"(can not|can never|never) get (enough|tired|bored|sick) (of|with)", "love"),
        (r"can not (live without|resist|stop|go a day without|imagine (my )?life without)", "love"),
        (r"never miss|could (eat|watch|play|listen to)(?= .{1,40} (every|all) ?day)", "love"),
        (r"can not wait (to|for)", "look forward to"),
        (r"nothing (beats|is better than|makes me happier than|relaxes me like)", "i love"),
        (r"there is nothing (like|better than|i \w+ more than)", "i love"),
        (r"(like|love|enjoy) nothing (more|better) than", "love"),
        (
            rf"(what|(the|one|another) (\w+ ){{1,2}}(that )?) ?i {ADVERB}(like|love|enjoy)"
            r"( the| most| best| doing| to do)* (is|are)",
            "i like",
        ),
        (
            rf"(is|are) (what|something|the (\w+ ){{1,2}}(that )?) ?i {ADVERB}(like|love|enjoy)( the| most| best| doing)*",
            "is my favourite",
        ),
        (r"(mother|mom|mum|father|dad) (of|to) (\w+)(?=$| ,| and| so)", r"\1 of \3 children"),
        (
            r"(they|my boss|the company) (just )?(promoted|hired|made|employ) me( to| as)?",
            "i became",
        ),
        (r"(they|\w+) (just )?(invited|called) me (to|for|in for)", "i am invited to"),
        (r"(do )?not (only|just)", ""),
        (
            r"^(my \w+|they|he|she) (has |have )?(asked|told|wants?) me to(?! (say|repeat|pretend|imagine|be))",
            "i have to",
        ),
        (r"(work|works|working) like(?= an? )", r"\1 as"),
        (r"(that|which|it) is when", ","),
        (
            r"is the (only |one )?\w+ (that )?i (follow|play|watch|listen to|care about)",
            "is my favourite",
        ),
        (
            r"(became|am) an? (new )?(father|mother|dad|mum|mom|parent)(?! of| to)",
            "have got a child",
        ),
        (r"but also|as well as", "and"),
        (r"i (would|have to|must|should|can|will) (say|admit|tell you)( that)?", ","),
        (r"(as|like) i (said|told you|mentioned)|let me tell you|to tell (you )?the truth", ","),
        (r"(did i|i (want|forgot) to) (tell you|mention|say)( that)?(?= (i|my)\b)", ","),
        (r"(?<!do )you know( that(?= (i|my)\b))?|how (can|do|should) i say$|to be honest", ","),
        (r"i (think|guess|believe|suppose)( that)?(?! (of|about)\b)|believe it or not", ","),
        (
            r"(if|when|whenever) (i|you) (have|get) (a |some |free |spare |the )*time|when i am (free|bored|not working)",
            "in my free time",
        ),
        (r"^(please )?(remember|do not forget)( that)?(?= (i|my)\b)", ","),
    )
)
_VERB = r"""am|is|are|was|were|has|have|had|got|do|does|did|will|would|can|could|went|died
    |(?:like|love|hate|enjoy|prefer|work|live|want|play|think|say|need|own|keep|dislike)[sd]?
    |stud(?:y|ies)|teach(?:es)?|go(?:es)?|said|told|worked|used|(?:call(?:ed|s)?|named) (?:him|her|it)"""
_HAS_VERB = cue(rf"^(i|we|he|she|they) \w+|{_VERB}")
_LINK = r"but|because|although|though|however|whereas|while|when|whenever|if|unless|who|which|where"
_STARTS_CLAUSE = pattern(rf"""
    (?:{_LINK}|i|he|she|we|they|so(?= (?:,|i|my|we|it|now)\b)|cause|;)(?![^ ])
    |(?:it|you|there|that|this) {ADVERB}(?:{_VERB})\b
    |(?:his|her|their|its) names?\b""")
_STARTS_WITH_NOUN = pattern(rf"""
    (?:(?:my|his|her|their|our) (?:(?!(?:and|i|he|she|we|they|it|who|which|that|to|but|because|at|in|for)\b)[\w'-]+ ){{1,3}}
    |(?:and|,) (?:the )?(?!(?:and|i|to|who|which|also|now|but)\b)[\w'-]+ (?=is|are|has|was|call|named|\w+s\b))
    {ADVERB}(?:{_VERB})\b|and my [\w-]+ (?:comes?|arrives?|visits?|starts?|\w+(?<![su])s (?=an? |the |on |in |at |to ))""")
_STARTS_WITH_A_TIME = pattern(r"""
    and (?:then )?(?:(?:next|this|last|on|in|every|by|at) (?:[\w'-]+ ){1,4}?|tomorrow |yesterday |before |someday )(?:, )?(?:i|we|my \w+ is)\b""")
_STARTS_DENIAL = pattern(r"(?:(?:,|and) (?:not|no|never)|instead of|rather than|except) (?!,)")
_SHARES_SUBJECT = pattern(rf"(?:(?:and|,|but) )+{ADVERB}(?P<verb>{_VERB}|manage|run|hope|plan) ")
_SUBJECT = pattern(r"(?:i|we|he|she|they|it|my (?:younger |older |little |big )?\w+)\b")
_GOVERNS_A_VERB = cue(r"to|not|never|will|would|could|can|should|might")
_ENDS_OPEN = cue(
    rf"(^|{_LINK}|since|^my \w+ and|(^|, |time |please |what |how |where |why )(do|did|can|am|should|could|will|shall))$"
)
_OPENERS = pattern(r"""
    (?:(?:[,;:()"]|and|but|so|because|cause|although|though|however|well|oh|yes|yeah|yep|ok|okay
    |then|also|actually|anyway|sure|of course|by the way|wow|hi|hello|hey|sorry|right(?= ,)
    |no(?= ,| i\b| my\b)|now(?= ,| (?:i|my|we|he|she|it|his|her)\b)|nope|nah|in fact|honestly|plus)(?: |$))*""")
_LOOSE_END = pattern(r"(?: (?:[,;:()]|and|but|so|yes|yeah|or))+$")
_QUESTION = pattern(r"""
    (?:next time |please )?    (?:(?:what|where|when|why|how|who|which)(?: \w+){0,3} )?
    (?:do|does|did|are|is|am|can|could|would|will|should|have) (?:not )?(?:you|i|we|your|it)\b
    |(?:what|how|why)\b|(?:is|does|was) (?:my|he|she|a|the)\b""")
_TAG_QUESTION = pattern(r"(?:, |and )+(?:(?:what|how) about )?(?:you|yours|yourself) \?$")
_DENIED_LEAD = cue(r".*\b(not|no|never|nothing|none)")
_LOOKAHEAD = 9  # Tokens that a boundary pattern may need.


def split_sentence(sentence: str) -> list[Clause]:
    """Each clause of a tidy sentence, with its stance."""
    text = _TAG_QUESTION.sub("", sentence)
    is_question = text.endswith("?")
    text = text.rstrip(" .!?")
    for source, replacement in _PLAINER:
        text = source.sub(replacement, text)
    pieces = list(_pieces(text.split()))
    is_fiction = bool(FICTION.search(text))
    clauses: list[Clause] = []
    scope: Stance | None = None
    for index, piece in enumerate(pieces):
        if piece.casefold().startswith(("but ", "now ", "however ")):
            scope = None
        clause = without_openers(piece)
        following = pieces[index + 1] if index + 1 < len(pieces) else ""
        scope = _scope(clause, scope)
        lead = clauses[-1].text if clauses and not _HAS_VERB.search(clauses[-1].text) else ""
        stance = scope or stance_of(clause)
        if stance == "stated" and not _DENIED_LEAD.match(lead):
            stance = stance_of(f"{clause} , {lead}")
        if scope == "intended" and stance_of(clause) in ("denied", "unreal"):
            stance = stance_of(clause)
        if is_fiction or (following.casefold().startswith("if ") and stance == "intended"):
            stance = "unreal"
        elif _QUESTION.match(clause) or (is_question and not following):
            stance, scope = "asked", "asked"
        elif LONG_AGO.match(following) and following.casefold().startswith("when"):
            stance = "bygone" if index + 2 == len(pieces) or stance == "past" else stance
        if clause:
            clauses.append(Clause(clause, stance, lead))
    return clauses


def without_openers(text: str) -> str:
    return _LOOSE_END.sub("", _OPENERS.sub("", text, count=1))


def _scope(clause: str, scope: Stance | None) -> Stance | None:
    """The stance that this clause takes on and hands to the rest of the sentence."""
    if SUPPOSED.search(clause) or scope == "unreal":
        return "unreal"
    if LONG_AGO.search(clause):
        return "bygone"
    if ONE_DAY.search(clause) or clause.casefold().endswith((" hope", " hope that")):
        return "intended"
    return None if scope == "bygone" and cue("now|still").search(clause) else scope


def _pieces(tokens: list[str]) -> Iterator[str]:
    piece: list[str] = []
    for index, token in enumerate(tokens):
        ahead = " ".join(tokens[index : index + _LOOKAHEAD]) + " "
        so_far = without_openers(" ".join(piece))
        if (
            token.casefold() == "and"
            and so_far.casefold() in ("i", "we")
            and len(piece) == 1
            and tokens[index - 1] == ","
        ):
            continue
        if subject := _shared_subject(so_far, ahead):
            yield " ".join(piece)
            piece = ["but", subject] if token.casefold() == "but" else [subject]
            continue
        if so_far and _is_boundary(so_far, piece[-1], ahead):
            carried = (
                piece[-1:] if piece[-1].casefold() == "now" and token.casefold() == "i" else []
            )
            yield " ".join(piece[: len(piece) - len(carried)])
            piece = carried
        piece.append(token)
    yield " ".join(piece)


def _is_boundary(so_far: str, previous: str, ahead: str) -> bool:
    if _ENDS_OPEN.search(f"{so_far} and" if previous.casefold() == "and" else so_far):
        return False
    if _STARTS_CLAUSE.match(ahead) or _STARTS_WITH_A_TIME.match(ahead):
        return True
    return bool(_HAS_VERB.search(so_far)) and bool(
        _STARTS_WITH_NOUN.match(ahead) or _STARTS_DENIAL.match(ahead)
    )


def _shared_subject(so_far: str, ahead: str) -> str | None:
    """The subject that "and hate rock" takes from "I love jazz"."""
    joined, subject = _SHARES_SUBJECT.match(ahead), _SUBJECT.match(so_far)
    if not joined or not subject or not _HAS_VERB.search(so_far):
        return None
    verb = joined["verb"].casefold()
    is_own_verb = verb in ("am", "is", "love", "hate", "like", "do") or ahead.startswith("but")
    if _GOVERNS_A_VERB.search(so_far) and not is_own_verb:
        return None  # "I want to move and work as a nurse."
    if verb in ("is", "are", "was") and subject[0].casefold() == "i":
        return "it"
    return None if verb == "like" and ahead.startswith(",") else subject[0]
