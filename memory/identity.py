"""When two wordings are one fact, and when two facts cannot both be true."""

import re

from memory.diff import Kind
from memory.text import stem, stems, words

Terms = frozenset[str]
JOB = "the current job"

_FILLER = stems(
    "a an the my our his her their its i we he she it they me is are am was were be has have had "
    "got of in on at to for from with as by about and or who that this very really also another "
    "other named called name like love enjoy fan favourite favorite play watch eat listen go going "
    "do doing want take pass prepare preparation practise practice study improve exam test english "
    "pet game learner upcoming"
)
_SYNONYMS = {
    stem(word): stem(meaning)
    for meaning, others in {
        "dog": "puppy doggy pup",
        "cat": "kitten kitty",
        "rabbit": "bunny",
        "mother": "mum mom mummy mommy mama",
        "father": "dad daddy papa",
        "grandmother": "grandma granny",
        "grandfather": "grandpa granddad",
        "child": "children kid",
        "movie": "film",
        "football": "soccer",
        "university": "uni college",
        "2": "two second",
        "3": "three third",
        "4": "four fourth",
        "5": "five fifth",
        "6": "six sixth",
        "7": "seven seventh",
        "8": "eight eighth",
        "9": "nine ninth",
        "10": "ten tenth",
        "11": "eleven eleventh",
        "12": "twelve twelfth",
    }.items()
    for word in others.split()
}
_SPECIES = stems(
    "dog cat rabbit hamster fish goldfish bird parrot turtle tortoise horse pony snake lizard "
    "mouse rat pig chicken duck frog ferret"
)
_ONLY_ONE = stems("mother father wife husband partner boyfriend girlfriend")
_SCHOOL_STAGES = stems("kindergarten primary elementary middle junior high secondary university")
_WORKS = re.compile(r"\b(?:work(?:s|ing)?|job|employed) (?=as|at|in|for|is)", re.IGNORECASE)
_WORK_DETAIL = stems(
    "boss colleague coworker shift hour commute remotely home overtime weekend used former "
    "formerly previously worked retired"
)
_ANY_JOB = stems("work job full part time online")
_NAMED = re.compile(r"\b(?:named|called|name is) (\S+)", re.IGNORECASE)
_BESIDE_SPECIES = re.compile(r"^(\S+?),? (?:the |my |a |\()\w+|[a-z][,:]? \(?([A-Z]\w+)\)?$")


def terms(text: str) -> Terms:
    """The words that carry a value's meaning, so that "TOEFL exam" is "TOEFL"."""
    found = {_SYNONYMS.get(word, word) for word in stems(_WORKS.sub("", text))}
    if "interview" in found:
        found.discard("job")
    return frozenset(found - _FILLER or found)


def name(kind: Kind, value: str) -> str | None:
    """The name of the pet or relative that a value is about."""
    if kind not in ("pet", "family"):
        return None
    match = _NAMED.search(value) or (_BESIDE_SPECIES.search(value) if kind == "pet" else None)
    found = words(match[match.lastindex or 0]) if match else []
    return stem(found[0]) if found and stem(found[0]) not in _SPECIES | _FILLER else None


def group(kind: Kind) -> str:
    """Kinds that a model, or a learner, may take for each other."""
    return "like" if kind == "interest" else kind


def is_refinable(kind: Kind) -> bool:
    """More words say more about one dog, but "table tennis" is not more about "tennis"."""
    return kind in ("goal", "open_loop", "pet", "family", "school", "work")


def same(kind: Kind, one: str, other: str) -> bool:
    if kind == "word":
        return words(one) == words(other)
    if kind == "topic":
        return stems(one) == stems(other)
    first, second = terms(one), terms(other)
    if not is_refinable(kind):
        return first == second
    if first <= second or second <= first:
        return True
    if kind != "pet" or not name(kind, one) or name(kind, one) != name(kind, other):
        return False
    return len((first | second) & _SPECIES) <= 1


def slot(kind: Kind, value: str) -> str | None:
    """Facts that share a slot contradict each other: the job, a dog's name, how many sisters."""
    if not is_refinable(kind) or kind == "open_loop":
        return None
    found = terms(value)
    if kind == "work":
        return None if found & _WORK_DETAIL or found <= _ANY_JOB else JOB
    if name(kind, value) and (who := found & (_SPECIES if kind == "pet" else _ONLY_ONE)):
        return f"name of {min(who)}"
    if kind == "school" and (found & _SCHOOL_STAGES or "grad" in found):
        return "stage of school"
    numbers = {term for term in found if term[0].isdigit()}
    return f"number of {' '.join(sorted(found - numbers))}" if numbers else None
