"""Questions, negation, word order and pronouns."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.past_time import dated_after
from voice_server.lesson.grammar.sentence import Finding, Fix, Sentence
from voice_server.lesson.word_lists import wordmap, wordset

_PEOPLE = lexicon.SUBJECTS | {"you"}
_ANY = wordmap("nothing:anything nobody:anybody nowhere:anywhere")
_SUBJECT_FORM = wordmap("me:I him:he them:they us:we")
_OWNED = lexicon.PEOPLE | wordset("name family house job hobby")
_NEEDS_OBJECT = wordset("like love enjoy buy want use recommend")
_COLOURS = wordset("red blue green black white yellow brown pink big small beautiful")


def _do_for(subject: str, verb: str) -> str:
    if lexicon.is_past(verb):
        return "did"
    return "does" if subject in lexicon.THIRD_PERSON else "do"


def questions(sentence: Sentence) -> Iterator[Finding]:
    start = next((at for at in range(4) if sentence.pos(at) not in ("CONJ", "INTJ", "PUNCT")), 0)
    opener, second = sentence.word(start), sentence.word(start + 1)
    last = sentence.word(len(sentence.tokens) - 1)
    if opener in lexicon.AUXILIARIES and second in _PEOPLE:
        verb = sentence.word(start + 2)
        if opener == "do" and verb == "can":
            yield Fix(Tag.QUESTIONS, start, start + 3, f"can {second}", after=1)
        elif (opener, second) == ("are", "you") and verb in ("agree", "have", "want", "know"):
            yield Fix(Tag.QUESTIONS, start, start + 1, "do", after=2)
        else:
            yield Tag.QUESTIONS
    if opener not in lexicon.QUESTION_WORDS or last in (".", "!"):
        return
    subject = start + 1
    if second in ("old", "long", "often", "much", "time") and opener in ("how", "what"):
        subject += 1
    who, verb = sentence.word(subject), sentence.word(subject + 1)
    if who in lexicon.AUXILIARIES:
        yield Tag.QUESTIONS
    elif (opener, second) == ("what", "means") and len(sentence.tokens) <= start + 4:
        if sentence.word(start + 2).isalpha():
            words = f"does {sentence.word(start + 2)} mean"
            yield Fix(Tag.QUESTIONS, start + 1, start + 3, words, before=1)
    elif (who in _PEOPLE or (who, second) == ("it", "much")) and len(sentence.tokens) - subject < 9:
        rest = range(subject + 2, len(sentence.tokens))
        if any(
            sentence.pos(at) in ("VERB", "MODAL") and sentence.word(at - 1) != "to"
            for at in rest
            if not (at == subject + 2 and verb in lexicon.MODALS)
        ) or sentence.any_word(subject, len(sentence.tokens), (",",)):
            return  # "What you need is a rest."
        sure = opener != "when" and who != "i" and (last == "?" or who == "you")
        quoted = subject - start
        if verb in (lexicon.FINITE_BE | lexicon.MODALS) - {"'s"}:
            yield Fix(Tag.QUESTIONS, subject, subject + 2, f"{verb} {who}", quoted, 1, sure)
        elif (base := lexicon.verb_base(verb)) and sentence.pos(subject + 1) == "VERB":
            dated = dated_after(sentence, subject + 1, len(sentence.tokens))
            words = f"{'did' if dated else _do_for(who, verb)} {who} {base}"
            yield Fix(Tag.QUESTIONS, subject, subject + 2, words, quoted, sure=sure)


def negation(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word, who, verb = sentence.word(at), sentence.word(at - 1), sentence.word(at + 1)
        if word not in ("no", "not"):
            continue
        base = lexicon.verb_base(verb)
        if who in lexicon.SUBJECTS and not sentence.is_inverted(at - 1):
            if verb == "can":
                yield Fix(Tag.NEGATION, at, at + 2, "can't", 1, 1)
            elif base and base != "be" and not verb.endswith("ing") and verb != "tired":
                yield Fix(Tag.NEGATION, at, at + 2, f"{_do_for(who, verb)}n't {base}", before=1)
        elif word == "not" and who in lexicon.DO | lexicon.MODALS:
            if verb == "can" and who in ("do", "does") and sentence.word(at - 2) in _PEOPLE:
                yield Fix(Tag.NEGATION, at - 1, at + 2, "can't", 1, 1)
            elif base and sentence.word(at + 2) in _ANY and base not in ("be", "say", "think"):
                yield Fix(Tag.NEGATION, at + 2, at + 3, _ANY[sentence.word(at + 2)], before=3)
            elif base == "have" and sentence.word(at + 2) == "no":
                yield Fix(Tag.NEGATION, at + 2, at + 3, "any", 3, 1)
            elif base:
                yield Tag.NEGATION


def word_order(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word, following = sentence.word(at), sentence.word(at + 1)
        after_subject = sentence.word(at - 1) in lexicon.SUBJECTS
        wishes = lexicon.LIKING | {"enjoy", "want", "miss"}
        if word == "very" and after_subject and lexicon.verb_base(following) in wishes:
            yield Fix(Tag.WORD_ORDER, at, at + 1, "really", 1, 1)
        elif lexicon.verb_base(word) in wishes and sentence.words(at + 1, at + 3) == "very much":
            if after_subject and sentence.pos(at + 3) in ("NOUN", "NAME", "DET", "POSS", "GERUND"):
                yield Fix(Tag.WORD_ORDER, at, at + 3, f"really {word}", 1, 1)
        elif after_subject and following in ("always", "usually", "never"):
            if sentence.pos(at) == "VERB" and word not in lexicon.AUXILIARIES:
                ends = sentence.pos(at + 2) in ("PUNCT", "VERB", "PRON")
                yield Fix(Tag.WORD_ORDER, at, at + 2, f"{following} {word}", 1, sure=not ends)
        elif after_subject and word in lexicon.FREQUENCY | {"really"}:
            if sentence.pos(at + 1) == "VERB":
                yield Tag.WORD_ORDER
        elif word in ("a", "an") and following in lexicon.COUNTABLE:
            colour = sentence.word(at + 2)
            owned = lexicon.verb_base(sentence.word(at - 1)) in ("have", "buy", "be")
            ends = sentence.word(at + 3) in (".", "!", "")
            if owned and colour in _COLOURS and ends:
                yield Fix(Tag.WORD_ORDER, at, at + 3, f"a {colour} {following}")
        elif word in ("where", "what") and following == "is":
            yield from _indirect_question(sentence, at)


def _indirect_question(sentence: Sentence, at: int) -> Iterator[Fix]:
    """Turn "I don't know where is the station" into "...where the station is"."""
    embedded = sentence.word(at - 1) == "know" or sentence.words(at - 2, at) == "tell me"
    named = sentence.pos(at + 2) in ("DET", "POSS") and sentence.pos(at + 3) == "NOUN"
    if embedded and named and sentence.pos(at + 4) == "PUNCT":
        words = f"{sentence.words(at + 2, at + 4)} is"
        yield Fix(Tag.WORD_ORDER, at + 1, at + 4, words, 2, sure=sentence.word(at - 1) == "know")


def pronouns(sentence: Sentence) -> Iterator[Finding]:
    for at in sentence.indexes:
        word, following = sentence.word(at), sentence.word(at + 1)
        opens = at == 0 or sentence.word(at - 1) in ("because", "but")
        if word in lexicon.POSSESSIVE and following in _OWNED and opens:
            if sentence.pos(at + 2) == "VERB":
                yield Fix(Tag.PRONOUNS, at, at + 1, lexicon.POSSESSIVE[word], after=1)
        elif word in lexicon.OBJECT_FORM and sentence.word(at + 1) in (".", "?", "!", ""):
            governed = sentence.word(at - 1) in ("with", "to", "for", "about") or (
                lexicon.verb_base(sentence.word(at - 1)) in lexicon.LIKING | {"help", "meet"}
            )
            if governed:
                yield Fix(Tag.PRONOUNS, at, at + 1, lexicon.OBJECT_FORM[word], 1, sure=word != "i")
        elif (
            word in _SUBJECT_FORM
            and opens
            and (sentence.pos(at + 1) in ("VERB", "MODAL") or following == "like")
        ):
            yield Fix(Tag.PRONOUNS, at, at + 1, _SUBJECT_FORM[word], after=1)
        elif word in lexicon.OBJECTS - {"you"} and sentence.pos(at - 1) in ("VERB", "PREP"):
            yield Tag.PRONOUNS
        elif word == "is" and opens and sentence.word(len(sentence.tokens) - 1) != "?":
            if following in ("very", "really") or (
                sentence.pos(at + 1) == "ADJ" and sentence.pos(at + 2) in ("PUNCT", "TO", "PREP")
            ):
                yield Fix(Tag.PRONOUNS, at, at + 1, "it is", 1, 2)
        elif word == "is" and sentence.words(at - 2, at) == "i think":
            if sentence.pos(at - 3) in ("PUNCT", "CONJ") and sentence.word(at - 3) != ",":
                yield Fix(Tag.PRONOUNS, at, at, "it", 2, 2)
        elif lexicon.verb_base(word) in _NEEDS_OBJECT and sentence.pos(at) == "VERB":
            yield from _missing_object(sentence, at)


def _missing_object(sentence: Sentence, at: int) -> Iterator[Fix]:
    subject = sentence.skip_adverbs(at - 1, -1)
    if sentence.word(subject) in lexicon.DO:
        subject -= 1
    ends = sentence.word(at + 1) in (".", "!") or sentence.words(at + 1, at + 4) == "very much ."
    main = subject == 0 or sentence.word(subject - 1) in (",", "but", "so", "and", "because")
    if ends and main and sentence.word(subject) in lexicon.SUBJECTS:
        # It may be a sentence that the learner gave up on, or want "them".
        yield Fix(Tag.PRONOUNS, at + 1, at + 1, "it", at + 1 - subject, sure=False)
