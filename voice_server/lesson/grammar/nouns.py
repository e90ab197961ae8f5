"""Articles and plurals."""

from collections.abc import Iterator

from memory.tags import Tag
from voice_server.lesson import inflection
from voice_server.lesson.grammar import lexicon
from voice_server.lesson.grammar.sentence import Finding, Fix, NounPhrase, Sentence
from voice_server.lesson.inflection import wordset
from voice_server.lesson.vocabulary import ADJECTIVE, bases

_MORE_THAN_ONE = wordset("""
    two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
    many several few these those both various
""")
_LABELS = wordset("number room at grade level page size line chapter age aged year floor around")
_TAKES_A = wordset("""
    be have buy get want need take make find see wear become ride use drive give rent borrow book
    choose order send write read watch meet bring keep build own open visit eat hold play call
""")
_UNIQUE = wordset("same best worst first most internet sky sun moon world")
_FIXED_PHRASES = frozenset(
    phrase.strip()
    for phrase in """
    take place, took place, takes place, in place, of place, in person, on board, on top, in turn,
    for example, at table, on tour, on camera, on film, on video, in question, on call, on stage,
    in company, on show, at university, to university, in university, from university, on target,
    keep company, make room, give way, have room, on guard, on file, in store, to date, of date,
    with family, on tap, in bulk, as president, on site, after university, to market, in return
    """.split(",")
)
_BARE_AFTER = wordset("by per of versus via and or nor than like dear called")
_NO_ARTICLE = wordset("breakfast lunch dinner soccer football tennis baseball golf basketball")


def articles(sentence: Sentence) -> Iterator[Finding]:
    for phrase in sentence.noun_phrases:
        if not phrase.determined:
            yield from _missing_article(sentence, phrase)
        elif sentence.word(phrase.start - 1) in ("a", "an", "the"):
            yield _wrong_article(sentence, phrase) or Tag.ARTICLES
    for at in sentence.indexes:
        if sentence.word(at) in ("lot", "couple") and sentence.word(at + 1) == "of":
            if sentence.pos(at - 1) in ("VERB", "PREP"):
                yield Fix(Tag.ARTICLES, at, at, "a", before=1, after=2)
        elif sentence.words(at, at + 2) == "a lots":
            yield Fix(Tag.ARTICLES, at + 1, at + 2, "lot", before=1)


def _missing_article(sentence: Sentence, phrase: NounPhrase) -> Iterator[Fix]:
    start, head = phrase.start, phrase.head
    noun, first = sentence.word(head), sentence.word(start)
    previous = start - 1
    if sentence.word(previous) in ("not", "also", "just", "still"):
        previous -= 1
    governor, verb = sentence.word(previous), lexicon.verb_base(sentence.word(previous))
    governed = sentence.pos(previous) in ("VERB", "GERUND", "PARTICIPLE", "PREP")
    if governor in _BARE_AFTER and sentence.pos(previous) != "VERB":
        if governor == "of" and noun in lexicon.COUNTABLE:
            yield Fix(Tag.ARTICLES, start, start, "the", 1, head - start + 1, sure=False)
        return
    if sentence.words(previous, head + 1) in _FIXED_PHRASES or sentence.word(previous - 1) == noun:
        return

    def add(article: str, *, sure: bool) -> Fix:
        quoted = start - previous if governed else 0
        return Fix(Tag.ARTICLES, start, start, article, quoted, head - start + 1, sure)

    superlative = first.endswith("est") and first in bases(ADJECTIVE)
    if (first in _UNIQUE or superlative) and governed and (first != "most" or verb == "be"):
        idiom = noun in ("friend", "friends", "class", "place", "grade", "prize", "aid", "thing")
        if not idiom:
            yield add("the", sure=first == "same" or (verb == "be" and lexicon.is_singular(noun)))
        return
    if noun in lexicon.PUBLIC_PLACES and governor in ("to", "at", "in", "near", "from", "on"):
        named = any(sentence.pos(at) == "NAME" for at in range(start, head))
        if not named:
            yield add("the", sure=start == head and sentence.pos(previous) == "PREP")
        return
    if noun not in lexicon.COUNTABLE or sentence.pos(head + 1) == "NUM":
        return
    if sentence.pos(start) == "NAME" or sentence.word(head + 1) == "by":
        return
    plain = (
        sentence.word(head + 1) not in ("and", "or", "to")
        and first not in ("so", "too")
        and noun not in lexicon.TIMES
        and sentence.pos(head + 1) not in ("GERUND", "ADJ", "PARTICIPLE")
    )
    if verb in lexicon.LIKING and governed:
        sure = plain and start == head and sentence.word(previous - 1) != "would"
        yield _pluralise(sentence, previous, head, sure=sure and noun not in _FOODS)
    elif verb == "be" and (governor in ("are", "were") and sentence.word(previous - 1) != "you"):
        yield _pluralise(sentence, previous, head, sure=False)
    elif governed:
        takes_a = verb in _TAKES_A or governor == "as" or (governor == "with" and start == head)
        sure = plain and takes_a and not (verb != "be" and noun in _FOODS and verb == "eat")
        yield add(lexicon.indefinite_article(first), sure=sure and governor != "with")
    elif sentence.pos(head + 1) in ("VERB", "MODAL") and sentence.opens_clause(start):
        yield add("the", sure=False)


_FOODS = wordset("apple banana egg tomato potato mango peach strawberry carrot rabbit pineapple")


def _wrong_article(sentence: Sentence, phrase: NounPhrase) -> Fix | None:
    at, head = phrase.start - 1, phrase.head
    article, noun, first = sentence.word(at), sentence.word(head), sentence.word(phrase.start)
    length = head - at
    if article == "the":
        verb = lexicon.verb_base(sentence.word(at - 1))
        if noun in _NO_ARTICLE and length == 1 and verb in ("play", "have", "eat"):
            sure = verb == "play" and sentence.pos(head + 1) != "GERUND"
            return Fix(Tag.ARTICLES, at, at + 1, "", 1, 1, sure)
        if sentence.words(at - 2, at) in ("there is", "there 's") and noun in lexicon.COUNTABLE:
            return Fix(
                Tag.ARTICLES, at, at + 1, lexicon.indefinite_article(first), 2, length, False
            )
        return None
    if sentence.is_name(at):
        return None  # "Plan A"
    simple = all(sentence.pos(i) in ("ADJ", "ADV") for i in range(phrase.start, head))
    counted = sentence.any_word(phrase.start, head, ("few", "little", "many", "couple", "dozen"))
    if noun in lexicon.UNCOUNTABLE - {"knowledge"} and simple and not counted:
        sure = sentence.pos(head + 1) in ("PUNCT", "PREP", "TO", "CONJ", "SUB", "ADV", "PRON")
        return Fix(Tag.ARTICLES, at, at + 1, "", min(at, 1), length, sure)
    one = lexicon.singular(noun)
    if one != noun and one in lexicon.COUNTABLE and simple and not counted:
        sure = sentence.word(at - 1) not in ("are", "were") and noun != "people"
        return Fix(Tag.PLURALS, head, head + 1, one, before=length, sure=sure)
    wanted = lexicon.indefinite_article(first)
    if wanted != article and lexicon.is_known(first) and len(first) > 2 and first[0] != "h":
        return Fix(Tag.ARTICLES, at, at + 1, wanted, after=length)
    return None


def _pluralise(sentence: Sentence, quote_from: int, head: int, *, sure: bool) -> Fix:
    many = inflection.plural(sentence.word(head))
    return Fix(Tag.PLURALS, head, head + 1, many, before=head - quote_from, sure=sure)


def plurals(sentence: Sentence) -> Iterator[Finding]:
    for phrase in sentence.noun_phrases:
        head, noun = phrase.head, sentence.word(phrase.head)
        counter = _counter(sentence, phrase)
        if lexicon.is_plural(noun):
            if sentence.word(head - 1) in ("every", "each", "one") and noun != "people":
                sure = sentence.word(head - 1) != "one" and sentence.word(head - 2) not in ("we",)
                yield Fix(Tag.PLURALS, head, head + 1, lexicon.singular(noun), before=1, sure=sure)
            elif counter is not None:
                yield Tag.PLURALS
        elif counter is not None and lexicon.is_singular(noun):
            word = sentence.word(counter)
            vague = word in ("some", "all", "other", "any", "lot", "lots", "most")
            if noun in lexicon.COUNTABLE or (noun in lexicon.SOMETIMES_COUNTED and not vague):
                compound = sentence.any_word(counter + 1, head, lexicon.MEASURES) or (
                    noun in lexicon.MEASURES and sentence.pos(head + 1) in ("ADJ", "GERUND")
                )
                predicate = sentence.word(counter - 1) in lexicon.FINITE_BE
                doubtful = (compound and not predicate) or word in ("some", "all", "other", "any")
                if not (compound and sentence.word(counter - 1) in ("a", "an", "my", "the")):
                    simple = sentence.pos(head - 1) not in ("NOUN", "NAME")
                    yield _pluralise(sentence, counter, head, sure=simple and not doubtful)


def _counter(sentence: Sentence, phrase: NounPhrase) -> int | None:
    """Where a word that calls for a plural stands: "two", "many", "one of the"."""
    start = phrase.start
    for at in range(start - 1, phrase.head):
        word = sentence.word(at)
        is_number = word.isdecimal() and len(word) <= 3 and word not in ("0", "1")
        if word in _MORE_THAN_ONE or is_number:
            labelled = sentence.word(at - 1) in _LABELS or sentence.word(at - 1) in ("a", "an", "$")
            if labelled and word != "few":
                return None
            return None if word == "both" and sentence.word(phrase.head + 1) == "and" else at
    if sentence.pos(start - 1) in ("DET", "POSS") and sentence.words(start - 3, start - 1) == (
        "one of"
    ):
        return start - 3
    if sentence.words(start - 2, start) in ("lot of", "lots of", "couple of"):
        return start - 2
    if sentence.word(phrase.head) not in lexicon.TIMES and sentence.word(start - 1) == "some":
        return start - 1
    return None


def noun_forms(sentence: Sentence) -> Iterator[Finding]:
    """Plurals that do not exist: "childs", "informations"."""
    for at in sentence.indexes:
        word = sentence.word(at)
        if not word.endswith("s") or sentence.is_name(at):
            continue
        stem = word[:-1]
        if stem in lexicon.UNCOUNTABLE and not lexicon.verb_base(word):
            sure = stem != "bread" and sentence.word(at - 1) not in _MORE_THAN_ONE
            if sentence.word(at - 1) == "many":
                yield Fix(Tag.PLURALS, at - 1, at + 1, f"a lot of {stem}")
            else:
                yield Fix(Tag.PLURALS, at, at + 1, stem, before=min(at, 1), sure=sure)
        elif stem in ("child", "man", "woman", "foot", "tooth", "knife", "wife", "sheep"):
            if sentence.ends_phrase(at) and sentence.pos(at) != "VERB":
                yield Fix(Tag.PLURALS, at, at + 1, inflection.plural(stem), before=min(at, 1))
        elif stem in ("children", "people", "men", "women", "feet") and sentence.ends_phrase(at):
            sure = sentence.word(at - 1) not in ("indigenous", "native", "the")
            yield Fix(Tag.PLURALS, at, at + 1, stem, before=min(at, 1), sure=sure)
