"""A tagged sentence, and the little syntax that the rules share."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from memory.tags import Tag
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.tokens import Token
from voice_server.lesson.word_lists import wordset

REACH = 8  # No rule looks further than this many tokens, so time is linear in length.
_PHRASE_PARTS = wordset("NOUN NAME ADJ NUM DET POSS")
_REPORTING = wordset("think thought know knew guess hope said say says believe mean heard feel")
_DAYS_FROM_NOW = wordset("yesterday today tonight tomorrow everyday")
_EVERYDAY_VERBS = wordset("work like love live play cook study watch drive help want need sleep")
_QUANTITIES = wordset("""
    many much few several another other each every next last more most enough such own little less
    any no what which whose certain various whole
""")


@dataclass(frozen=True, slots=True)
class Fix:
    """Replace tokens `start` to `stop` with `words`, quoting `before` and `after` more."""

    tag: Tag
    start: int
    stop: int
    words: str
    before: int = 0
    after: int = 0
    sure: bool = True


Finding = Fix | Tag  # A bare tag is one correct use.


@dataclass(frozen=True, slots=True)
class NounPhrase:
    start: int  # The first word after any determiner.
    head: int
    determined: bool


@dataclass(frozen=True, slots=True)
class Clause:
    start: int  # The subject's first word.
    subject: int  # The subject's last word.
    verb: int
    third_person: bool | None  # Third person singular; None where it is unclear.


class Sentence:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.indexes = range(len(tokens))
        for index in self.indexes:
            if self.word(index) in _DAYS_FROM_NOW and self.word(index + 1) not in (
                "'s",
                "is",
                "was",
            ):
                tokens[index].pos = "ADV"  # So that "exam tomorrow" is no compound.
            elif self._is_verb_taken_for_noun(index):
                tokens[index].pos = "VERB"
            elif self._is_place_taken_for_verb(index):
                tokens[index - 1].pos, tokens[index].pos = "PREP", "NOUN"

    def _is_place_taken_for_verb(self, index: int) -> bool:
        """With its article missing, "walk to station" looks like "want to park"."""
        return (
            self.word(index) in lexicon.PUBLIC_PLACES
            and self.word(index - 1) == "to"
            and lexicon.verb_base(self.word(index - 2)) in ("go", "walk", "come", "drive", "run")
            and self.pos(index + 1) not in ("DET", "POSS", "PRON")
        )

    def _is_verb_taken_for_noun(self, index: int) -> bool:
        """The tagger expects agreement, so it reads "my sister work in Rome" as two nouns."""
        return (
            self.pos(index) in ("NOUN", "PREP", "ADJ")
            and self.word(index) in _EVERYDAY_VERBS
            and self.word(index - 1) in lexicon.PEOPLE
            and self.word(index - 2) in ("my", "his", "her", "our")
            and self.pos(index - 3) in ("PUNCT", "CONJ", "SUB")
            and self.pos(index + 1) not in ("VERB", "MODAL", "PUNCT")
        )

    def word(self, index: int) -> str:
        return self.tokens[index].word if index in self.indexes else ""

    def pos(self, index: int) -> str:
        return self.tokens[index].pos if index in self.indexes else "PUNCT"

    def words(self, start: int, stop: int) -> str:
        return " ".join(token.word for token in self.tokens[max(start, 0) : max(stop, 0)])

    def any_word(self, start: int, stop: int, among: Container[str]) -> bool:
        return any(self.word(index) in among for index in range(start, stop))

    def is_name(self, index: int) -> bool:
        return index > 0 and index in self.indexes and self.tokens[index].capital

    def ends_phrase(self, index: int) -> bool:
        """Nothing after this word makes it a mere modifier, as "dog" is in "dog food"."""
        joined = self.word(index + 1) in ("'s", "'", "-", "/")
        return not joined and self.pos(index + 1) not in ("NOUN", "NAME")

    def skip_adverbs(self, index: int, step: int = 1) -> int:
        """The nearest word from here that is not an adverb."""
        for at in range(index, index + step * REACH, step):
            if self.pos(at) != "ADV" or self.word(at) in ("there", "here", "home", "back"):
                return at
        return index

    def opens_clause(self, index: int) -> bool:
        previous = self.word(index - 1)
        if self.pos(index - 1) == "CONJ":
            joins_nouns = self.pos(index - 2) in ("NOUN", "NAME", "PRON")
            return previous == "but" or not joins_nouns or self._follows_clause(index - 1)
        return (
            self.pos(index - 1) in ("PUNCT", "SUB", "INTJ")
            or previous in _REPORTING
            or previous in ("so", "then", "only", "when", "where", "why", "now", "maybe", "ago")
            or previous in _DAYS_FROM_NOW
            or (previous in lexicon.TIMES and self.word(index - 2) in ("last", "every", "this"))
            or (previous in lexicon.FREQUENCY and self.pos(index - 2) in ("PUNCT", "CONJ"))
        )

    def _follows_clause(self, conjunction: int) -> bool:
        """The noun before "and" is the object of a verb, so not half of a subject."""
        before = self.phrase_start(conjunction - 2) - 1
        return (
            self.word(conjunction + 1) in ("he", "she", "it", "we", "they")
            and self.pos(before) in ("VERB", "PREP", "GERUND")
            and self.word(before) not in _REPORTING
        )

    def phrase_start(self, head: int) -> int:
        """Where the noun phrase that ends here begins, with its determiner."""
        start = head
        while head - start < REACH and self.pos(start - 1) in _PHRASE_PARTS:
            if self.pos(start) == "DET" or (self.pos(start) == "POSS" and self.word(start) != "'s"):
                break
            start -= 1
        return start

    @cached_property
    def noun_phrases(self) -> list[NounPhrase]:
        heads = (i for i in self.indexes if self.pos(i) == "NOUN" and self.ends_phrase(i))
        return [self._noun_phrase(head) for head in heads if not self.is_name(head)]

    def _noun_phrase(self, head: int) -> NounPhrase:
        start = head
        while head - start < REACH and self._modifies(start - 1):
            start -= 1
        determined = self.pos(start - 1) in ("DET", "POSS", "NUM") or self.any_word(
            start - 1, head, _QUANTITIES | {"this", "that", "her", "his", "one"}
        )
        return NounPhrase(start, head, determined)

    def _modifies(self, index: int) -> bool:
        match self.pos(index):
            case "ADJ":
                return self.word(index + 1) not in lexicon.DEGREE
            case "NOUN" | "NAME":
                return self.pos(index + 1) in ("NOUN", "NAME") or self.pos(index - 1) == "DET"
            case "ADV":
                return self.word(index) in lexicon.DEGREE and self.pos(index + 1) in ("ADJ", "ADV")
            case "GERUND" | "PARTICIPLE":
                return self.pos(index - 1) in ("DET", "POSS", "ADJ")
            case "CONJ" | "PUNCT":
                return self.pos(index - 1) == "ADJ" == self.pos(index + 1)
        return False

    @cached_property
    def clauses(self) -> list[Clause]:
        """Each finite verb that follows a subject which we can find."""
        return [clause for index in self.indexes if (clause := self._clause(index))]

    def _clause(self, verb: int) -> Clause | None:
        word = self.word(verb)
        subject = self.skip_adverbs(verb - 1, -1)
        who = self.word(subject)
        after_pronoun = who in lexicon.SUBJECTS and self.pos(verb) in ("NOUN", "PREP", "PARTICIPLE")
        is_verb = self.pos(verb) == "VERB" or after_pronoun
        if self.pos(verb) != "MODAL" and not (is_verb and lexicon.verb_base(word)):
            return None
        if who in lexicon.SUBJECTS:
            if self.is_inverted(subject):
                return None
            joined = self.word(subject - 1) in ("and", "or") and not self.opens_clause(subject)
            return Clause(subject, subject, verb, None if joined else who in ("he", "she"))
        start = subject if self.pos(subject) in ("PRON", "THERE") else self.phrase_start(subject)
        if not self.opens_clause(start):
            return None
        if who in lexicon.THIRD_PERSON or who == "you":
            return Clause(start, subject, verb, who != "you")
        if start == subject and self.tokens[subject].capital and self.pos(subject) == "NAME":
            return Clause(start, subject, verb, None if who.endswith("s") else True)
        if who in ("there", "this", "that") or self.pos(subject) == "NAME":
            return Clause(start, subject, verb, None)
        if self.pos(subject) != "NOUN":
            return None
        counted = self.any_word(start, subject, lexicon.MORE_THAN_ONE)
        one = self.any_word(start, subject, ("a", "one", "this", "every", "each"))
        known = not counted if lexicon.is_singular(who) else lexicon.is_plural(who) and not one
        return Clause(start, subject, verb, lexicon.is_singular(who) if known else None)

    def is_inverted(self, subject: int) -> bool:
        """The subject follows its auxiliary, as in "does he" and "didn't they"."""
        helper = subject - 2 if self.word(subject - 1) == "not" else subject - 1
        return self.word(helper) in lexicon.AUXILIARIES and self.word(helper - 1) not in (
            lexicon.SUBJECTS
        )
