"""Verbs that do not agree with their subjects."""

from collections.abc import Iterator
from dataclasses import replace

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Clause, Finding, Fix, Sentence
from voice_server.lesson.vocabulary import NOUN
from voice_server.lesson.word_lists import wordset

_EITHER_NUMBER = wordset("""
    family team staff couple group government company band class crowd audience lot number rest
    majority half percent pair committee club population public youth crew data media
""")
_SUBJUNCTIVE = wordset("""
    suggest suggested recommend recommended insist insisted demand demanded important essential
    ask asked request requested propose proposed require required vital
""")


def agreement(sentence: Sentence) -> Iterator[Finding]:
    for clause in sentence.clauses:
        if sentence.word(clause.subject) == "there":
            yield from _there_is(sentence, clause)
        elif clause.third_person is not None and sentence.pos(clause.verb) != "MODAL":
            yield from _agrees(sentence, clause)
    for phrase in sentence.noun_phrases:
        yield from _after_who(sentence, phrase.head)
    for at in sentence.indexes:
        pair = sentence.word(at), sentence.word(at + 1)
        asks = sentence.pos(at - 1) in ("PUNCT", "WH") and sentence.pos(at + 2) == "VERB"
        if asks and pair in (("do", "he"), ("do", "she"), ("does", "you"), ("does", "they")):
            yield Fix(Tag.AGREEMENT, at, at + 1, "does" if pair[0] == "do" else "do", after=2)


def _agrees(sentence: Sentence, clause: Clause) -> Iterator[Finding]:
    at, who = clause.verb, sentence.word(clause.subject)
    word = sentence.word(at)
    base = lexicon.verb_base(word) or word
    if who in _EITHER_NUMBER or word == "'s" or word in lexicon.BE - lexicon.FINITE_BE:
        return
    if sentence.any_word(clause.start - 4, clause.start, _SUBJUNCTIVE):
        return
    if word in ("was", "were"):
        if sentence.any_word(clause.start - 2, clause.start, ("if", "wish", "though")):
            return
        right = "was" if clause.third_person or who == "i" else "were"
    elif base == "be":
        right = "is" if clause.third_person else "am" if who == "i" else "are"
    elif lexicon.is_plain_verb(word) or lexicon.is_s_form(word):
        right = inflection.third_person(base) if clause.third_person else base
    else:
        return
    if word == right:
        if clause.third_person and base != "be":
            yield Tag.AGREEMENT
        return
    if sentence.pos(clause.subject) == "NAME":
        greeting = sentence.any_word(at + 1, at + 3, ("you", "nice", "good", "great", "fun"))
        sure = word in ("have", "live", "want", "like") and not greeting
        if not sure:
            return  # It may be a team, or someone who is being spoken to.
    elif who in lexicon.SUBJECTS | lexicon.THIRD_PERSON | {"you"}:
        sure = sentence.pos(at) == "VERB" or sentence.pos(at + 1) != "PUNCT"
    else:
        if lexicon.singular(who) in lexicon.MEASURES | lexicon.TIMES:
            return  # "Two hours is enough."
        listed = sentence.word(clause.start - 1) in (",", "and", "or") and sentence.pos(
            clause.start - 2
        ) in ("NOUN", "NAME")
        plain = sentence.pos(clause.start) in ("POSS", "DET") or who in ("people", "children")
        clear_verb = base in ("be", "have", "do") or (
            sentence.pos(clause.start) == "POSS" or not lexicon.listed_as(base, NOUN)
        )
        sure = plain and clear_verb and not listed
    after = 2 if sentence.word(at + 1) == "not" else 0
    yield Fix(Tag.AGREEMENT, at, at + 1, right, at - clause.start, after, sure)


def _after_who(sentence: Sentence, head: int) -> Iterator[Fix]:
    """The verb in "people who likes". An earlier noun may be its subject, so this is unsure."""
    noun, verb = sentence.word(head), head + 2
    known = lexicon.is_singular(noun) or lexicon.is_plural(noun)
    if known and sentence.word(head + 1) in ("who", "which") and sentence.pos(verb) == "VERB":
        for finding in _agrees(sentence, Clause(head, head, verb, lexicon.is_singular(noun))):
            if isinstance(finding, Fix):
                yield replace(finding, sure=False)


def _there_is(sentence: Sentence, clause: Clause) -> Iterator[Finding]:
    at, word = clause.verb, sentence.word(clause.verb)
    head = next((i for i in range(at + 1, at + 6) if sentence.pos(i) in ("NOUN", "PUNCT")), at)
    if sentence.pos(head) != "NOUN" or not sentence.ends_phrase(head):
        return
    one = sentence.word(at + 1) in ("a", "an", "one") and sentence.word(at + 2) != "few"
    if word in ("is", "was", "'s") and lexicon.is_plural(sentence.word(head)) and not one:
        right = "were" if word == "was" else "are"
        # Native speakers say "there's two" all the time.
        yield Fix(Tag.AGREEMENT, at, at + 1, right, 1, head - at, sure=word != "'s")
    elif word in ("are", "were") and one and sentence.word(head) in lexicon.COUNTABLE:
        sure = not sentence.any_word(head + 1, head + 3, ("and", ",", "of"))
        if sentence.word(head + 1) != "of":
            yield Fix(
                Tag.AGREEMENT, at, at + 1, "was" if word == "were" else "is", 1, head - at, sure
            )
