"""Agreement, the form that one verb demands of the next, and verbs left out."""

from collections.abc import Iterator

from dataclasses import replace

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Clause, Finding, Fix, Sentence
from voice_server.lesson.inflection import wordmap, wordset
from voice_server.lesson.vocabulary import ADJECTIVE, NOUN

_EITHER_NUMBER = wordset("""
    family team staff couple group government company band class crowd audience lot number rest
    majority half percent pair committee club population public youth crew
""")
_SUBJUNCTIVE = wordset("""
    suggest suggested recommend recommended insist insisted demand demanded important essential
    ask asked request requested propose proposed require required vital
""")
_TAKES_TO = wordset("want need decide hope plan promise refuse agree")
_TAKES_ING = wordset("enjoy finish avoid keep mind")
_NEVER_PASSIVE = wordset("agree disagree belong like want need know live think have prefer")
_BE_FOR = wordmap("i:am he:is she:is it:is we:are they:are you:are")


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
    if sentence.pos(clause.subject) == "PRON":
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
    one = sentence.word(at + 1) in ("a", "an", "one")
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


def verb_forms(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word = sentence.word(at)
        if word in lexicon.MODALS and sentence.pos(at) == "MODAL":
            yield from _after_helper(sentence, at)
        elif word in lexicon.DO and (
            sentence.word(at + 1) == "not" or sentence.word(at + 1) in lexicon.SUBJECTS | {"you"}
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
    if word == "to" and sentence.pos(at) == "MODAL" and sentence.pos(verb + 1) == "VERB":
        if not sentence.any_word(
            at - 4, at, ("what", "all", "everything", "best", "as", "whatever")
        ):
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, "", verb - at, 1)
    elif word == base or lexicon.listed_as(word, "v") and word not in ("saw", "found", "fell"):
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
        skill = sentence.word(at - 1) == "good" and preposition == "at"
        if sentence.pos(at + 1) == "VERB" and (only_verb or sentence.pos(at + 2) == "DET" or skill):
            if preposition == "for" and sentence.pos(at - 1) != "PRON":
                yield Fix(Tag.VERB_FORMS, at, at + 1, "to", min(at, 1), 1, sure=only_verb)
            else:
                yield Fix(Tag.VERB_FORMS, at + 1, at + 2, inflection.gerund(word), min(at, 1) + 1)


def _after_verb(sentence: Sentence, at: int) -> Iterator[Finding]:
    first, word = lexicon.verb_base(sentence.word(at)), sentence.word(at + 1)
    if not lexicon.listed_as(word, "v") or lexicon.verb_base(word) != word:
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
        if word in _NEVER_PASSIVE - {"like"} and sentence.word(verb + 1) != "on":
            yield _without_be(sentence, clause, verb)
        elif sentence.pos(verb) == "VERB" and word != inflection.participle(word) != "liked":
            sure = word in _ACTIVITIES
            yield Fix(Tag.VERB_FORMS, verb, verb + 1, inflection.gerund(word), quoted, sure=sure)


_ACTIVITIES = wordset("go work study play watch eat wait learn cook talk sit stay look listen try")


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


def missing_verb(sentence: Sentence) -> Iterator[Finding]:
    """A subject with no "be": "she very kind", "I a student", "my name Ken"."""
    for clause in sentence.clauses:
        if sentence.word(clause.verb) in lexicon.FINITE_BE and sentence.pos(clause.verb + 1) in (
            "ADJ",
            "DET",
        ):
            yield Tag.MISSING_VERB
    for at in sentence.indexes:
        who = sentence.word(at)
        owned = sentence.word(at - 1) == "my" and lexicon.is_singular(who)
        start = at - 1 if owned else at
        if not (owned or who in _BE_FOR) or who == "you" or not sentence.opens_clause(start):
            continue
        if sentence.pos(start - 1) == "VERB" and who not in lexicon.SUBJECTS:
            continue  # "I thought it strange."
        rest = sentence.skip_adverbs(at + 1)
        word, kind = sentence.word(rest), sentence.pos(rest)
        if sentence.pos(rest + 1) in ("VERB", "MODAL") or word in ("both", "all", "each"):
            continue
        is_verb = lexicon.verb_base(word) is not None
        adjective = kind == "ADJ" and lexicon.listed_as(word, ADJECTIVE)
        if owned:
            missing = adjective and sentence.word(at + 1) in lexicon.DEGREE
            missing = missing or (who == "name" and kind == "NAME")
        else:
            missing = (
                (
                    adjective
                    and (word not in _ALSO_ADVERBS or rest > at + 1)
                    and (word in _FEELINGS or not is_verb)
                )
                or (word in ("a", "an", "from") and rest == at + 1)
                or (kind == "GERUND" and who != "it" and sentence.word(rest + 1) != "to")
                or sentence.words(rest + 1, rest + 3) == "years old"
            )
        be = _BE_FOR.get(who, "is")
        if missing:
            sure = not sentence.any_word(start - 2, rest, lexicon.FREQUENCY) or adjective
            yield Fix(Tag.MISSING_VERB, at + 1, at + 1, be, at + 1 - start, rest - at, sure)
        elif word in lexicon.COUNTABLE and who in ("i", "he", "she") and rest == at + 1:
            if not lexicon.verb_base(word) and sentence.pos(rest + 1) == "PUNCT":
                words = f"{be} {lexicon.indefinite_article(word)}"
                yield Fix(Tag.MISSING_VERB, rest, rest, words, 1, 1)


_ALSO_ADVERBS = wordset("first last sure only just still best better alone kind pretty sudden")
_FEELINGS = wordset("tired busy fine free")
