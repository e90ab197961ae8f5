"""What the rules know about single words."""

from functools import cache

from voice_server.lesson import inflection
from voice_server.lesson.vocabulary import NOUN, VERB, bases, headwords, word_level
from voice_server.lesson.word_lists import DATA, wordmap, wordset

COUNTABLE = wordset((DATA / "countable-nouns.txt").read_text(encoding="utf-8"))
UNCOUNTABLE = wordset("""
    advice baggage bread clothing data equipment evidence furniture garbage homework housework
    information jewelry knowledge luggage money music news popcorn progress research rice scenery
    software stuff traffic weather
""")
SOMETIMES_COUNTED = wordset("""
    kind sport game class time cake pizza school college experience shape color size part point
    thing order rock line onion war sale service office brother sister night holiday flat case
""")
MORE_THAN_ONE = wordset("""
    two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
    many several few these those both various
""")
TIME_UNITS = wordset("second minute hour day week month year")
MEASURES = TIME_UNITS | wordset("dollar cent meter metre kilometer kilometre kilo mile inch gram")
DAYS = wordset("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = wordset("""
    january february march april may june july august september october november december
""")
SEASONS = wordset("spring summer autumn fall winter")
TIMES = TIME_UNITS | DAYS | wordset("time night morning afternoon evening weekend today moment")
PUBLIC_PLACES = wordset("""
    airport bank bathroom beach cinema coast countryside gym kitchen library mall office park pool
    station store supermarket theater theatre toilet zoo
""")

PEOPLE = wordset("""
    mother father mom mum dad sister brother son daughter wife husband friend uncle aunt cousin
    grandmother grandfather grandma grandpa boyfriend girlfriend boss teacher
""")
SUBJECTS = wordset("i he she we they")
THIRD_PERSON = wordset("he she it everyone everybody someone somebody nobody everything")
OBJECTS = wordset("me him her us them it you")
BE = wordset("am is are was were 's be been being")
FINITE_BE = BE - {"be", "been", "being"}
HAVE = wordset("have has had")
DO = wordset("do does did")
MODALS = wordset("can could will would shall should may might must")
AUXILIARIES = FINITE_BE | HAVE | DO | MODALS
QUESTION_WORDS = wordset("what where when why how who which")
DEGREE = wordset("very really so quite pretty too more most rather extremely")
FREQUENCY = wordset("always usually often sometimes never rarely seldom normally")
LIKING = wordset("like love hate prefer dislike")
STATES = LIKING | wordset("""
    be have know think want need mean believe remember guess hope understand live seem suppose wish
    recommend miss feel wonder forget agree belong
""")
OBJECT_FORM = wordmap("i:me he:him she:her we:us they:them")
POSSESSIVE = wordmap("i:my he:his she:her we:our they:their")
_PLURAL_ONLY = wordset("people police clothes jeans pants trousers shorts glasses")


def listed_as(word: str, word_class: str) -> bool:
    return word_class in headwords().get(word, ())


def verb_base(word: str) -> str | None:
    if word in BE:
        return "be"
    return bases(VERB).get(word) or (word if listed_as(word, VERB) else None)


def is_plain_verb(word: str) -> bool:
    """A base form that cannot also be a past one, as "put" and "saw" can."""
    return verb_base(word) == word and inflection.past(word) != word


def is_s_form(word: str) -> bool:
    return word == inflection.third_person(verb_base(word) or "?")


def is_past(word: str) -> bool:
    base = verb_base(word)
    return word == "were" or (base not in (None, word) and word == inflection.past(base or ""))


@cache
def _singulars() -> dict[str, str]:
    return bases(NOUN) | {inflection.plural(noun): noun for noun in COUNTABLE}


def singular(word: str) -> str:
    return word if word == "news" else _singulars().get(word, word)


def is_plural(word: str) -> bool:
    return word in _PLURAL_ONLY or singular(word) != word


def is_singular(word: str) -> bool:
    known = word in COUNTABLE or listed_as(word, NOUN)
    unchanging = inflection.plural(word) == word or (word[-1] == "s" and word[-2:] != "ss")
    return known and not is_plural(word) and (word == "bus" or not unchanging)


def indefinite_article(word: str) -> str:
    """The choice goes by sound, not by letter."""
    if word.startswith(("hour", "honest", "honor", "honour", "heir")):
        return "an"
    consonant_sound = ("uni", "use", "usu", "uti", "uk", "ur", "eu", "one", "once")
    if word.startswith(consonant_sound) and not word.startswith(("unim", "unin", "urb", "urg")):
        return "a"
    return "an" if word[0] in "aeiou" else "a"


def is_known(word: str) -> bool:
    return word_level(word) is not None
