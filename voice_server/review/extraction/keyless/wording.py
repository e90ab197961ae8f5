"""Words a span of the learner's as a fact: "fix cars" as a job is "fixes cars"."""

from collections.abc import Callable, Sequence
from re import Match

from memory.diff import Kind
from memory.verification.lexicon import EVENT, JOBS, NAMED_EXAMS, singular
from memory.verification.stance import ADVERB
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import FUNCTION_WORDS, PREPOSITIONS, stem, stems
from voice_server.lesson.inflection import gerund, plural, third_person
from voice_server.lesson.vocabulary import VERB, base_form, bases, headwords
from voice_server.review.extraction.keyless.phrases import with_article
from voice_server.review.extraction.reader.encoding import Slot

KINDS: dict[Slot, Kind] = {
    "like": "like",
    "interest": "interest",
    "pet": "pet",
    "relative": "family",
    "status": "family",
    "job": "work",
    "workplace": "work",
    "duty": "work",
    "student": "school",
    "subject": "school",
    "goal": "goal",
}

# Verbs even with no "to", as in "I like ride bike".
_BARE_VERBS = word_set("""
    play watch listen read cook bake swim run jog walk hike ski surf sing draw paint write ride knit
    sew drive climb study go collect teach sell make take eat travel""")
_POINTS_ELSEWHERE = cue(
    r"(?-i:(?<!make )it|It|us)|its|them|that|this|these|those|you|your|him|her|his|t?here"
)
_VAGUE = stems("""
    thing stuff one something anything everything lot kind place hobby job work time part part-time
    go do make take get have play watch listen see use be""")
_COUNTED_PLACES = word_set("""
    company firm bank shop store office hospital clinic school university college factory hotel
    restaurant cafe café bakery bar agency department team lab laboratory library museum pharmacy
    supermarket warehouse farm salon studio startup centre center kindergarten garage""")
_WITHOUT_A_POST = pattern(r"retired|unemployed|self-employed|(?:in )?between jobs|jobless|out of")
_AT_HOME = pattern(r"house\w+|homemaker|stay|(?:full-time )?(?:mum|mom|mother|dad)|.*\bowner$")
_A_PUPIL = cue(r"""
    students?|pupil|freshman|sophomore|junior$|senior$|undergrad\w*|postgrad\w*|grader|schooler
    |candidate|major|apprentice|trainee""")
_A_NATION = pattern(
    r"(?:\w+(?:ish|ese)|\w*[^c]ian|\w+(?:[^r]man|can|ean)|french|dutch|thai|greek)$"
)
_A_FIELD = pattern(r"\w+(?:ion|ing|ment|ity|ible)$")
_BEFORE_A_VERB = pattern(rf"(?:^| )(?:(?<!listen )(?<!listening )to|i|we|can|am) {ADVERB}$")
_A_YEAR = cue(r"grade|year|form|class|semester|term|\S+-(year|grade)")


def worded(slot: Slot, before: Sequence[str], words: Sequence[str]) -> str:
    """`before` is the sentence up to the span. Empty if the words cannot stand alone."""
    words = [word for word in words if word != '"']
    words = words[1:] if words[:1] == ["to"] else words
    is_a_title = len(words) > 1 and all(word.istitle() for word in (words[0], words[-1]))
    while words and not is_a_title and _is_loose(words[-1]):
        words.pop()
    is_vague = stems(" ".join(words)) <= _VAGUE and JOBS.isdisjoint(words)  # A builder "makes".
    if is_vague and (slot in ("like", "interest") or len(words) < 2):
        return ""
    if slot == "workplace":  # "At this little school" introduces one.
        words = pattern(r"\bthis (?=\S+ \S)(.*)").sub(_indefinite, " ".join(words)).split()
    if not words or (_POINTS_ELSEWHERE.search(" ".join(words)) and not is_a_title):
        return ""
    if not is_a_title and _is_only_capitalised(slot, words[0], is_first=not before):
        words[0] = words[0].casefold()
    verb = "" if is_a_title else _verb(slot, before, words)
    return _WORDINGS[slot](" ".join(words), verb).replace(" ,", ",")


def _indefinite(phrase: Match[str]) -> str:
    return with_article(phrase[1])


def _is_loose(word: str) -> bool:
    is_particle = word in ("out", "up", "off", "around", "outside", "IT", "US")
    return not is_particle and (word.casefold() in FUNCTION_WORDS or word in ",.?!:;(")


def _is_only_capitalised(slot: Slot, word: str, *, is_first: bool) -> bool:
    """Whether a word has its capital from the start of a sentence, or by a slip."""
    if not word.istitle() or slot in ("job", "relative", "duty", "status"):
        return word.istitle() and not _A_NATION.match(word)
    is_common = base_form(word) in headwords() and not _A_NATION.match(word)
    return is_common and (is_first or slot not in ("like", "workplace", "goal"))


def _verb(slot: Slot, before: Sequence[str], words: list[str]) -> str:
    """The base form of the first word, if that is a verb. "Star Wars" and "rock" are not."""
    first = words[0]
    base = first if VERB in headwords().get(first, {}) else bases(VERB).get(first, "")
    follows_a_subject = _BEFORE_A_VERB.search(" ".join(before) + " ")
    match slot:
        case "duty":
            is_a_noun = first in FUNCTION_WORDS or _A_FIELD.match(first)
            return base or (first if follows_a_subject and not is_a_noun else "")
        case "student":
            return base if base in ("go", "study", "attend", "do", "take") else ""
        case "goal":
            return "" if first.endswith("ing") and EVENT.fullmatch(words[-1]) else base
    is_an_outing = len(words) == 1 and follows_a_subject and before[-2:-1] == ("go",)
    is_bare = first in _BARE_VERBS and " ".join(words[1:2]) not in ("music", "books", "club")
    return base if (follows_a_subject and not is_an_outing) or is_bare else ""


def _with_verb(text: str, verb: str) -> str:
    return " ".join([verb, *text.split()[1:]])


def _impersonal(text: str) -> str:
    return pattern(r"\b(?:my|our) ").sub("", cue(r"(my|our) own").sub("their own", text))


def _liking(text: str, verb: str) -> str:
    if verb and not text.split()[0].endswith("ing"):
        text = _with_verb(text, gerund(verb))
    text = pattern(r"^(?:going (?:to |for )?|doing )(?=\w+ing$)|^(?:an?|some|many) ").sub("", text)
    text = pattern(r"^reading (?:an? |many |some |the )?books?$").sub("reading", text)
    text = pattern(r"^listening (?!to\b)").sub("listening to ", text)
    return _impersonal(text)


def _counted(text: str, _: str) -> str:
    *describing, noun = pattern(r"^(?:an?|one|1|my|our|the) ").sub("", text).split()
    noun = noun.removesuffix("'s").removesuffix("'")
    if stem(noun).isdecimal() or singular(noun) in ("family", "pet", "friend"):
        return ""
    if describing and stem(describing[0]).isdecimal() and not cue(r"years?|yr").search(text):
        is_bare = not noun.endswith("s") and singular(noun) == noun.casefold()
        return " ".join([*describing, plural(noun) if is_bare else noun])
    phrase = " ".join([*describing, noun])
    is_plural = singular(noun) != noun.casefold() or pattern(r".*[^su]s$|.* and |many ").match(
        phrase
    )
    return phrase if is_plural else with_article(phrase)


def _status(text: str, _: str) -> str:
    return with_article(text) if cue(r"only child|single \w+").search(text) else _impersonal(text)


def _job(text: str, _: str) -> str:
    if _WITHOUT_A_POST.match(text):
        return text
    *describing, title = text.split()
    if cue(r"jobs?|work|not|no|my|in|\d+").search(text):
        return ""
    if _A_FIELD.match(title) and title not in JOBS:
        return f"works in {text}"
    post = with_article(" ".join([*describing, singular(title) if title.islower() else title]))
    return post if _AT_HOME.match(text) else f"works as {post}"


def _workplace(text: str, _: str) -> str:
    """ "For trading company" as "works for a trading company"."""
    first, _, rest = text.partition(" ")
    preposition, named = (
        (first.casefold(), rest) if first.casefold() in PREPOSITIONS else ("", text)
    )
    preposition = {"of": "for", "by": "for", "to": "at"}.get(preposition, preposition)
    is_counted = named.rpartition(" ")[2] in _COUNTED_PLACES
    if is_counted and not pattern(r"(?:the|one|my|our)\b|\S+'s").match(named):
        named = with_article(named)
    is_a_field = not is_counted and named.islower() and not pattern(r"(?:an?|the) ").match(named)
    return f"works {preposition or ('in' if is_a_field else 'at')} {_impersonal(named)}"


def _duty(text: str, verb: str) -> str:
    if verb:
        return _impersonal(_with_verb(text, third_person(verb)))
    return text if cue(r"in charge|responsible").match(text) else _workplace(text, "")


def _student(text: str, verb: str) -> str:
    if verb:
        return _duty(text, verb)
    text = pattern(r"^(?:in|at|to) |\b(?:the|my) ").sub("", text)
    if pattern(r"(?:an? )?(?:school|students?)$").match(text):
        return ""  # A stock fact covers these, where nothing fuller is known.
    if _A_PUPIL.search(text):
        return with_article(pattern(r"students\b").sub("student", text))
    if _A_YEAR.search(text):
        return f"in {text}"
    is_a_school = cue(r"school|university|uni|college|kindergarten|academy").search(text)
    return f"goes to {text}" if is_a_school else _subject(text, "")


def _subject(text: str, _: str) -> str:
    if cue(r"classes|lessons").search(text):
        return f"takes {text}"
    if cue(r"course|class|degree|diploma|phd|mba|doctorate|master\S*|bachelor\S*").search(text):
        degree = pattern(r"(master|bachelor)$").sub(r"\1's", text)
        return f"is doing {with_article(degree)}"
    return f"studies to be {with_article(text)}" if text.split()[-1] in JOBS else f"studies {text}"


def _goal(text: str, verb: str) -> str:
    if text.casefold() in NAMED_EXAMS:
        return text.upper()
    if verb:
        text = pattern(r"^be (?=an? )").sub("become ", _with_verb(text, verb))
        bare_job = pattern(r"(?:be|become) (?!an? |the )(.+)").match(text)
        is_a_job = bare_job and text.split()[-1] in JOBS
        return f"become {with_article(bare_job[1])}" if bare_job and is_a_job else _impersonal(text)
    if text.split()[-1] in JOBS:
        return f"become {with_article(text)}"
    if EVENT.fullmatch(pattern(r"^(?:an?|the) ").sub("", text)):
        return ""  # A bare "test" is a goal only with a date or a plan, which `aims` looks for.
    return with_article(text) if pattern(r"(?-i:[a-z]+[^sg])$").match(text) else _impersonal(text)


_WORDINGS: dict[Slot, Callable[[str, str], str]] = {
    "like": _liking,
    "interest": _liking,
    "pet": _counted,
    "relative": _counted,
    "status": _status,
    "job": _job,
    "workplace": _workplace,
    "duty": _duty,
    "student": _student,
    "subject": _subject,
    "goal": _goal,
}
