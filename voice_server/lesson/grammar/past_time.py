"""Words that put a clause in the past: "yesterday", "two days ago", "when I was young"."""

import re

from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Clause, Sentence
from voice_server.lesson.word_lists import wordset

_AFTER_LAST = lexicon.TIMES | lexicon.MONTHS | lexicon.SEASONS | wordset("christmas vacation")
_NOT_WHEN = wordset("from since than of about as until like")  # "I think about last year."
_PAST_YEAR = re.compile(r"19\d\d|20[01]\d|202[0-5]")


def _past_time(sentence: Sentence, at: int) -> int | None:
    """If the word here dates something in the past, where its phrase begins."""
    word = sentence.word(at)
    if word == "ago":
        start = sentence.phrase_start(at - 1)
        return None if sentence.any_word(at - 5, at, _NOT_WHEN) else start
    if _PAST_YEAR.fullmatch(word):
        return at - 1 if sentence.word(at - 1) == "in" and sentence.ends_phrase(at) else None
    if word != "yesterday" and not (word == "last" and sentence.word(at + 1) in _AFTER_LAST):
        return None
    owns = sentence.word(at + (2 if word == "last" else 1)) == "'s"
    modified = sentence.pos(at - 1) in ("DET", "POSS") or sentence.word(at - 1) in _NOT_WHEN
    return None if owns or modified else at


def dated_before(
    sentence: Sentence, clause: Clause, previous: Clause | None, start: int
) -> int | None:
    """Where the past time that opens this clause begins."""
    if previous and sentence.words(previous.start - 1, previous.verb + 1) == "when i was":
        fronted = sentence.pos(previous.start - 2) in ("PUNCT", "CONJ")
        joined = any(sentence.pos(at) in ("CONJ", "SUB") for at in range(start, clause.start))
        if fronted and not joined:
            return clause.start
    for at in range(clause.start - 1, start - 1, -1):
        if (opener := _past_time(sentence, at)) is not None:
            # Otherwise the time belongs to the clause before.
            return opener if previous is None or sentence.pos(opener - 1) == "CONJ" else None
        if sentence.pos(at) in ("CONJ", "SUB", "VERB") or sentence.word(at) == "so":
            break
    return None


def dated_after(sentence: Sentence, verb: int, stop: int) -> bool:
    """A past time follows this verb, with no other verb that it could belong to."""
    for at in range(verb + 1, stop):
        if _past_time(sentence, at) is not None:
            return at > verb + 1 or sentence.word(verb) not in lexicon.STATES | lexicon.BE
        is_verb = (
            sentence.pos(at) in ("VERB", "PARTICIPLE", "MODAL") and sentence.word(at) != "work"
        )
        if is_verb and sentence.word(at - 1) != "not" and sentence.word(at - 1) != "can":
            return False
        if sentence.pos(at) in ("SUB", "WH", "CONJ", "PUNCT"):
            return sentence.words(at, at + 3) == "when i was"
    return False
