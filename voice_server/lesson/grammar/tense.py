"""Present-tense verbs where the learner is talking about the past."""

import re
from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.past_time import dated_after, dated_before
from voice_server.lesson.grammar.sentence import Clause, Finding, Fix, Sentence
from voice_server.lesson.vocabulary import sentences
from voice_server.lesson.word_lists import wordset

_PRESENT = wordset("""
    now nowadays today tomorrow every everyday still since next currently tonight if whenever will
    weekends weekdays these
""").union(lexicon.FREQUENCY, (day + "s" for day in lexicon.DAYS))
_COMMENTS = wordset("think know mean guess remember hope believe suppose wish recommend beg thank")
_LASTING = wordset("work study teach travel speak live")  # As likely a fact as an event.
_PAST_QUESTION = re.compile(r"\b(?:did|how was|what happened|were you|yesterday|last \w+)\b")
_PRESENT_QUESTION = re.compile(r"\b(?:do|does|are|is|will|would|have) (?:you|your|it)\b")
_ASKS_FOR_EVENTS = re.compile(r"\b(?:(?:what|where|who) (?:\w+ )?did|how was|what happened|tell)\b")
_FAR = 25  # Tokens. A time word further off than this says little about a verb.
# How far the talk leans to the past: a past verb adds two, and a present one may take one away.
_LEANING, _IN_A_STORY, _DEEP_IN_A_STORY = 1, 2, 4
_ALSO_REGULAR = wordset("""
    lie hang light speed shine fit show kneel cost broadcast forecast ring bear wake awake quit
    bet spit sing see weep
""")
_REGULARISED = {
    inflection.with_ed(base): base for base in inflection.IRREGULAR_VERBS.keys() - _ALSO_REGULAR
}


class Timeline:
    """Follows, through one turn, whether the talk is about the past."""

    def __init__(self, asked: str) -> None:
        question = next((s for s in reversed(sentences(asked)) if s.endswith("?")), asked).lower()
        about_past = _PAST_QUESTION.search(question) and not _PRESENT_QUESTION.search(question)
        self._owes_events = bool(about_past and _ASKS_FOR_EVENTS.search(question))
        self._lean = _IN_A_STORY if about_past else 0
        self._dated = False  # This sentence has a clause that is surely in the past.

    def past_tense(self, sentence: Sentence) -> Iterator[Finding]:
        clauses = sentence.clauses
        self._dated = False
        for position, clause in enumerate(clauses):
            previous = clauses[position - 1] if position else None
            following = clauses[position + 1] if position + 1 < len(clauses) else None
            start = max(previous.verb + 1 if previous else 0, clause.start - _FAR)
            stop = min(following.start if following else len(sentence.tokens), clause.verb + _FAR)
            if sentence.any_word(start - 1, clause.start, ('"', "“", "said")):
                return  # Reported speech keeps its own tense.
            yield from self._check(sentence, clause, previous, range(start, stop))
            self._owes_events = False

    def _check(
        self, sentence: Sentence, clause: Clause, previous: Clause | None, reach: range
    ) -> Iterator[Finding]:
        word = sentence.word(clause.verb)
        if lexicon.is_past(word) or word == "could":
            self._lean = min(self._lean + 2, _DEEP_IN_A_STORY + 1)
            yield Tag.PAST_TENSE
            yield from _joined_verb(sentence, clause.verb, reach.stop)
            return
        base = "can" if word == "can" else lexicon.verb_base(word)
        if base is None or word == inflection.past(base):
            return
        main = sentence.skip_adverbs(clause.verb + 1)
        meaning = sentence.word(main) if base == "do" and main > clause.verb + 1 else base
        if meaning in _COMMENTS or (base == "see" and sentence.pos(main) == "PUNCT"):
            return
        if sentence.any_word(reach.start, reach.stop, _PRESENT):
            self._lean = 0
            return
        opener = dated_before(sentence, clause, previous, reach.start)
        if (base == "have" or word == "'s") and sentence.pos(main) == "PARTICIPLE":
            if opener is not None or dated_after(sentence, main, reach.stop):
                yield from _perfect_to_past(sentence, clause, main)
            return
        sure = self._is_past(sentence, clause, previous, meaning, opener is not None, reach.stop)
        if sure is None:
            self._lean = max(self._lean - 1, 0)
            return
        yield _to_past(sentence, clause, base, opener, sure=sure)
        if sure:
            self._dated = True
            self._lean = max(self._lean, _IN_A_STORY + 1)
            yield from _joined_verb(sentence, clause.verb, reach.stop)

    def _is_past(
        self,
        sentence: Sentence,
        clause: Clause,
        previous: Clause | None,
        verb: str,
        opens_with_date: bool,
        stop: int,
    ) -> bool | None:
        """True when a present-tense clause is surely about the past, False when it may be."""
        subject = sentence.word(clause.subject)
        personal = subject in lexicon.SUBJECTS or sentence.word(clause.start) == "my"
        action = verb not in lexicon.STATES and verb != "can"
        event = action and verb not in _LASTING
        if opens_with_date:
            introduces = verb == "be" and sentence.pos(clause.verb + 1) == "NAME"
            return (personal or subject in ("it", "there")) and not introduces
        if dated_after(sentence, clause.verb, stop):
            described = (
                verb == "be" and sentence.pos(sentence.skip_adverbs(clause.verb + 1)) == "ADJ"
            )
            return (personal and (action or verb in ("have", "can"))) or described
        if self._owes_events and event and subject in ("i", "we"):
            return True
        if verb in lexicon.LIKING or subject in ("you", "that", "this"):
            return None
        if event and self._lean >= _LEANING:
            # "He go" is wrong in any tense, and the story says which was meant.
            uninflected = bool(clause.third_person) and sentence.word(clause.verb) == verb
            joined = self._dated and sentence.any_word(clause.start - 2, clause.start, ("and",))
            return personal and (uninflected or joined)
        after_past = previous is not None and lexicon.is_past(sentence.word(previous.verb))
        narrated = after_past or subject in ("he", "she", "they")
        return False if self._lean >= (_IN_A_STORY if narrated else _DEEP_IN_A_STORY) else None


def _to_past(
    sentence: Sentence, clause: Clause, base: str, opener: int | None, *, sure: bool
) -> Fix:
    verb, subject = clause.verb, sentence.word(clause.subject)
    form = "could" if base == "can" else inflection.past(base)
    if base == "be" and (sentence.word(verb) == "are" or subject in ("we", "they", "you")):
        form = "were"
    first = opener if opener is not None and verb - opener <= 5 else clause.start
    after = 2 if sentence.word(verb + 1) == "not" else 1
    if sentence.pos(verb + 1) in ("PREP", "TO"):
        after = 0
    return Fix(Tag.PAST_TENSE, verb, verb + 1, form, verb - first, after, sure)


def _perfect_to_past(sentence: Sentence, clause: Clause, participle: int) -> Iterator[Fix]:
    """Turn "I have seen him yesterday" into "I saw him yesterday"."""
    base = lexicon.verb_base(sentence.word(participle))
    if base and participle == clause.verb + 1 and sentence.word(clause.verb) != "'s":
        base = "go" if sentence.words(participle, participle + 2) == "been to" else base
        quoted = clause.verb - clause.start
        sure = base not in ("be", "get") and sentence.word(clause.subject) in ("i", "we")
        yield Fix(
            Tag.PAST_TENSE, clause.verb, participle + 1, inflection.past(base), quoted, 1, sure
        )


def _joined_verb(sentence: Sentence, first: int, stop: int) -> Iterator[Fix]:
    """The second verb of "I went home and cook dinner"."""
    if lexicon.verb_base(sentence.word(first)) in ("be", "do") or sentence.pos(first) == "MODAL":
        return
    personal = sentence.word(sentence.skip_adverbs(first - 1, -1)) in lexicon.SUBJECTS
    for at in range(first + 1, stop):
        word = sentence.word(at)
        if sentence.pos(at) in ("VERB", "TO", "MODAL", "SUB", "WH"):
            joined = sentence.word(at - 1) == "and" or sentence.words(at - 2, at) == "and then"
            if joined and lexicon.is_plain_verb(word) and word not in lexicon.STATES - {"have"}:
                has_object = sentence.pos(at + 1) in ("DET", "POSS", "PRON", "NOUN", "NAME")
                sure = personal and (has_object or word in ("go", "come", "talk", "listen"))
                yield Fix(Tag.PAST_TENSE, at, at + 1, inflection.past(word), 1, 1, sure)
            if not (joined and sentence.pos(at) == "VERB"):
                return


def past_forms(sentence: Sentence) -> Iterator[Finding]:
    """A past form that is wrong whatever the time: "goed", "buyed", "I born"."""
    for at in sentence.indexes:
        if sentence.word(at) == "born" and sentence.word(at + 1) in ("in", "on"):
            yield from _born(sentence, at)
        base = _REGULARISED.get(sentence.word(at))
        if base and not sentence.is_name(at) and not lexicon.is_known(sentence.word(at)):
            helper = sentence.word(sentence.skip_adverbs(at - 1, -1))
            form = inflection.past(base)
            if helper in lexicon.HAVE | lexicon.BE:
                form = inflection.participle(base)
            elif helper in lexicon.DO | lexicon.MODALS | {"to"}:
                form = base
            yield Fix(Tag.PAST_TENSE, at, at + 1, form, before=1)


def _born(sentence: Sentence, at: int) -> Iterator[Fix]:
    if sentence.word(at - 1) in ("i", "he", "she") and not sentence.is_inverted(at - 1):
        yield Fix(Tag.PAST_TENSE, at, at, "was", 1, 1)
    elif sentence.words(at - 2, at) in ("i am", "he is", "she is"):
        yield Fix(Tag.PAST_TENSE, at - 1, at, "was", 1, 1)
