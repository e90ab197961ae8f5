"""Prepositions that are missing, needless or the wrong one."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Finding, Fix, Sentence
from voice_server.lesson.inflection import wordmap, wordset

_VERB_NEEDS = wordmap("""
    listen:to go:to belong:to depend:on wait:for look:at graduate:from live:in arrive:at come:to
    reply:to
""")
_VERB_NEEDS_NONE = wordmap("discuss:about enter:into visit:to marry:with contact:with call:to")
_REPLACEMENTS = {
    tuple(wrong.split()): right
    for wrong, right in wordmap("""
        depend_of:on depends_of:on depends_from:on depend_from:on married_with:to afraid_from:of
        interested_on:in interested_about:in interested_for:in interested_at:in similar_with:to
        arrive_to:at arrived_to:at listen_at:to proud_for:of different_of:from same_with:as
        scared_from:of dream_with:about dreamed_with:about
    """).items()
}
_NOT_A_PLACE = lexicon.TIMES | wordset("""
    home way lot bit couple times days years weeks hours months minutes weekends mornings nights
    distance route same life lives miles places kind sort other rest little few while right wrong
    everyday back downtown part mile extra step direction summer winter spring autumn half course
""")
_NO_PREPOSITION = wordset("home there here abroad overseas downstairs upstairs somewhere")
_SKILLS = wordset("english math maths sports cooking swimming singing drawing playing speaking")


def prepositions(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        if sentence.pos(at) in ("VERB", "GERUND", "PARTICIPLE"):
            yield from _after_verb(sentence, at)
        word, following = sentence.word(at), sentence.word(at + 1)
        if right := _REPLACEMENTS.get((word, following)):
            if sentence.pos(at + 2) in ("DET", "POSS", "PRON", "NOUN", "NAME", "GERUND", "ADJ"):
                if sentence.word(at + 2) not in ("children", "kids", "first", "all", "least"):
                    if sentence.pos(at + 2) == "NAME" and right == "at":
                        right = "in"
                    yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, right, 1, 1)
        elif (word, following) == ("good", "in") and sentence.word(at + 2) in _SKILLS:
            yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, "at", 1, 1)
        if word in ("in", "on", "at"):
            yield from _of_time(sentence, at)
        elif word == "since" and sentence.pos(at + 1) == "NUM":
            span = lexicon.singular(sentence.word(at + 2)) in lexicon.TIME_UNITS
            if span and sentence.word(at + 3) not in ("ago", "old", "before"):
                yield Fix(Tag.PREPOSITIONS, at, at + 1, "for", after=2)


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
        if has_object and verb != "marry" and sentence.pos(at - 1) not in ("DET", "POSS", "ADJ"):
            sure = verb != "enter" and sentence.word(at - 1) not in ("in", "make")
            yield Fix(Tag.PREPOSITIONS, at + 1, at + 2, "", 1, 1, sure)
    elif verb in ("explain", "say") and following in ("me", "him", "us", "them"):
        if verb == "explain":
            yield Fix(Tag.PREPOSITIONS, at + 1, at + 1, "to", 1, 1)
    elif needed and sentence.pos(at - 1) not in ("DET", "POSS", "ADJ"):
        yield from _missing(sentence, at, verb, needed)


def _missing(sentence: Sentence, at: int, verb: str, needed: str) -> Iterator[Fix]:
    first = at + 1
    if sentence.word(first) in ("me", "him", "them", "us") and verb not in ("go", "come", "live"):
        if sentence.word(first + 1) not in ("in", "up", "out", "over"):
            yield Fix(Tag.PREPOSITIONS, first, first, needed, 1, 1)
        return
    head = first
    while head - first < 4 and sentence.pos(head) in ("DET", "POSS", "ADJ"):
        head += 1
    while head - first < 4 and sentence.pos(head + 1) in ("NOUN", "NAME"):
        head += 1
    noun = sentence.word(head)
    if sentence.pos(head) not in ("NOUN", "NAME") or noun.endswith("ing"):
        return
    if sentence.any_word(first, head + 1, _NOT_A_PLACE | {"every", "last", "next", "all", "turn"}):
        return
    if sentence.pos(head + 1) in ("VERB", "MODAL") or sentence.word(at - 1) in ("here", "there"):
        return
    named = sentence.pos(head) == "NAME" and (sentence.is_name(head) or not lexicon.is_known(noun))
    place = noun in lexicon.PUBLIC_PLACES or noun in _PLACES
    if verb in ("go", "come", "live", "arrive"):
        sure = named or place
        needed = "in" if verb == "arrive" and named else needed
    else:
        sure = verb != "graduate" and (verb != "look" or sentence.word(first) in ("the", "my"))
    if first == head and noun in lexicon.PUBLIC_PLACES:
        needed += " the"
    if sure or sentence.pos(first) in ("DET", "POSS"):
        yield Fix(Tag.PREPOSITIONS, first, first, needed, 1, head - at, sure)


_PLACES = wordset("""
    school work university college church bed hospital restaurant house city country shop hotel
    museum party concert apartment town market company room village class
""")


def _of_time(sentence: Sentence, at: int) -> Iterator[Finding]:
    word, when = sentence.word(at), sentence.word(at + 1)
    length = 1
    if when == "the" and sentence.word(at + 2) in ("morning", "afternoon", "evening"):
        if sentence.pos(at + 3) not in ("PUNCT", "CONJ") and sentence.word(at + 3) != "i":
            return
        right, length = "in", 2
    elif when.removesuffix("s") in lexicon.DAYS or when == "weekdays":
        right = "on"
    elif when in (lexicon.MONTHS | lexicon.SEASONS) - {"may", "fall"}:
        if sentence.pos(at + 2) in ("NUM", "ADJ", "DET") or not sentence.ends_phrase(at + 1):
            return
        right = "in"
    elif when in ("last", "next", "every", "this") and sentence.word(at + 2) in _PERIODS:
        if sentence.ends_phrase(at + 2) and sentence.pos(at - 1) not in ("VERB", "GERUND"):
            sure = when != "this" and sentence.pos(at - 1) != "PARTICIPLE"
            yield Fix(Tag.PREPOSITIONS, at, at + 1, "", min(at, 1), 2, sure)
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


_PERIODS = wordset("week weekend month year summer winter morning") | lexicon.DAYS
