"""The spelling of English word endings, from a base form."""

import re

from voice_server.lesson.word_lists import DATA, wordmap, wordset

IRREGULAR_VERBS = {
    base: (simple, participle)
    for base, simple, participle in map(
        str.split, (DATA / "irregular-verbs.txt").read_text(encoding="utf-8").splitlines()
    )
}
IRREGULAR_PLURALS = wordmap("""
    child:children person:people foot:feet tooth:teeth mouse:mice goose:geese man:men woman:women
    businessman:businessmen policeman:policemen gentleman:gentlemen fisherman:fishermen
    salesman:salesmen fireman:firemen freshman:freshmen grandchild:grandchildren life:lives
    wife:wives housewife:housewives knife:knives leaf:leaves half:halves shelf:shelves
    bookshelf:bookshelves thief:thieves wolf:wolves loaf:loaves scarf:scarves potato:potatoes
    tomato:tomatoes hero:heroes mango:mangoes volcano:volcanoes mosquito:mosquitoes quiz:quizzes
    stomach:stomachs crisis:crises analysis:analyses phenomenon:phenomena criterion:criteria
    fish:fish sheep:sheep deer:deer series:series species:species aircraft:aircraft
""")
IRREGULAR_DEGREES = {
    "good": ("better", "best"),
    "bad": ("worse", "worst"),
    "far": ("further", "furthest"),
}
_STRESSED_LAST = wordset("""
    admit begin commit control equip forbid forget occur omit patrol permit prefer program propel
    refer regret submit transfer transmit upset
""")
_SHORT_VOWEL_STEM = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")


def _doubled(base: str) -> str:
    doubles = base in _STRESSED_LAST or _SHORT_VOWEL_STEM.fullmatch(base)
    return base + base[-1] if doubles else base


def _before_e(base: str) -> str:
    if _CONSONANT_Y.search(base):
        return base[:-1] + "i"
    return base[:-1] if base.endswith("e") else _doubled(base)


def with_s(base: str) -> str:
    if _CONSONANT_Y.search(base):
        return base[:-1] + "ies"
    return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh")) else "s")


def with_ed(base: str) -> str:
    return _before_e(base) + "ed"


def plural(noun: str) -> str:
    return IRREGULAR_PLURALS.get(noun) or with_s(noun)


def third_person(verb: str) -> str:
    return {"be": "is", "have": "has", "do": "does", "go": "goes"}.get(verb) or with_s(verb)


def past(verb: str) -> str:
    if verb == "be":
        return "was"
    return IRREGULAR_VERBS[verb][0] if verb in IRREGULAR_VERBS else with_ed(verb)


def participle(verb: str) -> str:
    if verb == "be":
        return "been"
    return IRREGULAR_VERBS[verb][1] if verb in IRREGULAR_VERBS else with_ed(verb)


def gerund(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    if verb.endswith("e") and not verb.endswith(("ee", "oe", "ye")) and verb != "be":
        return verb[:-1] + "ing"
    return _doubled(verb) + "ing"


def degrees(adjective: str) -> tuple[str, str]:
    """The comparative and superlative, as a short adjective would form them."""
    stem = _before_e(adjective)
    return IRREGULAR_DEGREES.get(adjective) or (stem + "er", stem + "est")
