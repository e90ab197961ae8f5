"""Prepositions that are missing, needless or the wrong one."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Finding, Fix, Sentence
from voice_server.lesson.word_lists import wordmap, wordset

_VERB_NEEDS = wordmap("""
    listen:to go:to belong:to depend:on wait:for look:at graduate:from live:in arrive:at come:to
    reply:to stay:at
""")
_VERB_NEEDS_NONE = wordmap("discuss:about enter:into visit:to contact:with call:to")
_REPLACEMENTS = {
    tuple(wrong.split()): right
    for wrong, right in wordmap("""
        depend_of:on depends_of:on depends_from:on depend_from:on married_with:to afraid_from:of
        interested_on:in interested_about:in interested_for:in interested_at:in similar_with:to
        arrive_to:at arrived_to:at listen_at:to proud_for:of different_of:from same_with:as
        scared_from:of dream_with:about dreamed_with:about
    """).items()
}
_NOT_AN_OBJECT = lexicon.TIMES | wordset("""
    home way lot bit couple times days years weeks hours months minutes weekends mornings nights
    distance route same life lives miles places kind sort other rest little few while right wrong
    everyday back downtown part mile extra step direction summer winter spring autumn half course
    every last next all turn tables age
""")
_BARE_PLACES = wordset("school work university college church bed town class")
_PLACES = wordset("hospital restaurant house city hotel museum party concert apartment market")
_VEHICLES = wordset("bus train car plane taxi subway bike bicycle")
_NO_PREPOSITION = wordset("home there here abroad overseas downstairs upstairs somewhere")
_SKILLS = wordset("english math maths sports cooking swimming singing drawing playing speaking")
_PERIODS = wordset("week weekend month year summer winter morning") | lexicon.DAYS


def prepositions(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        if sentence.pos(at) in ("VERB", "GERUND", "PARTICIPLE"):
            yield from _after_verb(sentence, at)
        if sentence.word(at) in ("in", "on", "at"):
            yield from _of_time(sentence, at)
        yield from _in_set_phrase(sentence, at)


def _in_set_phrase(sentence: Sentence, at: int) -> Iterator[Fix]:
    word, following, third = (sentence.word(at + offset) for offset in range(3))
    has_object = sentence.pos(at + 2) in ("DET", "POSS", "PRON", "NOUN", "NAME", "GERUND", "ADJ")
    right = _REPLACEMENTS.get((word, following))
    if right and has_object and third not in ("children", "kids", "first", "all", "least"):
        if right == "at" and sentence.pos(at + 2) == "NAME":
            right = "in"
        elif word == "married" and sentence.word(at - 1) in lexicon.SUBJECTS:
            right = ""
        yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, right, 1, 1)
    elif (word, following) == ("good", "in") and third in _SKILLS:
        yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, "at", 1, 1)
    elif word == "since" and _is_duration(sentence, at + 1):
        yield Fix(Tag.PREPOSITIONS, at, at + 1, "for", after=2)
    elif word in ("with", "on", "in") and following in _VEHICLES and sentence.ends_phrase(at + 1):
        if sentence.any_word(at - 4, at, ("go", "goes", "went", "come", "came", "travel")):
            yield Fix(Tag.PREPOSITIONS, at, at + 1, "by", after=1, sure=word == "with")
    elif (word, following) == ("by", "walk") and sentence.ends_phrase(at + 1):
        yield Fix(Tag.PREPOSITIONS, at, at + 2, "on foot")
    elif word == "on" and following in ("this", "the") and third == "picture":
        yield Fix(Tag.PREPOSITIONS, at, at + 1, "in", after=2, sure=False)


def _is_duration(sentence: Sentence, at: int) -> bool:
    unit = lexicon.singular(sentence.word(at + 1)) in lexicon.TIME_UNITS
    dated = sentence.word(at + 2) in ("ago", "old", "before", "a", "per")
    return sentence.pos(at) == "NUM" and unit and not dated


def _after_verb(sentence: Sentence, at: int) -> Iterator[Finding]:
    verb, following = lexicon.verb_base(sentence.word(at)) or "", sentence.word(at + 1)
    needed = _VERB_NEEDS.get(verb)
    place = sentence.word(at + 2)
    if (
        verb in ("go", "come", "return", "get", "live")
        and following in ("to", "in")
        and place in _NO_PREPOSITION
        and sentence.ends_phrase(at + 2)
        and (following == "to" or place in ("abroad", "overseas"))
    ):
        yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, "", 1, 1)
    elif following == needed:
        yield Tag.PREPOSITIONS
    elif _VERB_NEEDS_NONE.get(verb) == following:
        has_object = sentence.pos(at + 2) in ("DET", "POSS", "PRON", "NAME", "NOUN")
        if has_object and sentence.pos(at - 1) not in ("DET", "POSS", "ADJ"):
            sure = verb != "enter" and sentence.word(at - 1) not in ("in", "make")
            yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, "", 1, 1, sure)
    elif verb == "explain" and following in ("me", "him", "us"):
        yield Fix(Tag.PREPOSITIONS, at + 1, at + 1, "to", 1, 1)
    elif verb in ("go", "come") and following == "in" and sentence.word(at + 2) in _BARE_PLACES:
        yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, "to", 1, 1, sentence.ends_phrase(at + 2))
    elif verb in ("go", "come") and sentence.words(at + 1, at + 4) == "back to home":
        yield Fix(Tag.PREPOSITIONS, at + 2, at + 3, "", 2, 1, sentence.ends_phrase(at + 3))
    elif verb in ("live", "study", "work", "stay") and _is_duration(sentence, at + 1):
        yield Fix(Tag.PREPOSITIONS, at + 1, at + 1, "for", 1, 2, sure=False)
    elif needed and sentence.pos(at - 1) not in ("DET", "POSS", "ADJ"):
        yield from _missing(sentence, at, verb, needed)


def _missing(sentence: Sentence, at: int, verb: str, needed: str) -> Iterator[Fix]:
    first = at + 1
    if sentence.word(first) in lexicon.OBJECTS and verb in ("wait", "listen", "look", "reply"):
        ends = sentence.pos(first + 1) == "PUNCT" or sentence.word(first + 1) in ("at", "here")
        if (
            ends
            and sentence.pos(at - 1) != "PUNCT"
            and (verb, sentence.word(first)) != ("look", "it")
        ):
            yield Fix(Tag.PREPOSITIONS, first, first, needed, 1, 1)
        return
    if sentence.pos(first) not in ("DET", "POSS", "NOUN", "NAME"):
        return
    head = first + (sentence.pos(first) in ("DET", "POSS"))
    head += sentence.pos(head) == "ADJ"
    if sentence.pos(head) not in ("NOUN", "NAME"):
        return
    while head - first < 4 and sentence.pos(head + 1) in ("NOUN", "NAME"):
        head += 1
    noun = sentence.word(head)
    if (
        noun.endswith("ing")
        or sentence.any_word(first, head + 1, _NOT_AN_OBJECT)
        or sentence.pos(head + 1) in ("VERB", "MODAL")
        or sentence.word(at - 1) in ("here", "there")
        or sentence.pos(at - 1) in ("PUNCT", "NUM")  # "Go Tigers!", "two living legends"
    ):
        return
    named = sentence.pos(head) == "NAME" and sentence.is_name(head)
    if verb in ("go", "come", "live", "arrive", "stay"):
        sure = named or noun in lexicon.PUBLIC_PLACES | _PLACES | _BARE_PLACES
        needed = "in" if verb in ("arrive", "stay") and named else needed
    else:
        sure = verb != "graduate" and (verb != "look" or sentence.word(first) in ("the", "my"))
    if first == head and noun in lexicon.PUBLIC_PLACES | _PLACES:
        needed += " the"
    if sure or sentence.pos(first) in ("DET", "POSS", "NAME") or verb == "graduate":
        yield Fix(Tag.PREPOSITIONS, first, first, needed, 1, head - at, sure)


def _of_time(sentence: Sentence, at: int) -> Iterator[Finding]:
    word, when = sentence.word(at), sentence.word(at + 1)
    length = 1
    if when == "the" and sentence.word(at + 2) in ("morning", "afternoon", "evening"):
        if sentence.pos(at + 3) not in ("PUNCT", "CONJ") and sentence.word(at + 3) != "i":
            return
        right, length = "in", 2
    elif sentence.word(at + 2) == "o'clock":
        right, length = "at", 2
    elif when.removesuffix("s") in lexicon.DAYS or when == "weekdays":
        right = "on"
    elif when in (lexicon.MONTHS | lexicon.SEASONS) - {"may", "fall"}:
        if sentence.pos(at + 2) in ("NUM", "ADJ", "DET") or not sentence.ends_phrase(at + 1):
            return
        right = "in"
    elif when in ("last", "next", "every", "this") and sentence.word(at + 2) in _PERIODS:
        if sentence.ends_phrase(at + 2) and sentence.pos(at - 1) not in ("VERB", "GERUND"):
            sure = when != "this" and sentence.pos(at - 1) not in ("PARTICIPLE", "ADJ")
            yield Fix(Tag.PREPOSITIONS, at, at + 1, "", 1, 2, sure)
        return
    else:
        return
    if word == right:
        yield Tag.PREPOSITIONS
    elif sentence.ends_phrase(at + length):
        # The preposition may be the verb's own: "come in Monday", "look at Monday".
        free = sentence.pos(at - 1) not in ("VERB", "GERUND", "PARTICIPLE", "ADJ")
        born = sentence.word(at - 1) in lexicon.BE | {"born"}
        yield Fix(Tag.PREPOSITIONS, at, at + 1, right, after=length, sure=free or born)
