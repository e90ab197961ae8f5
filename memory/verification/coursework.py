"""Checks what a review says about the lesson itself: open loops, topics, words and strengths."""

from collections.abc import Sequence

from memory.verification.clauses import Clause
from memory.verification.lexicon import ANIMALS, EVENT, JOBS, PASTIMES, RELATIVES
from memory.verification.text import cue, tidy
from memory.verification.words import follows, share, stems

LONGEST_OPEN_LOOP = 10  # Words.
LETTERS_OF_A_HARD_WORD = 8

_SETTLED = cue(r"""
    done|finished|solved|sorted|figured|enough|(not|no) (longer )?need|no longer|any more
    |went (\w+ )?well|(feel|am) (\w+ )?(ready|confident|fine|better)|(understand|know|can) .*now
    |now i (understand|know|can)""")
_TOPIC_FRAME = "talk discuss practice chat learner plans favourite daily life preparation describe"
_THEME_WORDS = {
    "pets animals": ANIMALS,
    "family": RELATIVES,
    "work career": JOBS
    - {
        "cook",
        "driver",
        "writer",
        "owner",
        "painter",
        "baker",
        "singer",
        "dancer",
        "teacher",
        "photographer",
    }
    | {"job"},
    "hobbies free time interests leisure sports": PASTIMES,
    "food cooking": {"eat", "cook", "dinner", "lunch", "restaurant", "recipe"},
    "travel holidays": {"trip", "visit", "flight", "hotel", "vacation"},
    "school education studies": {"university", "class", "student", "teacher", "exam", "study"},
    "music": {"jazz", "rock", "guitar", "piano", "song", "band", "concert"},
}
THEMES = {theme: stems(" ".join(words)) for theme, words in _THEME_WORDS.items()}
_ASKS_ABOUT_A_WORD = cue(r"""
    means?|meaning|pronounc\w+|pronunciation|spell\w*|words?|(how|what) (\w+ ){1,3}(say|call)
    |what is|understand|phrase|expression|\?""")
# What each strength claims, and what the learner's sentences must show at least twice.
_STRENGTHS = (
    (r"questions?|curious|curiosity", r"(you|your) .*\?"),
    (r"self-correct\w*|corrects?", r"i mean|sorry"),
    (r"reasons?|explain\w*|explanations?|opinions?", r"because|so|i think"),
    (r"link\w*|connect\w*|complex", r"because|although|however|which|while|so"),
    (r"examples?", r"for (example|instance)|such as"),
    (r"long|detail\w*|extended|full|elaborat\w+", r"(\S+ ){14}\S+"),
    (r"polite\w*", r"please|thank you|could you|would you"),
    (r"past|stor(y|ies)|storytelling|narrat\w+", r"\w{3,}ed|went|was|were|had|saw"),
)
_STRENGTH_WORDS = """asks follow up gives uses good well clear clearly answers sentences ideas words
    tells tense own mistakes self speaks makes strong natural naturally requests language errors"""


def is_own_phrase(value: str, clauses: Sequence[Clause]) -> bool:
    """An open loop is said back to the learner, so it stays short and near to their words."""
    said = " ".join(f"{clause.prompt} {clause.sentence}" for clause in clauses)
    return len(value.split()) <= LONGEST_OPEN_LOOP and share(value, said) >= 0.5


def is_settled(value: str, clause: Clause) -> bool:
    is_said = clause.stance in ("stated", "past", "denied") and _SETTLED.search(clause.text)
    is_undone = cue(r"yet|still|not (\w+ )?(done|finished|ready|confident|understand|know)").search(
        clause.text
    )
    return bool(is_said and not is_undone) and follows(value, clause.sentence)


def is_topic(value: str, clauses: Sequence[Clause]) -> bool:
    """The learner talked about it. A question of the tutor's counts once it gets a real answer."""
    said = [each.sentence for each in _real(clauses)]
    said += [
        each.prompt
        for each in _real(clauses)
        if each.prompt.endswith("?") and len(stems(each.sentence)) > 2
    ]
    text = " ".join(dict.fromkeys(said))
    themes = [theme for theme, marks in THEMES.items() if marks & stems(text)]
    return follows(
        value, " ".join([text, *themes, "exam" if EVENT.search(text) else ""]), _TOPIC_FRAME
    )


def is_studied_word(value: str, clauses: Sequence[Clause], tutor_said: str) -> bool:
    """The learner asked about it, took it up from the tutor, or reached for a long one."""
    if len(value.split()) > 4 or not stems(value):
        return False
    for clause in clauses:
        is_asked = _ASKS_ABOUT_A_WORD.search(clause.sentence)
        is_heard = follows(value, tutor_said)
        is_hard = (
            len(value) >= LETTERS_OF_A_HARD_WORD
            and value in clause.sentence.split()
            and value.islower()
        )
        if follows(value, clause.sentence) and (is_asked or is_heard or is_hard):
            return True
        if is_heard and cue(r"how (\w+ ){1,2}say|the word for").search(clause.sentence):
            return True
    return False


def is_strength(value: str, clauses: Sequence[Clause]) -> bool:
    """Only a habit that code can count is kept."""
    sentences = {
        clause.place: clause.sentence for clause in clauses if not clause.is_acted
    }.values()
    rest = tidy(value)
    for claim, showing in _STRENGTHS:
        if cue(claim).search(rest):
            if sum(bool(cue(showing).search(sentence)) for sentence in sentences) < 2:
                return False
            rest = cue(claim).sub("", rest)
    return rest != tidy(value) and stems(rest) <= stems(_STRENGTH_WORDS)


def _real(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.text and clause.stance != "unreal"]
