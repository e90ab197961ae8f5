"""Trims a learner's words to a short phrase that reads well on its own."""

from memory.diff import Kind, Proposal
from memory.verification.clauses import Clause, without_openers
from memory.verification.text import cue, pattern
from memory.verification.words import FUNCTION_WORDS
from voice_server.lesson.vocabulary import base_form, headwords

_TRAILING = cue(r"""
    very much|so much|a lot|(the )?(most|best)$|too|as well|also|now|right now|these days|nowadays
    |recently|currently|actually|though|tho|really|especially|mostly|mainly|usually|sometimes|often
    |always|better$|more$|myself|yes|yeah|here|there|again|today|tonight|lately|most of the time
    |(two|three|four|five)$|anyway|a (little|bit)$|(part|full)[- ]time$|of course|period$|either
    |at the moment|all the time|all day|every \w+|(\w+ or )?\w+ (times|days a)|once|twice|since
    |for (about |over |almost |the (last|past) )?(\S+ )?(years?|months?|weeks?|hours)
    |(in|on|during|at) (my |the )?
      (free|spare|leisure|weekends?|\w+days?|evenings?|mornings?|night|holidays?)
    |for (fun|a living|work|sure|example|instance|now)|to relax|(and )?so on|etc|et ?cetera
    |(and|or) (stuff|something)|that|so|as long|[:;()]""")


def trimmed(text: str) -> str:
    """The text up to its first aside, without loose words at the end."""
    words = _TRAILING.split(text.replace('" ', "").replace(' "', ""))[0].split()
    while (
        words and words[-1] not in ("IT", "US") and words[-1].casefold() in FUNCTION_WORDS | {","}
    ):
        words.pop()
    return " ".join(words)


def with_article(phrase: str) -> str:
    phrase = pattern(r"^(?:an?|the) ").sub("", phrase)
    is_vowel = pattern(r"(?!uni|eu|one|us)[aeiou]|hour|(?-i:[FHLMNRSX][A-Z])|8|11|18").match(phrase)
    return f"{'an' if is_vowel else 'a'} {phrase}"


def addition(kind: Kind, value: str, clause: Clause) -> Proposal:
    first = without_openers(clause.sentence).partition(" ")[0]
    is_name = kind in ("pet", "family") or base_form(first.casefold()) not in headwords()
    if (
        first.istitle()
        and first != "I"
        and not is_name
        and not pattern(r"\S+ (?-i:[A-Z])\w").match(without_openers(clause.sentence))
    ):
        value = value.replace(first, first.casefold())  # It was only the start of a sentence.
    return Proposal(op="add", kind=kind, value=value.replace(" ,", ","), evidence=clause.sentence)
