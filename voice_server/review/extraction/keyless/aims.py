"""Words what the learner is working on: coming events, open loops, hard words and the topic."""

from collections import Counter
from collections.abc import Iterator

from memory.dates import find_expression
from memory.diff import Proposal
from memory.verification.call import Call
from memory.verification.coursework import THEMES
from memory.verification.goals import Aim
from memory.verification.lexicon import EVENT, NAMED_EXAMS
from memory.verification.stance import LEARNER
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import FUNCTION_WORDS, stems
from voice_server.review.extraction.keyless.phrases import addition, trimmed, with_article

MENTIONS_FOR_A_TOPIC = 3

_ALWAYS_A_GOAL = cue(
    r"exams?|examinations?|tests?|interviews?|presentations?|audition|viva|finals|midterms?"
)
_NOT_DESCRIBING = FUNCTION_WORDS | word_set("""
    got take taking sit pass passing give giving make big important next first one another new
    upcoming difficult hard real prepare preparing practise practice attend need want tomorrow ,
    get win go start finish fail""")
_LENGTHS = word_set("day days week weeks month months")
_LATER = r"next (?:time|lesson|call|class)|another (?:time|day)|later"
_OPEN_LOOPS = tuple(
    map(
        pattern,
        (
            rf"(?=.*\b(?:{_LATER})\b).*?\b(?:talk(?: more)? about|practi[sc]e|work on|discuss"
            rf"|continue(?: with)?|learn(?: about)?|go over|try) (?P<what>.+)",
            r".*\b(?:come|get) back to (?P<what>.+)",
            rf"{LEARNER}(?:(?:do not|never) know|am not sure|(?:want|need) to (?:learn"
            rf"|know)) (?P<what>how to (?!say|spell|call|put|describe|express)\w+ .+)",
            rf"{LEARNER}(?:(?:want|need) to (?:practi[sc]e|work on)|need help with|struggle with"
            rf"|have (?:trouble|problems?|difficulty) (?:with|in)) (?P<what>.+)",
        ),
    )
)
_WORD_QUESTIONS = tuple(
    map(
        pattern,
        (
            r'what (?:does |do |is )?(?:the word )?(?:" )?(?P<word>[\w-]+'
            r'(?: [\w-]+)?) (?:" )?means?\b',
            r"(?:what means?|meaning of|(?:to|you|i) (?:pronounce|spell)|not (?:know"
            r'|understand) the word) (?:the word )?(?:" )?(?P<word>[\w-]+)(?: ")?(?: [?.,]|$)',
        ),
    )
)


def events(call: Call) -> Iterator[Proposal]:
    values = [(value, aim.clause) for aim in call.aims if (value := _event(aim))]
    has_named_exam = any(value.casefold() in NAMED_EXAMS for value, _ in values)
    for value, clause in values:
        is_repeat = any(stems(value) < stems(other) for other, _ in values)
        if not is_repeat and not (has_named_exam and stems(value) == stems("exam")):
            yield addition("goal", value, clause)


def _event(aim: Aim) -> str:
    tokens = aim.text.split()
    if named := next((token for token in tokens if token.casefold() in NAMED_EXAMS), None):
        return named.upper()
    index = next((i for i in reversed(range(len(tokens))) if EVENT.fullmatch(tokens[i])), None)
    if index is None or cue(r"course|class|experience|skills?|room|results?|scores?").match(
        " ".join(tokens[index + 1 :])
    ):
        return ""
    date = find_expression(f"{aim.text} . {aim.more}") or ""
    is_prepared_for = cue(
        r"prepar\w+|pass|(study|studying|ready|nervous|worried) (for|about)|goal"
    ).search(aim.text)
    is_announced = cue(r"have|got|take|taking|give|giving").search(aim.text) and not tokens[
        index
    ].endswith("s")
    if cue("today").search(aim.clause.sentence) and date.casefold() in ("", "today"):
        return ""
    if date and index and tokens[index - 1] == "in":
        return ""
    if not date and not (
        _ALWAYS_A_GOAL.fullmatch(tokens[index]) and (is_prepared_for or is_announced)
    ):
        return ""
    start = index
    while start and index - start < 2:
        word = tokens[start - 1].casefold()
        if (
            word in _NOT_DESCRIBING
            or word in date.casefold().split()
            or word in _LENGTHS
            or "'" in word
        ):
            break
        start -= 1
    phrase = " ".join(tokens[start : index + 1])
    if phrase.casefold() == "interview" and cue(r"job|position|company").search(aim.text):
        return "job interview"
    return phrase if start < index or phrase.endswith("s") else with_article(phrase.casefold())


def open_loops(call: Call) -> Iterator[Proposal]:
    for clause in call.clauses:
        found = next(
            filter(
                None,
                (each.match(text) for each in _OPEN_LOOPS for text in (clause.text, clause.whole)),
            ),
            None,
        )
        what = trimmed(cue(rf"{_LATER}|,|please|with you").split(found["what"])[0]) if found else ""
        is_vague = cue("it|this|that|them|you|something").search(what)
        if (
            stems(what) - stems("english more speaking")
            and not is_vague
            and not _is_a_goal(what, call)
        ):
            yield addition("open_loop", pattern(r"^(?:for|about|with) ").sub("", what), clause)


def _is_a_goal(phrase: str, call: Call) -> bool:
    return any(stems(phrase) & stems(_event(aim)) and find_expression(phrase) for aim in call.aims)


def words(call: Call) -> Iterator[Proposal]:
    for clause in call.clauses:
        for question in _WORD_QUESTIONS:
            if (found := question.search(clause.sentence)) and stems(found["word"]):
                yield addition("word", found["word"].casefold(), clause)


def topic(call: Call) -> Iterator[Proposal]:
    """The everyday theme that the learner came back to most."""
    real = [clause for clause in call.clauses if clause.stance != "unreal"]
    mentions = [
        (theme, clause)
        for clause in real
        for theme, marks in THEMES.items()
        if marks & stems(clause.text)
    ]
    for theme, count in Counter(theme for theme, _ in mentions).most_common(1):
        if count >= MENTIONS_FOR_A_TOPIC:
            yield addition("topic", theme.split()[0], next(c for t, c in mentions if t == theme))
