"""Comparatives, and the wrong word in a set phrase."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Finding, Fix, Sentence
from voice_server.lesson.vocabulary import ADJECTIVE, bases
from voice_server.lesson.word_lists import wordmap, wordset

_SHORT_ADJECTIVES = wordset("""
    bad big busy cheap clean cold cool dark deep early easy fast fat funny good happy hard heavy
    high hot large long low new nice old rich short slow small smart strong tall thin warm weak
    young
""")
_REGULARISED = wordmap("gooder:better goodest:best badder:worse bestest:best worser:worse")
_RIGHT_VERB = {  # (verb, its object): the verb that the object takes.
    tuple(pair.split()): verb
    for pair, verb in wordmap("""
        make_homework:do make_housework:do make_sport:do make_exercise:do make_shopping:do
        do_mistake:make do_decision:make do_party:have make_party:have make_photo:take
        make_question:ask do_question:ask say_truth:tell say_lie:tell say_joke:tell say_story:tell
        play_yoga:do play_karate:do play_judo:do eat_medicine:take drink_medicine:take
        see_dream:have lose_bus:miss lose_train:miss
    """).items()
}
_OUTDOOR = wordset("ski skiing swimming bowling jogging fishing snowboard snowboarding surfing")
_FELT = wordmap("interesting:interested exciting:excited boring:bored surprising:surprised")
_RIGHT_PAIRS = frozenset((right, noun) for (_, noun), right in _RIGHT_VERB.items())


def comparatives(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word, previous = sentence.word(at), sentence.word(at - 1)
        graded = word in bases(ADJECTIVE) and word.endswith(("er", "est", "worse", "worst"))
        if word in _REGULARISED:
            start = at - 1 if previous in ("more", "most") else at
            yield Fix(Tag.COMPARATIVES, start, at + 1, _REGULARISED[word], before=1)
        elif previous in ("more", "most") and (graded or word in _SHORT_ADJECTIVES):
            counts_things = sentence.pos(at + 1) in ("NOUN", "NAME", "ADJ") and sentence.word(
                at - 2
            ) not in ("a", "the")  # "More old people."
            if counts_things or sentence.word(at - 2) in ("any", "no", "once", "and"):
                continue
            if sentence.pos(at) in ("ADJ", "ADV") and not (
                previous == "most" and word[-2:] == "er"
            ):
                form = word if graded else inflection.degrees(word)[previous == "most"]
                yield Fix(Tag.COMPARATIVES, at - 1, at + 1, form)
        elif sentence.word(at + 1) == "than" and sentence.pos(at) == "ADJ":
            compared = sentence.any_word(at - 8, at, ("more", "less", "rather", "better"))
            if graded or previous in ("more", "less"):
                yield Tag.COMPARATIVES
            elif not compared and word in _SHORT_ADJECTIVES and previous != "very":
                yield Fix(Tag.COMPARATIVES, at, at + 1, inflection.degrees(word)[0], after=1)
            elif not compared and previous in lexicon.BE and len(word) > 7 and word != "different":
                yield Fix(Tag.COMPARATIVES, at, at, "more", 1, 2)
        elif graded and sentence.pos(at) == "ADJ":
            yield Tag.COMPARATIVES


def word_choice(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word, following = sentence.word(at), sentence.word(at + 1)
        if verb := lexicon.verb_base(word):
            yield from _verb_choice(sentence, at, verb)
        noun_ends = sentence.ends_phrase(at + 1)
        if word == "much" and lexicon.is_plural(following) and noun_ends:
            if sentence.pos(at + 1) == "NOUN" and sentence.word(at - 1) not in ("very", "pretty"):
                sure = sentence.pos(at + 2) != "VERB"
                yield Fix(Tag.WORD_CHOICE, at, at + 1, "many", after=1, sure=sure)
        elif word == "many" and following in lexicon.UNCOUNTABLE and noun_ends:
            graded = sentence.word(at - 1) in ("so", "too", "how", "very", "as")
            yield Fix(Tag.WORD_CHOICE, at, at + 1, "much" if graded else "a lot of", after=1)
        elif (word, following) == ("very", "good") and sentence.pos(at + 2) in ("PUNCT", "CONJ"):
            doer = at - 2 if sentence.word(at - 1) == "english" else at - 1
            if lexicon.verb_base(sentence.word(doer)) in ("speak", "cook", "sing", "swim", "play"):
                yield Fix(Tag.WORD_CHOICE, at + 1, at + 2, "well", before=at + 1 - doer)
        elif word == "almost" and following in ("people", "students", "of"):
            yield Fix(Tag.WORD_CHOICE, at, at + 1, "most", after=1)
        elif word in _FELT and sentence.word(sentence.skip_adverbs(at - 1, -1) - 1) == "i":
            be = sentence.skip_adverbs(at - 1, -1)
            if sentence.word(be) in ("am", "was") and sentence.ends_phrase(at):
                sure = following in ("in", "about", "with")
                yield Fix(Tag.WORD_CHOICE, at, at + 1, _FELT[word], at - be + 1, int(sure), sure)


def _in_same_form(word: str, verb: str, other: str) -> str:
    endings = (inflection.past, inflection.participle, inflection.third_person, inflection.gerund)
    return next((ending(other) for ending in endings if ending(verb) == word), other)


def _verb_choice(sentence: Sentence, at: int, verb: str) -> Iterator[Finding]:
    word, following = sentence.word(at), sentence.word(at + 1)
    noun = at + 2 if sentence.pos(at + 1) in ("DET", "POSS") or following == "many" else at + 1
    thing = lexicon.singular(sentence.word(noun))
    if right := _RIGHT_VERB.get((verb, thing)):
        complete = sentence.pos(noun + 1) in ("PUNCT", "PREP", "CONJ", "ADV", "DET", "SUB")
        if complete and sentence.pos(at - 1) not in ("WH", "PUNCT"):
            yield Fix(Tag.WORD_CHOICE, at, at + 1, _in_same_form(word, verb, right), 0, noun - at)
    elif (verb, thing) in _RIGHT_PAIRS:
        yield Tag.WORD_CHOICE
    elif verb == "say" and following in ("me", "him", "us", "them"):
        yield Fix(Tag.WORD_CHOICE, at, at + 1, _in_same_form(word, verb, "tell"), after=1)
    elif verb == "play" and following in _OUTDOOR and sentence.ends_phrase(at + 1):
        activity = following if following.endswith("ing") else following + "ing"
        yield Fix(Tag.WORD_CHOICE, at, at + 2, f"{_in_same_form(word, verb, 'go')} {activity}")
    elif word in ("have", "has") and sentence.pos(at + 1) == "NUM":
        years = at + 3 if sentence.pos(at + 2) == "NUM" else at + 2
        be = {"i": "am", "he": "is", "she": "is"}.get(sentence.word(at - 1))
        if be and sentence.word(years) == "years":
            if sentence.word(years + 1) == "old" and sentence.ends_phrase(years + 1):
                yield Fix(Tag.WORD_CHOICE, at, at + 1, be, 1, years + 1 - at)
            elif sentence.pos(years + 1) in ("PUNCT", "CONJ") and sentence.word(years + 1) != "'":
                words = f"{be} {sentence.words(at + 1, years + 1)} old"
                yield Fix(Tag.WORD_CHOICE, at, years + 1, words, before=1)
