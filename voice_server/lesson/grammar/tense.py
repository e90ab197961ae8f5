"""Present-tense verbs where the learner is talking about the past."""

import re
from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Clause, Finding, Fix, Sentence
from voice_server.lesson.inflection import wordset
from voice_server.lesson.vocabulary import sentences

_LAST = lexicon.TIMES | lexicon.MONTHS | lexicon.SEASONS | wordset("christmas vacation holiday")
_PRESENT = lexicon.FREQUENCY | wordset("""
    now nowadays today tomorrow every everyday still since next currently tonight if whenever will
""")
_COMMENTS = wordset(
    "think know mean guess remember hope believe suppose forget see wish recommend beg thank"
)
_PAST_QUESTION = re.compile(
    r"\b(?:did (?:you|he|she|they|it|your|the)|how was|what happened|were you|yesterday"
    r"|last (?:night|week|weekend|month|year|summer|time))\b"
)
_FAR = 25  # Tokens. A time word further off than this says little about a verb.


class Timeline:
    """Follows, through one turn, whether the talk is about the past."""

    def __init__(self, asked: str) -> None:
        question = next((s for s in reversed(sentences(asked)) if s.endswith("?")), asked).lower()
        about_now = re.search(r"\b(?:do|does|are|is|will|would|have) (?:you|your|it)\b", question)
        self._answering_past = bool(_PAST_QUESTION.search(question)) and not about_now
        self._dated = False  # A time word in this sentence put an earlier clause in the past.
        self._past_run = (
            3 if self._answering_past else 0
        )  # How far the latest clauses lean to the past.

    def past_tense(self, sentence: Sentence) -> Iterator[Finding]:
        clauses = sentence.clauses
        quoting = self._dated = False
        for position, clause in enumerate(clauses):
            previous = clauses[position - 1] if position else None
            following = clauses[position + 1] if position + 1 < len(clauses) else None
            start = max(previous.verb + 1 if previous else 0, clause.start - _FAR)
            stop = min(following.start if following else len(sentence.tokens), clause.verb + _FAR)
            quoting = quoting or sentence.any_word(start - 1, clause.start, ('"', "“", "said"))
            if not quoting:
                yield from self._check(sentence, clause, previous, start, stop)
        self._answering_past = self._answering_past and not clauses

    def _check(
        self, sentence: Sentence, clause: Clause, previous: Clause | None, start: int, stop: int
    ) -> Iterator[Finding]:
        word = sentence.word(clause.verb)
        base = lexicon.verb_base(word)
        if lexicon.is_past(word) or word == "could":
            self._past_run = min(self._past_run + 2, 5)
            yield Tag.PAST_TENSE
            yield from _joined_verb(sentence, clause.verb, stop)
            return
        if base is None or word == inflection.past(base) or base in _COMMENTS - {"see", "forget"}:
            return
        if sentence.any_word(start, stop, _PRESENT):
            self._past_run = 0
            return
        after = sentence.skip_adverbs(clause.verb + 1)
        perfect = (base == "have" or word == "'s") and sentence.pos(after) == "PARTICIPLE"
        if perfect or (base == "see" and sentence.pos(clause.verb + 1) == "PUNCT"):
            return
        action = base not in lexicon.STATES and base != "do"
        personal = sentence.word(clause.subject) in lexicon.SUBJECTS
        owned = sentence.word(clause.start) == "my"
        dated = _dated_before(sentence, clause, previous, start)
        if dated:
            sure = personal or owned or sentence.word(clause.subject) in ("it", "there")
        elif dated := _dated_after(sentence, clause, stop):
            sure = (personal or owned) and (action or base == "have")
        elif self._answering_past and previous is None and (personal or base == "be"):
            sure = action and sentence.word(clause.subject) in ("i", "we")
        elif self._continues_story(sentence, clause, previous, base):
            # "He go" is wrong in any tense, and the story says which was meant.
            sure = personal and bool(clause.third_person) and word == base and action
            sure = sure or (personal and action and self._dated and previous is not None)
        else:
            self._past_run = max(self._past_run - 1, 0)
            return
        self._dated = self._dated or dated
        if sure:
            self._past_run = max(self._past_run, 3)
        yield _to_past(sentence, clause, base, sure=sure)
        if sure:
            yield from _joined_verb(sentence, clause.verb, stop)

    def _continues_story(
        self, sentence: Sentence, clause: Clause, previous: Clause | None, base: str
    ) -> bool:
        subject = sentence.word(clause.subject)
        if base in lexicon.LIKING or subject in ("you", "that", "this"):
            return False
        if base not in lexicon.STATES and base != "do":
            return self._past_run >= 1
        after_past = previous is not None and lexicon.is_past(sentence.word(previous.verb))
        return self._past_run >= (2 if after_past or subject in ("he", "she", "they") else 4)


def _past_time_at(sentence: Sentence, at: int) -> bool:
    word, before = sentence.word(at), sentence.word(at - 1)
    if word == "ago":
        return not sentence.any_word(at - 5, at, ("from", "since", "than", "until", "of"))
    dated = word == "yesterday" or (word == "last" and sentence.word(at + 1) in _LAST)
    end = at if word == "yesterday" else at + 1
    modifies = sentence.pos(at - 1) in ("DET", "POSS") or sentence.word(end + 1) == "'s"
    return dated and not modifies and before not in ("from", "since", "than", "of", "about", "as")


def _dated_before(sentence: Sentence, clause: Clause, previous: Clause | None, start: int) -> bool:
    """The clause opens with a past time: "Yesterday I...", "When I was young, I..."."""
    if previous is not None:
        when = sentence.words(previous.start - 1, previous.verb + 1) == "when i was"
        fronted = sentence.pos(previous.start - 2) in ("PUNCT", "CONJ")
        joined = any(sentence.pos(at) in ("CONJ", "SUB") for at in range(start, clause.start))
        if when and fronted and not joined:
            return True
    for at in range(clause.start - 1, start - 1, -1):
        if _past_time_at(sentence, at):
            opener = at - 3 if sentence.word(at) == "ago" else at
            return previous is None or sentence.pos(opener - 1) == "CONJ"
        if sentence.pos(at) in ("CONJ", "SUB", "VERB") or sentence.word(at) == "so":
            break
    return False


def _dated_after(sentence: Sentence, clause: Clause, stop: int) -> bool:
    for at in range(clause.verb + 1, stop):
        if _past_time_at(sentence, at):
            return True
        other_verb = sentence.pos(at) in ("VERB", "PARTICIPLE", "MODAL") and not (
            sentence.word(at - 1) == "not"
        )
        if other_verb or sentence.pos(at) in ("SUB", "WH", "CONJ", "PUNCT"):
            break
    return sentence.words(stop - 1, stop + 2) == "when i was" and stop - clause.verb < 8


def _to_past(sentence: Sentence, clause: Clause, base: str, *, sure: bool) -> Fix:
    verb, subject = clause.verb, sentence.word(clause.subject)
    form = inflection.past(base)
    if base == "be" and (sentence.word(verb) == "are" or subject in ("we", "they", "you")):
        form = "were"
    after = 2 if sentence.word(verb + 1) == "not" else 1
    return Fix(Tag.PAST_TENSE, verb, verb + 1, form, verb - clause.start, after, sure)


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


def regularised_past(sentence: Sentence) -> Iterator[Finding]:
    """An irregular verb with a regular ending: "goed", "buyed"."""
    for at in sentence.indexes:
        base = _REGULARISED.get(sentence.word(at))
        if base and not sentence.is_name(at) and not lexicon.is_known(sentence.word(at)):
            helper = sentence.word(sentence.skip_adverbs(at - 1, -1))
            form = inflection.past(base)
            if helper in lexicon.HAVE | lexicon.BE:
                form = inflection.participle(base)
            elif helper in lexicon.DO | lexicon.MODALS | {"to"}:
                form = base
            yield Fix(Tag.PAST_TENSE, at, at + 1, form, before=min(at, 1))


_ALSO_REGULAR = wordset("""
    lie hang light speed shine fit show kneel cost broadcast forecast ring bear wake awake quit
    bet spit sing see weep
""")
_REGULARISED = {
    inflection.with_ed(base): base for base in inflection.IRREGULAR_VERBS.keys() - _ALSO_REGULAR
}
