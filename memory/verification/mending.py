"""Mends the grammar that learners commonly get wrong, so that every check reads one English."""

from memory.verification.lexicon import ANIMALS, JOB, RELATIVES
from memory.verification.stance import ADVERB
from memory.verification.text import cue, one_of

_I = rf"(?P<i>i {ADVERB})"
_STATES = r"belong|live|work|study|love|have|want|enjoy|play|teach|go|major|prepare|learn|need"
_BASE_VERB = r"""
    speak|talk|go|be|become|get|improve|learn|study|pass|take|understand|write|read|travel|live|move
    |work|make|find|have|buy|visit|communicate|practi[sc]e"""
_REQUEST = r"""
    (?:order|book|reserve|know|ask|return|exchange|change|check|pay|cancel|become|introduce
      |(?:buy|have|get) (?:an?|this|that))\b"""
_THING = r"job|work|hobby|hobbies|major|dream|goal|favourite(?: \w+)?"
_NEEDS_AM = rf"""
    \w{{2,}}(?<!br)(?<!sw)ing|an?|student|interested|in (?:\w+ )?(?:school|college|university|grade)
    |(?=\w+(?:er|or|ist|ant|se)(?:$| ,| in| at)){JOB}"""

# In order: each may rely on the ones above it.
_MENDS = (
    # The wrong pronoun, or one too many.
    (r"^me(?: ,)?(?= (?:have|has|like|love|work|want|study|am)\b)", "i"),
    (rf"i(?= (?:{_THING}|{one_of(RELATIVES | ANIMALS)}) (?:is|are|name))", "my"),
    (rf"(my (?:{_THING})) (?:, )?(?:it|that) is", r"\1 is"),
    (r"(?:in )?(?:my|our) (?:house|home) (?:have|has)", "we have"),
    (r"(?:in|at) (?:my|our) (?:house|home|family) (?:, )?there (?:is|are)", "we have"),
    # "Am" where it does not belong, and missing where it does.
    (rf"{_I}(?:is|be)", r"\g<i>am"),
    (rf"am ({ADVERB})({_STATES})s?(?! of)", r"\1\2"),
    (rf"{_I}({_STATES}|like)s", r"\g<i>\2"),
    (rf"{_I}has", r"\g<i>have"),
    (rf"^{_I}({_NEEDS_AM})", r"\g<i>am \2"),
    (r"am marry", "am married"),
    # A missing or wrong small word.
    (rf"(want|need|hope|plan|would like|(?:dream|goal) is) ({_BASE_VERB})", r"\1 to \2"),
    (r"for (be|speak|talk|get|become|understand|communicate|improve|pass|go|learn)", r"to \1"),
    (r"(?:hope (?:that )?i can|must to)", "want to"),
    (rf"(am {ADVERB})(father|mother|dad|mum|mom)(?= of)", r"\1a \2"),
    (r"(have|has) at home", r"\1"),
    (r"(brother|sister) more old(?: than me)?", r"older \1"),
    (rf"(?<=i )like to (?={_REQUEST})(\w+)", r"would like to \1"),
    (r"(live|living) together(?= my)", r"\1 with"),
)
_RULES = [(cue(fault), mend) for fault, mend in _MENDS]


def mended(sentence: str) -> str:
    for fault, mend in _RULES:
        sentence = fault.sub(mend, sentence)
    return sentence
