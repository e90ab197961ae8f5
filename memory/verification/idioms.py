"""Rewrites idioms and learners' turns of phrase as the plain wording that the checks know."""

from memory.verification.lexicon import EVENT
from memory.verification.mending import mended
from memory.verification.stance import ADVERB
from memory.verification.text import cue

# The day of the asking goes with the asker, or it would date the task.
_SET_A_TASK = rf"""
    (^((yes|yeah|well|so|oh|,) )*|(?<=and )|(?<=but )|(?<=because ))
      ((yesterday|today|this \w+|last week|on \w+day) (, )?)?
      ((my|our|the) (\w+ )?)?(?!(you|nobody|if) )\w+(?<!never)(?<!not)
      [ ]((has|have|just) )*(asked|told|wants?|chose|picked) (me|us)
      [ ](yesterday |today |on \w+day )?to
      (?= (do|give|make|take|sit|prepare|lead|run|attend|(go|come) to|(speak|present) at)
        [ ](\S+ ){{0,3}}{EVENT.pattern})"""
_PLANS = (
    (r"(would|should) (\w+ly )?(like|love) to|wish to", "want to"),
    (r"would (\w+ly )?(like|love)", "want"),
    (r"can not wait (to|for)", "look forward to"),
    (r"\w+ (just )?(invited|called) me (to|for|in for)", "i am invited to"),
    (r"^my boss (has )?(asked|told|wants?) me to(?! (say|repeat|pretend|imagine|be))", "i have to"),
    (_SET_A_TASK, "i have to"),
)
_HOUSEHOLD = (
    (r"(mother|mom|mum|father|dad) of (?!twins)(\w+)(?=$| ,| and| so)", r"\1 of \2 children"),
    (r"am an? (dog|cat) (?:mom|mum|dad|owner) (?:to|of)", r"have a \1 named"),
    (r"(became|am) an? (new )?(father|mother|dad|mum|mom|parent)(?! of| to)", "have got a child"),
    (r"^(happily )?married(?= ,|$)", "i am married"),
    (r"(take|taking) care of(?= .*(mine|my own))", "keeping"),
)
STARTS_A_JOB = cue(r"i start a new job")
_STARTS = rf"""
    (?<!think )(?<!maybe )(?<!maybe , )(?<!perhaps )(?<!hopefully )(?<!hopefully , )(?<!probably )
      i {ADVERB}
      (am {ADVERB}(starting|beginning)|will be starting
      |((will|am (going|about|due) to) {ADVERB})?(start|begin))
      (?!.*\b(if|when|unless|maybe|probably|hope\w*|every|at (\d|(five|six|seven|eight|nine)\b)))
    """.strip()
SOON = r"""
    (tomorrow|soon|next \w+|this (week|month)|on \w+day|in (\w+ ){1,2}(days?|weeks?|months?)
    |(in|on|from) (\w+ ){0,3}
      (january|february|march|april|may|june|july|august|september|october|november|december))\b"""
_EMPLOYER = r"""
    (bakery|bank|company|firm|factory|office|shop|store|supermarket|restaurant|caf[eé]|hotel
    |warehouse|agency|salon|garage|pharmacy|hospital|farm)\b"""
_WORK = (
    (rf"{_STARTS} (an?|my) (new |first )?(job|position|role)", "i start a new job"),
    (
        rf"{_STARTS}( work| working| to work)(?=.*\b{SOON})"
        rf"(?= (at (?!home)|as |(in|for) (\w+ ){{1,2}}{_EMPLOYER}))",
        "i start a new job",
    ),
    (
        rf"{_STARTS}(?= (as an? |at (an?|the) (\w+ )?{_EMPLOYER}))(?=(\S* ){{1,7}}{SOON})",
        "i start a new job",
    ),
    (
        rf"({SOON}) (, )?{_STARTS}( work| working)?(?= at (an?|the) (\w+ )?{_EMPLOYER})",
        r"\1 i start a new job",
    ),
)
_LISTS = (
    (r"(do )?not (only|just)", ""),
    (r"but also|as well as", "and"),
)
# These would read as reports or doubts, but only lead into what the learner means.
_ASIDES = (
    r"i (would|have to|must|should|can|will) (say|admit|tell you)( that)?",
    r"(as|like) i (said|told you|mentioned)|let me tell you|to tell (you )?the truth",
    r"(did i|i (want|forgot) to) (tell you|mention|say)( that)?(?= (i|my)\b)",
    r"(?<!do )you know( that(?= (i|my)\b))?|how (can|do|should) i say$|to be honest",
    r"i (think|guess|believe|suppose)( that)?(?! (of|about)\b)|believe it or not",
    r"^(please )?(remember|do not forget)( that)?(?= (i|my)\b)",
    r"when it comes to|as for|speaking of|(that|which|it) is when",
)
_REWRITES = [(cue(idiom), plain) for idiom, plain in _PLANS + _HOUSEHOLD + _WORK + _LISTS]
_REWRITES += [(cue(aside), ",") for aside in _ASIDES]


def made_plain(sentence: str) -> str:
    sentence = mended(sentence)
    for idiom, plain in _REWRITES:
        sentence = idiom.sub(plain, sentence)
    return sentence
