"""Cuts a sentence into clauses, each with its own subject and stance. Punctuation is optional."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.verification.idioms import made_plain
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
    tutor_turn: tuple[str, ...] = ()  # Each sentence that the tutor had just said.
    is_acted: bool = False  # Part of a role play or a drill, so not even a request.
    is_withdrawn: bool = False  # Taken back as a joke, or to be forgotten.

    @property
    def is_meant(self) -> bool:
        return not self.is_acted and not self.is_withdrawn

    @property
    def whole(self) -> str:
        return f"{self.lead} , {self.text}" if self.lead else self.text


_VERB = r"""
    am|is|are|was|were|has|have|had|got|do|does|did|will|would|can|could|went|died|passed
    |(?:like|love|hate|enjoy|prefer|work|live|want|play|think|say|need|own|keep|dislike)[sd]?
    |stud(?:y|ies)|teach(?:es)?|go(?:es)?|said|told|worked|used
    |(?:call(?:ed|s)?|named) (?:him|her|it)"""
_HAS_VERB = cue(rf"^(i|we|he|she|they) \w+|{_VERB}")
_LINK = r"but|because|although|though|however|whereas|while|when|whenever|if|unless|who|which|where"
_STARTS_CLAUSE = pattern(rf"""
    (?:{_LINK}|i|he|she|we|they|so(?= (?:,|i|my|we|it|now)\b)|cause|;)(?![^ ])
    |(?:it|you|there|that|this) {ADVERB}(?:{_VERB})\b|(?:his|her|their|its) names?\b
    |, my (?:favourite \w+|hobby|job|major)(?: to do)? is\b|let (?:me|us)\b|mine is\b
    |(?:do|are|did|can|have) you\b|(?:how|what) about\b
    |you (?:just |really )?(?:made|make|should|must|sound)\b""")
_NOUN = r"(?!(?:and|i|he|she|we|they|it|who|which|that|to|but|because|at|in|for|also|now)\b)[\w'-]+"
_STARTS_WITH_NOUN = pattern(rf"""
    (?:my|his|her|their|our) (?:{_NOUN} ){{1,3}}{ADVERB}(?:{_VERB})\b
    |(?:and|,) (?:the )?{_NOUN} (?=is|are|has|was|call|named|\w+s\b){ADVERB}(?:{_VERB})\b
    |and my [\w-]+ (?:comes?|arrives?|visits?|starts?
      |\w+(?<![su])s (?=(?:an?|the|on|in|at|to) ))""")
_STARTS_WITH_A_TIME = pattern(r"""
    and (?:then )?
      (?:(?:next|this|last|on|in|every|by|at) (?:[\w'-]+ ){1,4}?
      |tomorrow |yesterday |before |someday )(?:, )?
      (?:i|we|my \w+ is)\b""")
_STARTS_DENIAL = pattern(
    r"(?:(?:,|and|so|tho) (?:not|no|never)|instead of|rather than|except) (?!,)"
)
_SHARES_SUBJECT = pattern(rf"(?:(?:and|,|but) )+{ADVERB}(?P<verb>{_VERB}|manage|run|hope|plan) ")
_SUBJECT = pattern(r"(?:i|we|he|she|they|it|my (?:younger |older |little |big )?\w+)\b")
_GOVERNS_A_VERB = cue(r"to|not|never|will|would|could|can|should|might")
# In "but like interviews", "like" is a verb only after a feeling or before an activity.
_HAS_FEELINGS = cue(r"(?:like|love|enjoy|hate|dislike)(?= \S+(?: \S+)?$)")
_LIKES_NEXT = pattern(r"^(?:and|but) (?:\w+ )?like (?:to |\w+ing |\S+ $)")
_ENDS_OPEN = cue(
    rf"(^|{_LINK}|since|^my \w+ and|(^|, |time |please |what |how |where |why )(do|did|can|am"
    rf"|should|could|will|shall))$"
)
_OPENERS = pattern(r"""
    (?:
        (?:[,;:()"]|and|but|so|because|cause|although|though|however|well|oh|yes|yeah|yep|ok|okay
        |then|also|actually|anyway|sure|of course|by the way|wow|hi|hello|hey|sorry|right(?= ,)
        |no(?= ,| i\b| my\b)|now(?= ,| (?:i|my|we|he|she|it|his|her)\b)|since(?= i\b)|first of all
        |nope|nah|in fact|honestly|plus)
        (?: |$))*""")
_LOOSE_END = pattern(r"(?: (?:[,;:()]|and|but|so|yes|yeah|or))+$")
_QUESTION = pattern(r"""
    (?:next time |please )?(?:(?:what|where|when|why|how|who|which)(?: \w+){0,3} )?
      (?:do|does|did|are|is|am|can|could|would|will|should|have) (?:not )?(?:you|i|we|your|it)\b
    |(?:what|how|why)\b|(?:is|does|was) (?:my|he|she|a|the)\b""")
TAG_QUESTION = pattern(r"""
    (?:(?:, |and )+|(?:, |and )*(?:what|how) about )
      (?:you|yours|your ?self|your favourite|do you) \?$
    |, (?:you know|right|ok|okay|you see) \?$
    |(?<=\w{4} )(?<!with |bout |hank |were |have |ould |will |like |love )you \?$""")
_REPORTER = pattern(r"""
    my (?:\w+ ){1,3}(?:says?|said|tells?|told|thinks|asked|asks)(?: (?:to )?me)?
      (?: that| so| \w+day)?$""")
_TURNS_AROUND = cue(r"but|now|however|(, )?mine is")
_LOOKAHEAD = 9  # Tokens that a boundary pattern may need.


def split_sentence(sentence: str) -> list[Clause]:
    """Each clause of a tidy sentence, with its stance."""
    text = made_plain(sentence.rstrip(" .!?"))
    pieces = list(_pieces(text.split()))
    is_fiction = bool(FICTION.search(text))
    clauses: list[Clause] = []
    scope: Stance | None = None
    for index, piece in enumerate(pieces):
        clause, rest = without_openers(piece), pieces[index + 1 :]
        previous = clauses[-1].text if clauses else ""
        lead = "" if _HAS_VERB.search(previous) else previous
        scope = _scope(clause, None if _TURNS_AROUND.match(piece) else scope)
        if _QUESTION.match(clause) or (sentence.endswith("?") and not rest):
            scope = "unreal" if scope == "unreal" else "asked"
        stance = _in_hindsight(_stance(clause, lead, previous, scope), rest)
        if clause:
            clauses.append(Clause(clause, "unreal" if is_fiction else stance, lead))
    return clauses


def _stance(clause: str, lead: str, previous: str, scope: Stance | None) -> Stance:
    own = stance_of(clause)
    if _REPORTER.match(clause) and not SUPPOSED.search(previous):
        return "guessed"  # Whatever "my son said", there is a son.
    if scope:
        return own if scope == "intended" and own in ("denied", "guessed") else scope
    if own in ("stated", "past") and previous.casefold().endswith((" hope", " hope that")):
        return "intended"
    if own != "stated":
        return own
    return own if stance_of(lead) == "denied" else stance_of(f"{clause} , {lead}")


def _in_hindsight(stance: Stance, rest: list[str]) -> Stance:
    """The stance once a following "if I pass" or "when I was small" is heard."""
    following = rest[0].casefold() if rest else ""
    if following.startswith("if ") and stance in ("intended", "guessed"):
        return "unreal"
    is_dated_back = following.startswith("when") and LONG_AGO.match(following)
    return "bygone" if is_dated_back and (len(rest) == 1 or stance == "past") else stance


def without_openers(text: str) -> str:
    return _LOOSE_END.sub("", _OPENERS.sub("", text, count=1))


def _scope(clause: str, scope: Stance | None) -> Stance | None:
    """The stance that this clause takes on and hands to the rest of the sentence."""
    if SUPPOSED.search(clause) or scope == "unreal":
        return "unreal"
    if LONG_AGO.search(clause):
        return "bygone"
    if ONE_DAY.search(clause):
        return "intended"
    return None if scope == "bygone" and cue("now|still").search(clause) else scope


def _pieces(tokens: list[str]) -> Iterator[str]:
    piece: list[str] = []
    for index, token in enumerate(tokens):
        ahead = " ".join(tokens[index : index + _LOOKAHEAD]) + " "
        so_far = without_openers(" ".join(piece))
        if subject := _shared_subject(so_far, ahead):
            yield " ".join(piece)
            piece = ["but", subject] if token.casefold() == "but" else [subject]
        elif so_far and _is_boundary(so_far, piece[-1], ahead):
            carried = ["now"] if f"{piece[-1]} {token}".casefold() == "now i" else []
            yield " ".join(piece[: len(piece) - len(carried)])
            piece = [*carried, token]
        elif len(piece) != 1 or tokens[index - 1 : index + 1] != [",", "and"]:
            piece.append(token)
    yield " ".join(piece)


def _is_boundary(so_far: str, previous: str, ahead: str) -> bool:
    if _ENDS_OPEN.search(f"{so_far} and" if previous.casefold() == "and" else so_far):
        return False
    if pattern(r"(?:what|where|when|why|how|who|which)(?: \w+){0,3}$").match(so_far) and cue(
        r"\w+ you"
    ).match(ahead):
        return False
    if _STARTS_CLAUSE.match(ahead) or _STARTS_WITH_A_TIME.match(ahead):
        return True
    if previous.casefold() in ("is", "are"):
        return False
    is_a_setting = previous == "," and cue(r"in|at|on|for|after|next|this|\w+ly").match(so_far)
    return bool(is_a_setting or _HAS_VERB.search(so_far)) and bool(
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
    is_a_filler = verb == "like" and (ahead.startswith(",") or not _LIKES_NEXT.search(ahead))
    return None if is_a_filler and not _HAS_FEELINGS.search(so_far) else subject[0]
