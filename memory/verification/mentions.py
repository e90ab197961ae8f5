"""Finds the people and animals in a clause, and whether each is the learner's own."""

from dataclasses import dataclass
from typing import Literal

from memory.verification.lexicon import (
    ANIMALS,
    EDIBLE_ANIMALS,
    JOBS,
    MEN,
    OTHER_PEOPLE,
    RELATIVES,
    WOMEN,
    singular,
)
from memory.verification.stance import ADVERB, LEARNER
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import DETERMINERS, FUNCTION_WORDS, stem

# "my": taken for granted ("my dog"). "have": announced ("I have a dog").
Tie = Literal["my", "have"]

_HAS = pattern(rf"""
    (?:{LEARNER}|^|my family {ADVERB})
      (?:(?:have|has)(?: got| adopted| bought| had)?|got|own|keep|adopted|rescued|bought|raise
      |am (?:having|keeping|raising)|(?:am )?(?:live|living|stay|staying) (?:\S+ ){{0,5}}?with
      |(?:am|are) (?:the |a )?(?:\w+ )?(?:owner|mother|mom|mum|father|dad|parents?) (?:of|to)
      |share (?:\S+ ){{1,3}}with)\b
    |.*\b(?:gave|bought|got) me\b|(?:there|we) (?:is|are) .{{0,30}}in my (?:family|house|home)
    |my (?:family|pets?|children|kids)(?: members?)? (?:is|are|:|consists? of|includes?)""")
_BREAKS_A_LIST = cue(r"""
    to|towards?|around|at(?! home)|for|(?<!lot )(?<!lots )(?<!couple )(?<!pair )(?<!bunch )of|about
    |like|from|on|in(?! (my |the )?(home|house|family|flat|apartment))|than|who|that|friends?
    |neighbou?rs?|seen|met|heard|eaten|ridden|been|\w+(?<!nam)(?<!call)(?<!marri)(?<![er])ed""")
_NOT_A_REAL_ONE = cue(r"""
    future|dream|ideal|imaginary|ex|former|late|dead|favourite|toy|stuffed|plastic|robot|virtual|hot
    |host|fried|grilled|roast|frozen|computer|wireless""")
# "dog food" is not a dog.
_COMPOUND_HEADS = word_set("""
    food allergy allergies video videos cafe café shop store park show toy toys lover lovers
    person walker sitter riding race racing hair doctor name business restaurant tattoo picture
    pictures photo photos poster costume mask shirt t-shirt sticker doll sandwich soup curry salad
    burger pad company city school friend friends club bite phobia problem peeve project tree
    calendar book books game mug market band language tongue day""")
_MEAL = cue(r"dinner|lunch|breakfast|eat|ate|cook\w*|rice|chips|bought|market|supper|meal")
_STOPS_A_PHRASE = FUNCTION_WORDS | word_set(
    ", : ; got own keep adopted rescued bought raise named called love like walk feed "
    "keeping raising likes loves"
)
_AT_HOME = pattern(r"(?:at home|in (?:my|our) (?:house|home|room|family|flat|apartment))\b")
_AT_WORK = pattern(r"(?:in|at) (?:my |our |the )?(?:class\w*|group|team|work|office|club|clinic)$")
_NOT_MINE = pattern(r"""
    \b
      (?:not|(?:is|are|am) (?:just )?like|as|be|become
      |(?:brothers|sisters|students|friends|pets|dogs|cats|plants) are) (?:really )?
      (?:my|our)$""")
_FIGURATIVE = cue(r"""
    frog in my throat|brothers? in arms
    |mouse .*(keyboard|working|broken|click|battery|computer|laptop)
    |(keyboard|computer|laptop) .*mouse""")
_ACTION = pattern(r"(?!amazing|loving|charming|darling|annoying|growing|living)\w{3,}ing")
_OWN = pattern(r"(?:i|we|my|our|am|work\w*|study\w*|as an?|it)\b|.*\b(?:me|my|being)\b")
_ANOTHERS = pattern(r"(?:he|she|they|you|who|his|her|their)\b")
_ONE_OF_MINE = pattern(r"(?:of|to) (?:my|our|his|her|their|a|the)\b")


@dataclass(frozen=True)
class Mention:
    noun: str  # Singular, in lower case.
    phrase: str  # With what describes it, and no determiner: "two older sisters".
    tie: Tie | None  # None: someone else's, or not a pet or relative at all.
    opens_clause: bool
    before: str  # The clause up to this mention, if it is the first.
    after: str  # The clause from here to the next of the learner's own.

    @property
    def is_plural(self) -> bool:
        return self.phrase.casefold().split()[-1].removesuffix("'s") != self.noun

    @property
    def count(self) -> int | None:
        first, *rest = pattern(r"^(?:lovely|beautiful|own|cute) ").sub("", self.phrase).split()
        is_age = bool(rest) and stem(rest[0]) in (stem("year"), stem("month"), stem("week"))
        is_cardinal = not first.endswith(("st", "nd", "rd", "th")) and len(first) < 10
        if stem(first).isdecimal() and is_cardinal and not is_age:
            return int(stem(first))
        return None if self.is_plural else 1


def mentions(clause: str) -> list[Mention]:
    tokens = clause.split()
    spans = [span for index in range(len(tokens)) if (span := _span(tokens, index))]
    ties: list[Tie | None] = []
    for position, (start, end) in enumerate(spans):
        follows_own = bool(ties and ties[-1]) and set(tokens[spans[position - 1][1] : start]) <= {
            ",",
            "and",
        }
        is_listed = follows_own and start > spans[position - 1][1]
        ties.append(_tie(tokens, start, end, ties[-1] if is_listed else None))
    found = []
    for position, (start, end) in enumerate(spans):
        following = spans[position + 1][0] if position + 1 < len(spans) else len(tokens)
        is_job = position + 1 < len(spans) and singular(tokens[spans[position + 1][1] - 1]) in JOBS
        found.append(
            Mention(
                noun=singular(tokens[end - 1]),
                phrase=" ".join(tokens[start:end]),
                tie=ties[position],
                opens_clause=start <= 1,
                before=" ".join(tokens[:start]) if position == 0 else "",
                after=" ".join(tokens[end : None if is_job else following]),
            )
        )
    return found


def is_own(text: str) -> bool:
    """Whether the clause is about the learner, not about someone else."""
    first = next(iter(mentions(text)), None)
    if first and first.opens_clause and not pattern(rf"{LEARNER}|as an? |.*\band i\b").match(text):
        return False
    return bool(_OWN.match(text)) and not _ANOTHERS.match(text)


def _is_noun(token: str) -> bool:
    noun = singular(token)
    return noun in ANIMALS or noun in RELATIVES or noun in OTHER_PEOPLE


def _span(tokens: list[str], index: int) -> tuple[int, int] | None:
    """Where the noun phrase that ends at this token starts and stops."""
    token, following = tokens[index], tokens[index + 1] if index + 1 < len(tokens) else ""
    is_possessive = "'" in token
    if not _is_noun(token) or (
        index and tokens[index - 1].casefold() in ("named", "called", "name")
    ):
        return None
    is_listed = singular(token) in ("wife", "husband") and singular(following) in ("kid", "child")
    if not is_possessive and not is_listed and _is_noun(following) and not following.istitle():
        return None  # "baby girl", "pet rabbit"
    start = index
    while start and index - start < 5:
        previous = tokens[start - 1]
        if (
            previous.casefold() in _STOPS_A_PHRASE
            or previous.endswith(("'s", "s'"))
            or previous in ("wife", "husband")
        ):
            break
        start -= 1
    return start, index + 1


def _tie(tokens: list[str], start: int, end: int, listed_with: Tie | None) -> Tie | None:
    noun = singular(tokens[end - 1])
    before, phrase = " ".join(tokens[:start]), " ".join(tokens[start:end])
    after = " ".join(tokens[end:])
    determiner = tokens[start - 1].casefold() if start else ""
    following = tokens[end].casefold() if end < len(tokens) and "'" not in phrase else ""
    is_compound = following in _COMPOUND_HEADS and not pattern(r"name\b").match(after)
    if _FIGURATIVE.search(" ".join(tokens)):
        return None
    describing = [word.casefold() for word in tokens[start : end - 1]]
    is_anothers = any(
        singular(word) in OTHER_PEOPLE | WOMEN | MEN and word.endswith("s") for word in describing
    )
    if is_anothers or (determiner not in ("my", "our") and any(map(_ACTION.fullmatch, describing))):
        return None  # "My friends dogs", "a job teaching kids".
    if noun in OTHER_PEOPLE or is_compound or _NOT_A_REAL_ONE.search(phrase):
        return None
    is_taken_somewhere = determiner in ("my", "our") and following == "to"
    if _ONE_OF_MINE.match(after) and not is_taken_somewhere and not after.endswith(" own"):
        return None
    if determiner in ("my", "our"):
        return None if _NOT_MINE.search(before) else "my"
    is_in_a_title = end - start > 1 and tokens[end - 1].istitle() and tokens[end - 2].istitle()
    if _AT_WORK.match(after) or is_in_a_title or ("'" in phrase and phrase.istitle()):
        return None
    if determiner.endswith(("'s", "s'")) or determiner in DETERMINERS - {"a", "an", "some", "this"}:
        return None
    if noun in EDIBLE_ANIMALS and _MEAL.search(" ".join(tokens)):
        return None
    if pattern(r"there (?:is|are)(?: an?)?$").match(before) and _AT_HOME.match(after):
        return "have" if noun not in ("mouse", "rat", "spider", "snake", "bird") else None
    if pattern(r"(?:an?)?$").match(before) and pattern(r"(?:named|called) \S+$").match(after):
        return "have"  # "A dog named Chobi.", with nothing else said.
    has = _HAS.match(before)
    if has and not _BREAKS_A_LIST.search(before[has.end() :]) and "'s" not in before:
        return "have"
    return listed_with
