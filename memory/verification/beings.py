"""Follows each of the learner's pets and relatives through a call, so that details stay theirs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from memory.verification.clauses import Clause
from memory.verification.lexicon import ANIMALS, CAT_BREEDS, DOG_BREEDS, MEN, WOMEN
from memory.verification.mentions import Mention, mentions
from memory.verification.stance import ADVERB, ONE_DAY, Stance
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import FUNCTION_WORDS, stem, stems

_NAME = r"(?P<name>[^\s,:;\"()]+(?: (?:, |and |, and )(?:(?-i:[A-Z])\S*|\S+(?=$| ,)))*)"
_NAMING = pattern(rf"""
    (?:\b
        (?:(?:call|named?|renamed?|called) (?:him|her|it|them)(?: to| as)?|named|called|goes by
        |names?(?: (?:now )?(?:is|are)| :)?(?: changed)?(?: from \S+)?(?: to)?
        |renamed?(?: \S+)?? to)
        (?: now| actually| really| ,| ")*) {_NAME}""")
_BARE_NAME = pattern(
    rf"(?:[,:(] |(?:(?:he|she|it|one|the other(?: one)?) )?(?:is"
    rf"|are) (?:now )?)?(?-i:(?=[^\Wa-z\d])){_NAME}"
)
_LOWER_CASE_NAME = pattern(
    r"(?:, )?(?P<name>[^\W\d]+)(?<!ing)(?<!ly)(?<!ed)(?= (?:is|loves|likes|has)\b|$)"
)
_LONE_NAME = pattern(r"(?!look|good|nice|right|see|wait|here|oops)(?-i:[A-Z])\w+")
_NAME_FIRST = pattern(
    r"(?:(?:this|that|it) is (?=\S+ ,))?(?P<name>\S+)(?: is| ,) (?:the name of )?(?:my|our)$"
)
_NOT_A_NAME = FUNCTION_WORDS | word_set("""
    not no yes yesterday today tomorrow here there home again last next every yet together alone
    outside inside anyway please name names something nothing means well ok okay myself sometimes
    easy difficult long short cute funny strange same different secret old young small big
    japanese chinese korean english american french german spanish italian indian brazilian
    russian british persian turkish polish monday tuesday wednesday thursday friday saturday
    sunday""")
_PRONOUN = pattern(rf"""
    (?P<who>he|she|it|they|his|her|its|their|who|which|(?:the )?names?|both|one|the other|mine)\b
    |(?:i|we) {ADVERB}(?:\w+ ){{1,2}}(?P<whom>him|her|it|them|his)\b
    |.*\b(?:call(?:ed|s)?|named) (?P<called>him|her|it|them)\b""")
_GONE = cue(r"""
    died|dead|dies|passed( away| on)?(?=$| last| in| \w+ \w+ ago)|passing away|ran away
    |put (\w+ )?(down|to sleep)|(gave|given) (\S+ ){0,2}(away|to)|rehomed
    |(i|we) (have )?(lost|sold)(?= (my|our) (?!\S+'s)| (him|her|it)$|$)|broke up|split up|divorced
    |left me|left$|is gone|no longer with""")
_LIVES_WITH = pattern(
    rf"(?:i|we) {ADVERB}(?:am )?(?:live|living|stay|staying) (?:\S+ ){{0,5}}?with\b"
)
_ONCE_I_HAVE = cue(r"when i (get|have|marry)|my own|(will|to) (call|name) my")
_LATELY = cue(r"today|yesterday|this (morning|week)|last (night|week|weekend)")
_ONE_MORE = cue(r"another|also|second|other|too|more|new|as well|third")
_TELLS_APART = frozenset(map(stem, ("older", "younger", "other", "big", "little", "second", "new")))
_FOCUS_LASTS = 4  # Clauses that may pass before "he" no longer means the last one mentioned.
_MOST_BEINGS = 40


@dataclass(eq=False)
class Being:
    noun: str
    phrase: str
    count: int | None
    known_as: str | None = None  # Its entry in the profile.
    names: list[str] = field(default_factory=list)
    details: list[tuple[str, Stance]] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    is_gone: bool = False
    is_another: bool = False

    @property
    def kind(self) -> Literal["pet", "family"]:
        return "pet" if self.noun in ANIMALS else "family"


def is_a(noun: str, wider: str) -> bool:
    """Whether a noun is, or is a kind of, another: a beagle is a dog, a son is a child."""
    kinds = {
        "pet": ANIMALS,
        "dog": DOG_BREEDS,
        "cat": CAT_BREEDS,
        "fish": {"goldfish"},
        "bird": {"parrot", "budgie", "parakeet", "canary", "cockatiel"},
        "child": {"son", "daughter", "boy", "girl", "baby", "toddler", "twin"},
        "son": {"boy"},
        "daughter": {"girl"},
        "sibling": {"brother", "sister"},
        "parent": {"mother", "father"},
        "spouse": {"wife", "husband"},
        "partner": {"wife", "husband", "girlfriend", "boyfriend"},
    }
    narrower = next((nouns for key, nouns in kinds.items() if stem(key) == stem(wider)), ())
    return stem(noun) in {stem(wider), *map(stem, narrower)}


def names_in(mention: Mention) -> list[str]:
    first = _NAME_FIRST.match(mention.before)
    beside = pattern(r"^(?:at home|in (?:my|our) \w+) (?=,)").sub("", mention.after)
    named = _NAMING.search(mention.after) or _BARE_NAME.match(beside) or first
    if not named and mention.noun in ANIMALS and "'" not in mention.phrase:
        named = _LOWER_CASE_NAME.match(mention.after) if mention.after.count(" ") else None
    return _names(named, mention.count) if named else []


def _names(named: re.Match[str], count: int | None) -> list[str]:
    names = [name for name in named["name"].split() if name not in (",", "and")]
    if not names:
        return []
    describes = names[0].islower() and pattern(r" (?:to|than|name|one)\b").match(
        named.string, named.end()
    )
    if describes or names[0].casefold() in _NOT_A_NAME:
        return []
    return [name for name in names if name.casefold() not in _NOT_A_NAME][:count]


def find_beings(clauses: Sequence[Clause], remembered: Iterable[str] = ()) -> list[Being]:
    """The remembered pets and relatives, then those that the call brings up."""
    tracker = _Tracker()
    for value in remembered:
        for mention in mentions(value)[:1]:
            names = names_in(mention)
            tracker.beings.append(Being(mention.noun, mention.phrase, mention.count, value, names))
    for clause in clauses:
        tracker.hear(clause)
    return tracker.beings


class _Tracker:
    def __init__(self) -> None:
        self.beings: list[Being] = []
        self._focus: Being | None = None
        self._idle = 0
        self._turn = -1

    def hear(self, clause: Clause) -> None:
        if clause.turn != self._turn:
            self._turn = clause.turn
            self._follow_the_tutor(clause)
        found = mentions(clause.text)
        if clause.stance in ("unreal", "bygone") or len(self.beings) > _MOST_BEINGS:
            self._focus = None if found or clause.stance == "unreal" else self._focus
            return
        self._idle += 1
        referred = self._referred_to(clause)
        if referred:
            _narrow(referred, clause, found)
            own = next((mention for mention in found if mention.tie), None)
            text = clause.text.partition(own.phrase)[0] if own else clause.text
            self._learn(referred, clause, text, self._later_names(referred, clause))
        for mention in found:
            if mention.tie:
                self._hear_mention(clause, mention, is_only=len(found) == 1)
            elif not referred and not (found[0].tie and found[0].opens_clause):
                self._focus = None

    def _follow_the_tutor(self, clause: Clause) -> None:
        if named := self._named_in(clause.prompt):
            self._focus, self._idle = named, 0
        elif any(
            not self._focus or each.noun != self._focus.noun for each in mentions(clause.prompt)
        ):
            self._focus = None

    def _named_in(self, text: str) -> Being | None:
        heard = {word.casefold().removesuffix("'s") for word in text.split()}
        return next((b for b in self.beings if heard & set(map(str.casefold, b.names))), None)

    def _referred_to(self, clause: Clause) -> Being | None:
        named = self._named_in(clause.text)
        if named and not mentions(clause.text):
            return named
        pronoun = _PRONOUN.match(clause.text)
        if not pronoun or clause.stance == "asked":
            return None
        being = self._focus if self._idle <= _FOCUS_LASTS else None
        pets = [each for each in self.beings if each.known_as and each.kind == "pet"]
        if not being and len(pets) == 1 and _is_renaming(clause) and self._idle == clause.place + 1:
            being = pets[0]
        if pattern(r"(?:his|her|their) ").match(clause.text) and any(
            each.opens_clause for each in mentions(clause.text)
        ):
            return None  # "Her husband is a pilot."
        who = (pronoun["who"] or pronoun["whom"] or pronoun["called"]).casefold()
        if not being or (who in ("he", "his", "him") and being.noun in WOMEN):
            return None
        if who in ("she", "her") and being.noun in MEN:
            return None
        is_mismatch = (
            who in ("it", "its") and being.kind == "family" and being.noun not in ("child", "baby")
        ) or (who in ("they", "their", "them") and being.count == 1)
        return None if is_mismatch else being

    def _later_names(self, being: Being, clause: Clause) -> list[str]:
        was_denied = bool(being.details) and being.details[-1][1] == "denied"
        may_be_bare = not being.names or was_denied or bool(cue("now").search(clause.sentence))
        is_one_of_them = being.count != 1 and pattern(r"(?:one|the other(?: one)?) is ").match(
            clause.text
        )
        named = _NAMING.search(clause.text) or (
            _BARE_NAME.match(clause.text)
            if (may_be_bare and pattern(r"(he|she|it) is ").match(clause.text)) or is_one_of_them
            else None
        )
        is_anothers = (
            bool(named)
            and not cue("him|her|it").search(named[0] if named else "")
            and bool(mentions(clause.text[: named.start()] if named else ""))
        )
        if not named or (is_anothers and not pattern(r"(he|she|it) is ").match(clause.text)):
            return []
        return _names(named, being.count)

    def _hear_mention(self, clause: Clause, mention: Mention, *, is_only: bool) -> None:
        if not _exists(mention, clause):
            return
        names = names_in(mention)
        is_introduced = pattern(r"(?:he|she|it|that) is my$").match(mention.before)
        if not names and is_introduced and _LONE_NAME.fullmatch(clause.lead):
            names = [clause.lead]  # "Bruno, he is my dog."
        being = self._same_as(mention, names, clause)
        if not being:
            being = Being(mention.noun, mention.phrase.removesuffix("'s"), mention.count)
            being.is_another = bool(_ONE_MORE.search(clause.text))
            self.beings.append(being)
        elif not is_a(being.noun, mention.noun) or mention.tie == "have":
            being.noun, being.phrase = mention.noun, mention.phrase.removesuffix("'s")
            being.count = mention.count
        is_about_it = mention.opens_clause or mention.tie == "have" or is_only
        together = _LIVES_WITH.match(clause.text)
        before = together[0] if together else mention.before if is_about_it else ""
        being.details.append((mention.phrase, "stated"))
        self._learn(being, clause, f"{before} {mention.phrase} {mention.after}".strip(), names)

    def _same_as(self, mention: Mention, names: list[str], clause: Clause) -> Being | None:
        if named := self._named_in(" ".join(names)):
            return (
                named if is_a(named.noun, mention.noun) or is_a(mention.noun, named.noun) else None
            )
        for being in reversed(self.beings):
            narrows = being.noun == "pet" and being is self._focus and mention.noun in ANIMALS
            if narrows and being.count == 1:
                return being
            differs = (stems(mention.phrase) - stems(being.phrase)) & _TELLS_APART
            if not is_a(being.noun, mention.noun) or differs or _ONE_MORE.search(mention.before):
                continue
            if mention.tie == "have" and (not being.clauses or (names and being.names)):
                continue
            if mention.is_plural != (being.count != 1) and mention.tie == "my":
                continue
            is_told_its_name = not being.clauses and bool(_NAMING.search(clause.text))
            if not (names and being.names) or is_told_its_name or _is_renaming(clause):
                return being
        return None

    def _learn(self, being: Being, clause: Clause, detail: str, names: list[str]) -> None:
        being.clauses.append(clause)
        being.details.append((detail, clause.stance))
        if names and clause.stance in ("stated", "intended", "asked"):
            is_the_other = being.count != 1 and cue(r"other|another|second|younger").search(
                clause.text
            )
            being.names = [*being.names, *names][: being.count] if is_the_other else names
        if (
            _GONE.search(detail)
            and _GONE.search(clause.text)
            and clause.stance in ("stated", "past")
        ):
            being.is_gone = True
        self._focus, self._idle = being, 0


def _exists(mention: Mention, clause: Clause) -> bool:
    """ "My dog" takes a dog for granted, even in a denial, unless it is of another time."""
    if mention.tie == "have":
        return clause.stance == "stated"
    if clause.stance == "asked":
        return bool(names_in(mention)) or "you" in clause.text.casefold()
    if clause.stance == "intended":
        return not ONE_DAY.search(clause.sentence) and not _ONCE_I_HAVE.search(clause.sentence)
    was = (
        clause.stance == "past" and mention.noun in ANIMALS and cue("was|were").match(mention.after)
    )
    return not was or bool(_LATELY.search(clause.sentence) or _GONE.search(clause.text))


def _narrow(being: Being, clause: Clause, found: list[Mention]) -> None:
    """ "I have a pet. It is a cat." """
    for mention in found[:1]:
        is_said = pattern(r"(?:it|he|she|they) (?:is|are)(?: an?)?$").match(mention.before)
        is_vague = being.noun in ("pet", "child") and is_a(mention.noun, being.noun)
        if is_said and is_vague and clause.stance == "stated":
            being.noun, being.phrase = mention.noun, mention.phrase


def _is_renaming(clause: Clause) -> bool:
    return bool(cue(r"now|renamed?|changed?|new name|actually|instead|not").search(clause.sentence))
