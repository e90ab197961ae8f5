"""Follows each of the learner's pets and relatives through a call, so that details stay theirs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from memory.verification.clauses import Clause
from memory.verification.lexicon import ANIMALS, ANOTHER, CAT_BREEDS, DOG_BREEDS, MEN, WOMEN
from memory.verification.mentions import Mention, mentions
from memory.verification.names import NAMING, later_names, lost_name, names_in
from memory.verification.stance import ADVERB, ONE_DAY, Stance
from memory.verification.text import cue, one_of, pattern
from memory.verification.words import stem, stems

_PRONOUN = pattern(rf"""
    (?P<who>he|she|it|they|his|her|its|their|who|which|(?:the )?names?|both|one|the other|mine)\b
    |(?:i|we) {ADVERB}(?:\w+ ){{1,2}}(?P<whom>him|her|it|them|his)\b
    |.*\b(?:call(?:ed|s)?|named) (?P<called>him|her|it|them)\b""")
_GONE = cue(r"""
    died|dead(?! tired)|dies|passed( away| on)?(?=$| last| in| \w+ \w+ ago)|passing away|ran away
    |put (\w+ )?(down|to sleep)|(gave|given) (\S+ ){0,2}away|rehomed|is gone|no longer with
    |(i|we) (have )?(lost|sold)(?= (my|our) (?!\S+'s)| (him|her|it)$|$)""")
_PARTED = cue(rf"{_GONE.pattern}|broke up|split up|divorced|left me|left$")
_THE_OTHER = cue(r"other|another|second|younger")
_LIVES_WITH = pattern(
    rf"(?:i|we) {ADVERB}(?:am )?(?:live|living|stay|staying) (?:\S+ ){{0,5}}?with\b"
)
_ONCE_I_HAVE = cue(r"""
    when i (get|have|marry)|my own|(will|would|to) (call|name) my|(will|would) be (called|named)""")
_LATELY = cue(r"today|yesterday|this (morning|week)|last (night|week|weekend)")
# A new dog is one more, though a new job is not.
_ONE_MORE = cue(rf"{ANOTHER.pattern}|other|more|new|third")
_NEW_NAME = cue(r"renamed?|changed? \w+ name|new name|(name|call\w*) .*now|now .*(name|call\w*)")
_ANOTHERS_PET = cue(rf"(\w+'s|his|her|their|an?) (\w+ )?{one_of(ANIMALS)}")
# "_" stands for the pet, so that "the dog in the film is called Rocky now" does not match.
_RENAMED = cue(r"""
    renamed? the _|changed? the _ name
    |_ (is now (called|named)|(is called|is named|name is) \S+ now|name is now)""")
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
        "child": {"son", "daughter", "boy", "girl", "baby", "newborn", "toddler", "twin"},
        "baby": {"newborn"},
        "son": {"boy"},
        "daughter": {"girl"},
        "sibling": {"brother", "sister"},
        "parent": {"mother", "father"},
        "spouse": {"wife", "husband"},
        "partner": {"wife", "husband", "girlfriend", "boyfriend"},
    }
    narrower = next((nouns for key, nouns in kinds.items() if stem(key) == stem(wider)), ())
    return stem(noun) in {stem(wider), *map(stem, narrower)}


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
        self._set_aside: Being | None = None  # The pet under discussion, whatever the tutor adds.
        self._idle = 0
        self._turn = -1
        self._has_met_anyone = False
        self._has_met_an_animal = False  # One that is not the learner's.

    def hear(self, clause: Clause) -> None:
        if clause.turn != self._turn:
            self._turn = clause.turn
            self._follow_the_tutor(clause)
        found = [self._claimed(mention, clause) for mention in mentions(clause.text)]
        self._has_met_an_animal |= any(each.noun in ANIMALS and not each.tie for each in found)
        if clause.stance in ("unreal", "bygone") or len(self.beings) > _MOST_BEINGS:
            self._focus = None if found or clause.stance == "unreal" else self._focus
            return
        self._idle += 1
        referred = self._referred_to(clause, found)
        if referred:
            _narrow(referred, clause, found)
            own = next((mention for mention in found if mention.tie), None)
            text = clause.text.partition(own.phrase)[0] if own else clause.text
            self._learn(referred, clause, text, _later_names(referred, clause))
        subject = None
        for mention in found:
            self._has_met_anyone = True
            if mention.tie:
                self._hear_mention(clause, mention, is_only=len(found) == 1)
            elif not referred and not (found[0].tie and found[0].opens_clause):
                self._focus = None
            if mention is found[0] and mention.tie and mention.opens_clause:
                subject = self._focus
        if subject and "'" in found[-1].phrase:  # "My mother lives near my aunt's house. She ..."
            self._focus = subject

    def _claimed(self, mention: Mention, clause: Clause) -> Mention:
        """ "The dog" that gets a new name is the learner's own, unless another could be meant."""
        if mention.tie or f"the {mention.phrase}".casefold() not in clause.text.casefold():
            return mention
        alike = [b for b in self.beings if b.kind == "pet" and is_a(b.noun, mention.noun)]
        is_named = self._named_in(lost_name(mention.after)) in alike
        is_the_only = len(alike) == 1 and not self._has_met_an_animal and " " not in mention.phrase
        is_renamed = mention.before and _RENAMED.search(f"{mention.before} _ {mention.after}")
        return replace(mention, tie="my") if is_named or (is_the_only and is_renamed) else mention

    def _follow_the_tutor(self, clause: Clause) -> None:
        self._has_met_an_animal |= bool(_ANOTHERS_PET.search(" ".join(clause.tutor_turn)))
        pet = self._named_in(" ".join(clause.tutor_turn)) or self._focus
        is_discussed = pet and pet.kind == "pet" and not _asks_of_another(clause.prompt, pet)
        self._set_aside = pet if is_discussed else None
        if named := self._named_in(clause.prompt):
            self._focus, self._idle = named, 0
        elif any(
            not self._focus or each.noun != self._focus.noun for each in mentions(clause.prompt)
        ):
            self._focus = None

    def _named_in(self, text: str) -> Being | None:
        heard = {word.casefold().removesuffix("'s") for word in text.split()}
        return next((b for b in self.beings if heard & set(map(str.casefold, b.names))), None)

    def _referred_to(self, clause: Clause, found: list[Mention]) -> Being | None:
        if not found and (named := self._named_in(clause.text)):
            return named
        pronoun = _PRONOUN.match(clause.text)
        if not pronoun or clause.stance == "asked":
            return None
        who = pronoun[pronoun.lastindex or 0].casefold()
        is_about_theirs = (
            pronoun["who"] and who in ("his", "her", "their") and found and found[0].opens_clause
        )
        reach = 1 if who in ("who", "which") else _FOCUS_LASTS
        being = self._focus if self._idle <= reach else None
        is_new_name = _NEW_NAME.search(clause.sentence) and self._set_aside
        being = being or (self._set_aside if is_new_name else self._only_pet(clause))
        return being if being and not is_about_theirs and _agrees(who, being) else None

    def _only_pet(self, clause: Clause) -> Being | None:
        """With nobody mentioned yet, "we call him Rocky now" can only mean the one pet."""
        pets = [each for each in self.beings if each.kind == "pet"]
        is_first = not self._has_met_anyone and len(pets) == 1
        return pets[0] if is_first and _is_renaming(clause) and NAMING.search(clause.text) else None

    def _hear_mention(self, clause: Clause, mention: Mention, *, is_only: bool) -> None:
        if not _exists(mention, clause):
            return
        names = names_in(mention, clause.lead)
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
        if named := self._named_in(" ".join([*names, lost_name(mention.after)])):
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
            is_told_its_name = not being.clauses and bool(NAMING.search(clause.text))
            if not (names and being.names) or is_told_its_name or _is_renaming(clause):
                return being
        return None

    def _learn(self, being: Being, clause: Clause, detail: str, names: list[str]) -> None:
        being.clauses.append(clause)
        being.details.append((detail, clause.stance))
        is_presupposed = names and f"{being.phrase} {names[0]}" in clause.text  # "My dog Rex".
        if names and (is_presupposed or clause.stance not in ("denied", "past")):
            is_the_other = being.count != 1 and _THE_OTHER.search(clause.text)
            being.names = [*being.names, *names][: being.count] if is_the_other else names
        if clause.stance == "denied":
            lost = lost_name(clause.text).casefold()
            being.names = [name for name in being.names if name.casefold() != lost]
        ending = _PARTED if is_a(being.noun, "partner") else _GONE
        if (
            clause.stance in ("stated", "past")
            and ending.search(detail)
            and ending.search(clause.text)
        ):
            being.is_gone = True
        self._focus, self._idle = being, 0


def _asks_of_another(question: str, pet: Being) -> bool:
    """ "How is your cat?" turns from the dog. "Does he chase cats?" does not."""
    return any(
        each.noun not in ANIMALS or cue(r"your|have|has|got").search(each.before)
        for each in mentions(question)
        if not is_a(each.noun, pet.noun)
    )


def _agrees(pronoun: str, being: Being) -> bool:
    match pronoun:
        case "he" | "him" | "his":
            return being.noun not in WOMEN
        case "she" | "her":
            return being.noun not in MEN
        case "it" | "its":
            return being.kind == "pet" or being.noun in ("child", "baby")
        case "they" | "them" | "their":
            return being.count != 1
    return True


def _later_names(being: Being, clause: Clause) -> list[str]:
    was_denied = bool(being.details) and being.details[-1][1] == "denied"
    is_unnamed = len(being.names) < (being.count or 2)
    is_expected = is_unnamed or was_denied or bool(cue("now").search(clause.sentence))
    return later_names(clause.text, being.names, is_expected=is_expected)[: being.count]


def _exists(mention: Mention, clause: Clause) -> bool:
    """ "My dog" takes a dog for granted, even in a denial, unless it is of another time."""
    if mention.tie == "have":
        return clause.stance == "stated"
    if clause.stance == "asked":
        return bool(names_in(mention)) or "you" in clause.text.casefold()
    if clause.stance in ("intended", "guessed"):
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
