"""The form that a verb must take after another word: "can speak", "want to go"."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Clause, Finding, Fix, Sentence
from voice_server.lesson.vocabulary import ADJECTIVE, NOUN, VERB
from voice_server.lesson.word_lists import wordset

_TAKES_TO = wordset("want need decide hope plan promise refuse agree")
_TAKES_ING = wordset("enjoy finish avoid keep mind")
_NEVER_PASSIVE = wordset("agree disagree belong like want need know live think have prefer")
_ACTIVITIES = wordset("go work study play watch eat wait learn talk sit stay look listen try")


def verb_forms(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word = sentence.word(at)
        if (word in lexicon.MODALS and sentence.pos(at) == "MODAL") or (
            word in lexicon.DO
            and (
                sentence.word(at + 1) == "not"
                or sentence.word(at + 1) in lexicon.SUBJECTS | {"you"}
            )
        ):
            yield from _after_helper(sentence, at)
        elif word == "to":
            yield from _after_to(sentence, at)
        elif sentence.pos(at) in ("PREP", "SUB"):
            yield from _after_preposition(sentence, at)
        elif sentence.pos(at) in ("VERB", "PARTICIPLE"):
            yield from _after_verb(sentence, at)
    for clause in sentence.clauses:
        yield from _after_be_or_have(sentence, clause)


def _after_helper(sentence: Sentence, at: int) -> Iterator[Finding]:
    """A modal or "do" takes the bare verb."""
    verb = sentence.skip_adverbs(at + 1)
    if sentence.word(verb) in lexicon.SUBJECTS | {"you"}:
        if sentence.pos(at - 1) not in ("PUNCT", "WH", "CONJ", "INTJ"):
            return
        verb = sentence.skip_adverbs(verb + 1)
    word = sentence.word(verb)
    base = lexicon.verb_base(word)
    token = sentence.tokens[at]
    if token.word == "would" and token.end - token.start == len("'d") and word != base:
        return  # It stands for "had".
    if word == "to" and sentence.pos(at) == "MODAL" and sentence.pos(verb + 1) == "VERB":
        if not sentence.any_word(
            at - 4, at, ("what", "all", "everything", "best", "as", "whatever")
        ):
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, "", verb - at, 1)
    elif word == base or (lexicon.listed_as(word, VERB) and word not in ("saw", "found", "fell")):
        yield Tag.VERB_FORMS
    elif (
        base not in (None, "be", "bear")
        and base
        and (sentence.pos(verb) in ("VERB", "PARTICIPLE") or verb == at + 1)
    ):
        if sentence.word(at) in ("do", "does") and lexicon.is_past(word) and verb == at + 2:
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, base, verb - at, sure=False)
        else:
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, base, verb - at)


def _after_to(sentence: Sentence, at: int) -> Iterator[Finding]:
    word, before = sentence.word(at + 1), lexicon.verb_base(sentence.word(at - 1))
    base = lexicon.verb_base(word)
    if sentence.word(at - 1) == "forward" and word == base and sentence.pos(at + 1) == "VERB":
        yield Fix(Tag.VERB_FORMS, at + 1, at + 2, inflection.gerund(word), before=3)
    elif before in _TAKES_ING - {"keep", "mind"} and word == base and sentence.pos(at) == "TO":
        yield Fix(Tag.VERB_FORMS, at, at + 2, inflection.gerund(word), before=1)
    elif before == "go" and word in ("shopping", "swimming", "fishing", "skiing", "camping"):
        if sentence.ends_phrase(at + 1):
            yield Fix(Tag.PREPOSITIONS, at, at + 1, "", 1, 1)
    elif base and before in (_TAKES_TO - {"agree"}) | {"like", "have", "try", "love"}:
        if word == base:
            yield Tag.VERB_FORMS
        elif base != "be" and sentence.pos(at + 1) != "NOUN" and sentence.ends_phrase(at):
            yield Fix(Tag.VERB_FORMS, at + 1, at + 2, base, before=2)


def _after_preposition(sentence: Sentence, at: int) -> Iterator[Finding]:
    word, preposition = sentence.word(at + 1), sentence.word(at)
    if preposition not in ("for", "at", "about", "without", "before", "after", "of", "in", "by"):
        return
    if sentence.pos(at + 1) == "GERUND":
        yield Tag.VERB_FORMS
    elif lexicon.is_plain_verb(word) and word not in ("like", "please", "do", "have", "let"):
        only_verb = not lexicon.listed_as(word, NOUN) and not lexicon.listed_as(word, ADJECTIVE)
        thanks = sentence.any_word(at - 2, at, ("thank", "thanks", "sorry"))
        skill = sentence.word(at - 1) == "good" and preposition == "at"
        has_object = sentence.pos(at + 2) == "DET" or sentence.word(at + 2) in ("me", "english")
        is_verb = sentence.pos(at + 1) == "VERB" or sentence.word(at + 2) == "english"
        if is_verb and (only_verb or has_object or skill):
            if preposition == "for" and not thanks:
                yield Fix(Tag.VERB_FORMS, at, at + 1, "to", 1, 1, sure=only_verb or word == "study")
            else:
                yield Fix(Tag.VERB_FORMS, at + 1, at + 2, inflection.gerund(word), 2)


def _after_verb(sentence: Sentence, at: int) -> Iterator[Finding]:
    first, word = lexicon.verb_base(sentence.word(at)), sentence.word(at + 1)
    if not lexicon.listed_as(word, VERB) or lexicon.verb_base(word) != word:
        return
    only_verb = not lexicon.listed_as(word, NOUN) and not lexicon.listed_as(word, ADJECTIVE)
    has_object = sentence.pos(at + 2) in ("DET", "POSS") or word in ("go", "play", "watch")
    is_verb = sentence.pos(at + 1) == "VERB" and (only_verb or has_object)
    if not is_verb or word in ("do", "have", "like", "please", "include", "let"):
        return
    subject = sentence.skip_adverbs(at - 1, -1)
    if sentence.word(subject) not in lexicon.SUBJECTS | {"you", "do", "does", "did", "would"}:
        return
    if first in _TAKES_TO or (first in lexicon.LIKING and sentence.word(at - 1) == "would"):
        yield Fix(Tag.VERB_FORMS, at + 1, at + 1, "to", 1, 1)
    elif first in _TAKES_ING | lexicon.LIKING:
        yield Fix(Tag.VERB_FORMS, at + 1, at + 2, inflection.gerund(word), before=1)


def _after_be_or_have(sentence: Sentence, clause: Clause) -> Iterator[Finding]:
    at, who = clause.verb, sentence.word(clause.subject)
    helper, verb = sentence.word(at), sentence.skip_adverbs(at + 1)
    word, quoted = sentence.word(verb), verb - clause.start
    base = lexicon.verb_base(word)
    if base is None or who not in lexicon.SUBJECTS:
        return
    if helper in ("have", "has") and lexicon.is_past(word) and word != inflection.participle(base):
        if word != "got" and sentence.pos(verb) != "NOUN":
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, inflection.participle(base), quoted)
    elif helper in lexicon.FINITE_BE and sentence.pos(verb) == "GERUND":
        yield Tag.VERB_FORMS
    elif helper in lexicon.FINITE_BE and lexicon.is_plain_verb(word):
        if lexicon.listed_as(word, ADJECTIVE) and word != "live":
            return
        if (word in _NEVER_PASSIVE - {"like"} and sentence.word(verb + 1) != "on") or (
            word in _ACTIVITIES and helper in ("was", "were")
        ):
            yield _without_be(sentence, clause, verb)
        elif word in _ACTIVITIES or (sentence.pos(verb) == "VERB" and word not in ("like", "come")):
            sure = word in _ACTIVITIES and (word != "work" or sentence.ends_phrase(verb))
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, inflection.gerund(word), quoted, sure=sure)


def _without_be(sentence: Sentence, clause: Clause, verb: int) -> Fix:
    """Turn "I am agree" into "I agree", and "she is not agree" into "she doesn't agree"."""
    at, word = clause.verb, sentence.word(verb)
    negative = sentence.word(at + 1) == "not"
    if sentence.word(at) in ("was", "were"):
        words = f"didn't {word}" if negative else inflection.past(word)
    elif clause.third_person:
        words = f"doesn't {word}" if negative else inflection.third_person(word)
    else:
        words = f"don't {word}" if negative else word
    return Fix(Tag.VERB_FORMS, at, verb + 1, words, before=at - clause.start)
