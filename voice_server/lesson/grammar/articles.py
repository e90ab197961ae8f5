"""Articles that are missing, needless or the wrong one."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.plurals import pluralise
from voice_server.lesson.grammar.sentence import Finding, Fix, NounPhrase, Sentence
from voice_server.lesson.vocabulary import ADJECTIVE, bases
from voice_server.lesson.word_lists import phrases, wordset

_TAKES_A = wordset("""
    be have buy get want need take make find see wear become ride use drive give rent borrow book
    choose order send write read watch meet build own open visit
""")
_DONE_TO_MANY = wordset("watch read see play eat buy write take make collect draw visit meet")
_HABIT = lexicon.FREQUENCY | lexicon.LIKING | wordset("likes loves enjoy enjoys hobby time")
_ONE_OF_A_KIND = wordset("internet sky sun moon world")
_FIXED_PHRASES = phrases("""
    take place, in place, of place, in person, on board, on top, in turn, for example, at table,
    on tour, on camera, on film, on video, in question, on call, on stage, in company, on show,
    at university, to university, in university, from university, after university, on target,
    keep company, make room, give way, make way, have room, on guard, on file, in store, to date,
    of date, with family, have family, visit family, on site, to market, on topic, on track,
    be subject, be way, be home, have reason, without reason, on foot, at bat, in line, by phone
    """)
_BARE_AFTER = wordset("by per versus via than like")
_KINDS = wordset("kind kinds type types sort sorts style piece lot lots")
_NO_ARTICLE = wordset("breakfast lunch dinner soccer football tennis baseball golf basketball")
_ALSO_MASS = wordset("""
    apple banana egg tomato potato mango peach strawberry carrot rabbit pineapple cucumber pear bean
    pepper room company film video language country family price grade reason skill dessert
    difference cinema world
""")
_FAMILY = wordset("wife husband son daughter uncle aunt parent grandmother grandfather hometown")
_AMOUNTS = lexicon.MORE_THAN_ONE | {"little", "dozen"}
_PAIRS = wordset("shoes socks gloves boots clothes jeans pants trousers glasses shorts")
_PLACES = (("go", "to"), ("live", "in"), ("work", "in"), ("work", "at"), ("work", "for"))


def articles(sentence: Sentence) -> Iterator[Finding]:
    for phrase in sentence.noun_phrases:
        if not phrase.determined:
            if fix := _missing(sentence, phrase):
                yield fix
        elif sentence.word(phrase.start - 1) == "the":
            yield _wrong_the(sentence, phrase) or Tag.ARTICLES
        elif sentence.word(phrase.start - 1) in ("a", "an"):
            yield _wrong_a(sentence, phrase) or Tag.ARTICLES
    for at in sentence.indexes:
        if sentence.words(at, at + 2) == "lot of" and sentence.pos(at - 1) in ("VERB", "PREP"):
            yield Fix(Tag.ARTICLES, at, at, "a", before=1, after=2)
        elif sentence.words(at, at + 3) == "a lots of":
            yield Fix(Tag.ARTICLES, at + 1, at + 2, "lot", 1, 1)


def _missing(sentence: Sentence, phrase: NounPhrase) -> Fix | None:
    start, head = phrase.start, phrase.head
    noun, first = sentence.word(head), sentence.word(start)
    at = start - 2 if sentence.word(start - 1) in ("not", "also", "just", "still") else start - 1
    governor, verb = sentence.word(at), _governing_verb(sentence, at)
    governed = verb is not None or sentence.pos(at) == "PREP"
    if (
        (governor in _BARE_AFTER and not verb)
        or (governor == "of" and sentence.word(at - 1) in _KINDS)
        or f"{verb or governor} {sentence.words(start, head + 1)}" in _FIXED_PHRASES
        or noun in (sentence.word(at - 1), sentence.word(head + 2))  # "Door to door"
        or sentence.pos(head + 1) == "NUM"  # "Room twelve"
    ):
        return None

    def add(article: str, *, sure: bool) -> Fix:
        quoted = start - at if governed else 0
        return Fix(Tag.ARTICLES, start, start, article, quoted, head - start + 1, sure)

    superlative = first.endswith("est") and first in bases(ADJECTIVE) and start < head
    if governed and (first == "same" or superlative or (noun in _ONE_OF_A_KIND and not verb)):
        if lexicon.singular(noun) == "friend":
            return None
        return add("the", sure=first == "same" or verb == "be" or governor in ("in", "around"))
    if noun in lexicon.PUBLIC_PLACES and governor in ("to", "at", "in", "near", "from"):
        named = any(sentence.pos(i) == "NAME" for i in range(start, head))
        return None if named else add("the", sure=start == head and noun != "office")
    if noun not in lexicon.COUNTABLE or sentence.pos(start) == "NAME":
        return None
    if not governed:
        is_subject = sentence.pos(head + 1) in ("VERB", "MODAL") and sentence.opens_clause(start)
        return add("the", sure=False) if is_subject else None

    described = sentence.pos(start) in ("ADJ", "ADV") and first not in ("so", "too")
    plain = (
        sentence.word(head + 1) not in ("and", "or", "of")
        and sentence.pos(head + 1) not in ("GERUND", "ADJ", "PARTICIPLE")
        and (described or (start == head and noun not in _ALSO_MASS | lexicon.TIMES))
        and not (described and noun in lexicon.TIMES and verb not in ("be", "have"))
    )
    if verb in lexicon.LIKING and sentence.word(at - 1) != "would" and noun not in _FAMILY:
        return (
            None if noun in _ALSO_MASS and not plain else pluralise(sentence, at, head, sure=plain)
        )
    if verb in _DONE_TO_MANY and sentence.any_word(at - 3, at, _HABIT):
        return pluralise(sentence, at, head, sure=plain and verb in ("watch", "read", "play"))
    if governor in ("are", "were") and "you" not in (sentence.word(at - 1), sentence.word(at + 1)):
        return pluralise(sentence, at, head, sure=False)
    if noun in _FAMILY and verb not in ("be", "have"):
        return Fix(Tag.PRONOUNS, start, start, "my", start - at, head - start + 1, sure=False)
    place = (lexicon.verb_base(sentence.word(at - 1)), governor) in _PLACES
    takes_a = verb in _TAKES_A or place or sentence.words(at - 1, start) in ("work as", "works as")
    article = "the" if governor == "of" else lexicon.indefinite_article(first)
    return add(article, sure=plain and takes_a)


def _governing_verb(sentence: Sentence, at: int) -> str | None:
    """The verb here, unless it merely describes a noun: "a widely held view", "role play"."""
    if sentence.pos(at) not in ("VERB", "GERUND", "PARTICIPLE"):
        return None
    if sentence.pos(at) != "VERB" and sentence.pos(at - 1) in ("ADV", "NOUN", "ADJ", "PUNCT"):
        return None
    return lexicon.verb_base(sentence.word(at))


def _wrong_the(sentence: Sentence, phrase: NounPhrase) -> Fix | None:
    at, noun = phrase.start - 1, sentence.word(phrase.head)
    verb = lexicon.verb_base(sentence.word(at - 1))
    if noun in _NO_ARTICLE and phrase.start == phrase.head and verb in ("play", "have", "eat"):
        return Fix(Tag.ARTICLES, at, at + 1, "", 1, 1, sure=verb == "play")
    if sentence.words(at - 2, at) in ("there is", "there 's") and noun in lexicon.COUNTABLE:
        article = lexicon.indefinite_article(sentence.word(phrase.start))
        return Fix(Tag.ARTICLES, at, at + 1, article, 2, phrase.head - at, sure=False)
    return None


def _wrong_a(sentence: Sentence, phrase: NounPhrase) -> Fix | None:
    at, head = phrase.start - 1, phrase.head
    noun, first, length = sentence.word(head), sentence.word(phrase.start), head - at
    interrupted = sentence.tokens[at + 1].start - sentence.tokens[at].end > 1
    if sentence.is_name(at) or interrupted:
        return None  # "Plan A", "a, uh, apple"
    simple = all(sentence.pos(i) in ("ADJ", "ADV") for i in range(phrase.start, head))
    if simple and not sentence.any_word(phrase.start, head, _AMOUNTS):
        if noun in (lexicon.UNCOUNTABLE | _PAIRS) - {"knowledge"}:
            sure = sentence.pos(head + 1) not in ("VERB", "GERUND", "ADJ", "PARTICIPLE")
            return Fix(Tag.ARTICLES, at, at + 1, "", 1, length, sure)
        if (one := lexicon.singular(noun)) != noun and one in lexicon.COUNTABLE:
            if sentence.word(at - 1) in ("are", "were"):
                return Fix(Tag.ARTICLES, at, at + 1, "", 1, length, sure=False)
            fits = lexicon.indefinite_article(first) == sentence.word(at)
            return Fix(Tag.PLURALS, head, head + 1, one, length, sure=fits and noun != "people")
    wanted = lexicon.indefinite_article(first)
    if wanted != sentence.word(at) and lexicon.is_known(first) and len(first) > 2:
        sure = noun in lexicon.COUNTABLE and first[0] != "h"
        return Fix(Tag.ARTICLES, at, at + 1, wanted, after=length, sure=sure)
    return None
