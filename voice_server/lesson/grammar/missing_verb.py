"""A subject with no "be": "she very kind", "I a student", "my name Ken"."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Finding, Fix, Sentence
from voice_server.lesson.vocabulary import ADJECTIVE
from voice_server.lesson.word_lists import wordmap, wordset

_BE_FOR = wordmap("i:am he:is she:is it:is this:is we:are they:are")
_ALSO_ADVERBS = wordset("first last sure only just still best better alone kind pretty sudden")
_FEELINGS = wordset("tired busy fine free")  # The lists know these as verbs too.


def missing_verb(sentence: Sentence) -> Iterator[Finding]:
    for clause in sentence.clauses:
        described = sentence.pos(sentence.skip_adverbs(clause.verb + 1)) in ("ADJ", "DET")
        if described and sentence.word(clause.verb) in lexicon.FINITE_BE:
            yield Tag.MISSING_VERB
    for at in sentence.indexes:
        who = sentence.word(at)
        is_noun = sentence.word(at - 1) in ("my", "his", "the") and lexicon.is_singular(who)
        start = at - 1 if is_noun else at
        if not (is_noun or who in _BE_FOR) or not sentence.opens_clause(start):
            continue
        is_object = sentence.pos(start - 1) == "VERB" and who not in lexicon.SUBJECTS
        if not is_object and (fix := _without_be(sentence, start, at)):  # "I thought it strange."
            yield fix


def _without_be(sentence: Sentence, start: int, at: int) -> Fix | None:
    who, rest = sentence.word(at), sentence.skip_adverbs(at + 1)
    word, kind = sentence.word(rest), sentence.pos(rest)
    if sentence.pos(rest + 1) in ("VERB", "MODAL") or word in ("both", "all", "each"):
        return None
    be, sure = _BE_FOR.get(who, "is"), True
    adjective = kind == "ADJ" and lexicon.listed_as(word, ADJECTIVE)
    is_verb = lexicon.verb_base(word) is not None
    if start < at or who == "this":
        ends = sentence.pos(rest + 1) in ("PUNCT", "CONJ", "ADV")
        graded = adjective and sentence.word(at + 1) in ("very", "really", "too")
        missing = (graded and ends) or (who == "name" and kind == "NAME")
    elif adjective:
        missing = (word not in _ALSO_ADVERBS or rest > at + 1) and (
            word in _FEELINGS or not is_verb
        )
    elif kind == "GERUND":
        missing = who != "it" and sentence.word(rest + 1) != "to"
        sure = not sentence.any_word(start - 2, rest, lexicon.FREQUENCY)  # "I often read."
    elif sentence.words(rest + 1, rest + 3) == "years old":
        missing, rest = True, rest + 2
    elif word in lexicon.COUNTABLE and who in ("i", "he", "she"):
        missing = rest == at + 1 and not is_verb and sentence.pos(rest + 1) == "PUNCT"
        be += f" {lexicon.indefinite_article(word)}"
    else:
        missing = word in ("a", "an", "from") and rest == at + 1
        rest += 1
    return (
        Fix(Tag.MISSING_VERB, at + 1, at + 1, be, at + 1 - start, rest - at, sure)
        if missing
        else None
    )
