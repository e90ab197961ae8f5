"""Singular nouns that should be plural, and plurals that do not exist."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Finding, Fix, NounPhrase, Sentence
from voice_server.lesson.word_lists import wordset

_LABELS = wordset("number room at grade level page size line chapter age aged year floor a an $")
_VAGUE = wordset("some all other")
_IRREGULAR = wordset("child man woman foot tooth knife wife housewife sheep")


def pluralise(sentence: Sentence, quote_from: int, head: int, *, sure: bool) -> Fix:
    many = inflection.plural(sentence.word(head))
    return Fix(Tag.PLURALS, head, head + 1, many, before=head - quote_from, sure=sure)


def plurals(sentence: Sentence) -> Iterator[Finding]:
    for phrase in sentence.noun_phrases:
        head, noun = phrase.head, sentence.word(phrase.head)
        counter = _counter(sentence, phrase)
        if lexicon.is_plural(noun):
            one = lexicon.singular(noun)
            if sentence.word(head - 1) in ("every", "each", "one", "this") and one != noun:
                sure = sentence.word(head - 1) == "every" or sentence.word(head - 2) in lexicon.HAVE
                yield Fix(Tag.PLURALS, head, head + 1, one, before=1, sure=sure)
            elif counter is not None or not phrase.determined:
                yield Tag.PLURALS
        elif counter is not None and lexicon.is_singular(noun):
            yield from _counted_singular(sentence, counter, head)


def _counter(sentence: Sentence, phrase: NounPhrase) -> int | None:
    """Where a word that calls for a plural stands: "two", "many", "one of the"."""
    start = phrase.start
    for at in range(start - 1, phrase.head):
        word = sentence.word(at)
        is_number = word.isdecimal() and len(word) <= 3 and int(word) > 1
        if word in lexicon.MORE_THAN_ONE or is_number:
            labelled = sentence.word(at - 1) in _LABELS and word != "few"
            both_and = word == "both" and sentence.word(phrase.head + 1) == "and"
            return None if labelled or both_and else at
    among = sentence.word(start - 3) in ("one", "some", "many") and sentence.word(start - 2) == "of"
    if among and sentence.pos(start - 1) in ("DET", "POSS"):
        return start - 3
    if sentence.words(start - 2, start) in ("lot of", "lots of", "couple of"):
        return start - 2
    vague = next((at for at in (start - 1, start) if sentence.word(at) in _VAGUE), None)
    if vague is None or sentence.word(phrase.head) in lexicon.TIMES | {"reason", "way"}:
        return None
    return None if sentence.pos(vague - 1) in ("DET", "POSS") else vague


def _counted_singular(sentence: Sentence, counter: int, head: int) -> Iterator[Fix]:
    noun, word = sentence.word(head), sentence.word(counter)
    by_number = word in lexicon.MORE_THAN_ONE or word.isdecimal() or word == "one"
    if noun not in lexicon.COUNTABLE and not (by_number and noun in lexicon.SOMETIMES_COUNTED):
        return
    # "A two hour drive", "my ten year old"
    measure = sentence.any_word(counter + 1, head, lexicon.MEASURES) or (
        noun in lexicon.MEASURES and sentence.pos(head + 1) in ("ADJ", "GERUND")
    )
    if measure and sentence.word(counter - 1) not in lexicon.FINITE_BE:
        return
    sure = (
        word not in _VAGUE
        and sentence.pos(head - 1) not in ("NOUN", "NAME")
        and (word, noun) not in (("those", "kind"), ("these", "kind"))
        and (by_number or noun not in ("room", "family", "company", "skill", "reason", "film"))
    )
    yield pluralise(sentence, counter, head, sure=sure)


def noun_forms(sentence: Sentence) -> Iterator[Finding]:
    """Plurals that do not exist: "childs", "informations"."""
    for at in sentence.indexes:
        word, previous = sentence.word(at), sentence.word(at - 1)
        if not word.endswith("s") or sentence.is_name(at) or sentence.pos(at) == "VERB":
            continue
        stem = word[:-1]
        if stem in lexicon.UNCOUNTABLE - {"bread"}:
            if previous == "many":
                yield Fix(Tag.PLURALS, at - 1, at + 1, f"a lot of {stem}")
            else:
                sure = previous not in lexicon.MORE_THAN_ONE and sentence.word(at + 1) != "are"
                yield Fix(Tag.PLURALS, at, at + 1, stem, before=1, sure=sure)
        elif not sentence.ends_phrase(at):
            continue  # "Womens shoes" lacks only an apostrophe.
        elif stem in _IRREGULAR:
            yield Fix(Tag.PLURALS, at, at + 1, inflection.plural(stem), before=1)
        elif stem in ("children", "people", "men", "women", "feet"):
            sure = stem != "people" or previous in lexicon.MORE_THAN_ONE
            yield Fix(Tag.PLURALS, at, at + 1, stem, before=1, sure=sure)
