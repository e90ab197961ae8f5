"""Compares wordings by the stems of their content words."""

import re
from functools import lru_cache

from memory.verification.text import tidy, word_set

DETERMINERS = word_set(
    "a an the my our your his her their its this that these those some any whose"
)
PREPOSITIONS = word_set("""
    of in on at to for from with by about as into near around over under after before during
    toward towards against among upon per via
    through like than without since until between across""")
PRONOUNS = word_set("i me we us you he him she it they them myself mine who which what")
AUXILIARIES = word_set("am is are was were be been being do does did have has had having")
CONJUNCTIONS = word_set("and or but so because if when while although though where how")
MODALS = word_set("will would can could should may might must shall")
ADVERBS = word_set("""
    really also just still actually currently now usually often sometimes always very quite
    absolutely totally truly simply especially mostly mainly basically definitely too both all
    recently already finally only even much kinda honestly generally normally particularly
    personally super pretty rather lately nowadays""")
FUNCTION_WORDS = (
    DETERMINERS | PREPOSITIONS | PRONOUNS | AUXILIARIES | CONJUNCTIONS | MODALS | ADVERBS
)
_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_DIGITS = {
    word: str(number)
    for words in (_NUMBERS, _ORDINALS)
    for number, word in enumerate(words.split(), 1)
}
# Each group counts as its first word.
_SAME = """
    mother mom mum mommy mummy mama ma, father dad daddy papa, child children childrens kid,
    wife wives, grandmother grandma granny nana, grandfather grandpa granddad grandad, husband
    hubby, grandchild grandchildren grandkid, older elder eldest oldest, younger youngest,
    sister sis, dog puppy pup doggy doggie, cat kitten kitty, rabbit bunny, mouse mice, turtle
    tortoise, film movie cinema, football soccer, television tv telly, math maths mathematics,
    bicycle bike cycling cyclist biking cycle, photo photograph photography photographer,
    university uni college, exam examination test, job work career profession occupation, shop
    store, company firm business corporation, doctor physician dr, vet veterinarian veterinary,
    tech technician, ski skier, programmer developer coder coding programming dev, car
    automobile, holiday vacation, travel trip, run ran jog, sing song, teach taught, write wrote
    written, buy bought, eat ate, take took taken sit, speak spoke spoken talk conversation
    conversational, go went gone going goes, fluent fluency fluently, abroad overseas, apartment
    flat, color colour, theater theatre, practice practise rehearse, study learn learnt, big
    large huge, small little tiny, grey gray, class lesson course, salary pay wage, boss
    supervisor, colleague coworker co-worker workmate, presentation present, pronounce
    pronunciation, improve better, move relocate immigrate emigrate, usa america states, uk
    britain england, abroad international, science scientist, medicine medical, finance
    financial, confident confidence, sell sale sold salesman saleswoman salesperson, cook chef
    cookery, housewife homemaker, own owner, game gaming gamer, marry married marriage wedding,
    nervous worried worry anxious, waiter waitress, actor actress, police policeman policewoman
    cop, not no never, license licence, standup stand-up, cafe café, food cuisine dish, client
    customer, yr year, old aged age, economy economics, law legal, hike hiker trek hillwalking,
    sweet dessert, guitar guitarist, piano pianist, drum drummer, dentist dentistry dental, gym
    workout, mba master, sea ocean, live stay reside, web website, centre center, final last, 1
    freshman, 2 sophomore, read bookworm, phone telephone, email e-mail mail, fix repair mend,
    deliver delivery, apply application, begin start, buy purchase, neighbour neighbor, pharmacy
    pharmacist, nurse nursing, sport athletics, primary elementary, history historical, japan
    japanese, china chinese, italy italian, korea korean, france french, spain spanish, germany
    german, mexico mexican, india indian, thailand thai, outdoors outside outdoor, cake cupcake,
    make build create, raise rise, hr personnel, phd doctoral doctorate, remote remotely,
    graduate grad postgraduate postgrad, advertising ad advert"""
_ENDINGS = (
    (re.compile(r"'s?$"), ""),
    (re.compile(r"(?<=\w\w)(ies|ied|ie)$"), "y"),
    (re.compile(r"(?<=\w\w[^su])s$"), ""),
    (re.compile(r"(?<=\w{3})(ing|ed)$"), ""),
    (re.compile(r"(?<=\w{3})e$"), ""),
    (re.compile(r"(?<=\w{4})(ation|ionist|ion|ment|ist|ian|ant|ancy|er|or|al|ic|ity)$"), ""),
    (re.compile(r"(?<=\w{4})(at|(?<=\w{5})y)$"), ""),
    (re.compile(r"(\w)\1$"), r"\1"),
)


def _strip_endings(word: str) -> str:
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word


_SYNONYMS = {
    _strip_endings(word): _strip_endings(group.split()[0])
    for group in _SAME.split(",")
    for word in group.split()
}


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """One key for a word's inflections, close derivations and synonyms."""
    word = word.casefold()
    if number := re.fullmatch(r"(\d+)(st|nd|rd|th)?", _DIGITS.get(word, word)):
        return number[1]
    stripped = _strip_endings(word)
    return _SYNONYMS.get(stripped, stripped)


def content_words(text: str) -> list[str]:
    words = re.split(r"[ -]", tidy(text))
    return [
        word
        for word in words
        if any(letter.isalnum() for letter in word)
        and (word.casefold() not in FUNCTION_WORDS or word in ("IT", "US"))
    ]


@lru_cache(maxsize=16384)
def stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in content_words(text))


def drop_cached_words() -> None:
    """The caches hold the learner's sentences, which must not outlive the review."""
    stem.cache_clear()
    stems.cache_clear()


# A value may speak of the learner in the third person.
_NARRATION = stems("learner user learner's person")


def gist(value: str, frame: str = "", vague: str = "") -> frozenset[str]:
    """What a value claims. Frame words claim nothing; vague ones count only when alone."""
    claimed = stems(value) - stems(frame) - _NARRATION
    return claimed - stems(vague) or claimed


def follows(value: str, source: str, frame: str = "", vague: str = "") -> bool:
    """Whether the value claims something, and all of it is in the source."""
    claimed = gist(value, frame, vague)
    return bool(claimed) and claimed <= stems(source)


def share(part: str, whole: str) -> float:
    """How much of one text's wording is in another, from 0 to 1."""
    wanted, present = stems(part), stems(whole)
    if not wanted:
        wanted, present = (frozenset(tidy(text).casefold().split()) for text in (part, whole))
    return len(wanted & present) / len(wanted) if wanted else 0
