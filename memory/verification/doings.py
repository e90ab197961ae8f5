"""What a clause says that the learner does. Any verb may tell of a pastime or a trade, unless it
is one that everybody's day is made of."""

from dataclasses import dataclass

from memory.verification.stance import ADVERB, LEARNER
from memory.verification.text import pattern
from memory.verification.words import FUNCTION_WORDS, stem, stems

_ROUTINE = stems("""
    live wake sleep wash wear use buy pay order stay sit sat wait come leave arrive commute pass
    visit see hear know think mean say call speak meet need feel find forget remember understand
    look pick drop feed ask tell miss agree bet guess wish check put bring carry open close
    finish""")
# Done for pleasure, whatever their object is.
_LEISURELY = stems("play watch listen read collect practise support follow ride")
# These say little until their object is heard.
_LIGHT = stems("go take get eat drink spend keep try give")
_FEELING = frozenset(map(stem, ("like", "love", "enjoy", "prefer", "hate", "want")))

_DOES = pattern(rf"""
    {LEARNER}
      (?:
        (?:am learning(?= to)|started|began|(?:took|have taken) up
        |(?:am|have {ADVERB}been|spend(?: \S+){{1,5}}?)(?= {ADVERB}\w+ing\b))(?: to)? {ADVERB})?
      (?P<verb>look(?:ing)? after|take care of|[\w-]+)(?: (?P<rest>.*))?""")


@dataclass(frozen=True)
class Doing:
    verb: str
    rest: str

    @property
    def text(self) -> str:
        return f"{self.verb} {self.rest}".strip()

    @property
    def is_routine(self) -> bool:
        return stem(self.verb) in _ROUTINE

    @property
    def is_leisurely(self) -> bool:
        return stem(self.verb) in _LEISURELY

    @property
    def is_everyday(self) -> bool:
        return stem(self.verb) in _ROUTINE | _LEISURELY | _LIGHT | _FEELING

    @property
    def is_particular(self) -> bool:
        """Whether the verb itself says something: "brew", "edit", "train"."""
        return not self.is_everyday and self.verb.casefold() not in FUNCTION_WORDS

    @property
    def is_private(self) -> bool:
        """ "I park my car at Tesco" and "I bank with Barclays" name no employer."""
        return self.is_particular and bool(pattern(r"(?:my|with|at)\b").match(self.rest))

    @property
    def is_for_others(self) -> bool:
        """ "I clean offices", but not "I clean my room" or "I cook dinner"."""
        is_general = pattern(r"""
            (?:(?!(?:my|our|his|her|to|in|on|at|with|for|about|the|an?|some)\b)[\w-]+ ){0,3}
              (?:\w{2,}[^su ]s|people|children|software|furniture|hair)\b""").match(self.rest)
        return self.is_particular and bool(is_general) and "myself" not in self.rest


def doing(text: str) -> Doing | None:
    found = _DOES.match(text)
    return Doing(found["verb"], found["rest"] or "") if found else None
