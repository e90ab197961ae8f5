"""Words the learner's pets and relatives: "a dog named Bruno", "two older sisters"."""

from collections.abc import Iterator

from memory.diff import Proposal
from memory.verification.beings import Being, is_a
from memory.verification.call import Call
from memory.verification.lexicon import ANIMALS
from memory.verification.names import lost_name
from memory.verification.text import cue, word_set
from memory.verification.words import stem, stems
from voice_server.lesson.inflection import plural
from voice_server.review.extraction.keyless.details import TAKEN_FOR_GRANTED
from voice_server.review.extraction.keyless.phrases import addition, with_article

_WORTH_KEEPING = ANIMALS - {"pet"} | word_set("""
    older younger elder little big twin baby half step black white brown grey gray ginger golden
    orange german french persian guinea border tropical""")


def pets_and_family(call: Call) -> Iterator[Proposal]:
    present = [being for being in call.beings if being.clauses and not being.is_gone]
    for being in present:
        if not _adds_nothing(being, present) and (proposal := _proposal(being)):
            yield proposal


def _adds_nothing(being: Being, present: list[Being]) -> bool:
    """ "Children" beside "two sons", or "my girl", who could be anyone."""
    if being.names or being.known_as:
        return False
    if being.noun in ("boy", "girl", "partner", "baby"):
        had = cue(
            rf"(have|got|live with) (\S+ ){{0,4}}(?<!few ){being.noun}s?|my \w+ {being.noun}s"
        )
        return not any(had.search(clause.text) for clause in being.clauses)
    others = [other for other in present if other is not being and is_a(other.noun, being.noun)]
    is_vague = being.count is None or being.noun in ("pet", "sibling")
    return is_vague and any(other.count or other.noun != being.noun for other in others)


def _proposal(being: Being) -> Proposal | None:
    value, clause = _value(being), being.clauses[-1]
    if not being.known_as:
        return addition(being.kind, value, clause) if value else None
    is_renamed = not stems(" ".join(being.names)) <= stems(being.known_as)
    if value and (is_renamed or stems(being.known_as) < stems(value)):
        return Proposal(
            op="correct",
            kind=being.kind,
            value=value,
            replaces=being.known_as,
            evidence=clause.sentence,
        )
    # The entry that holds a lost name is closed, but the pet is still there.
    lost = stems(" ".join(lost_name(each.text) for each in being.clauses))
    kept = value if value and lost & stems(being.known_as) else being.known_as
    return Proposal(op="reinforce", kind=being.kind, value=kept, evidence=clause.sentence)


def _value(being: Being) -> str:
    *describing, noun = being.phrase.split()
    kept = [word for word in describing if word.casefold() in _WORTH_KEEPING]
    phrase = " ".join([*kept, noun.casefold().removesuffix("'")])
    if being.count == 1:
        phrase = with_article(phrase)
    elif being.count and describing:
        number = next((word.casefold() for word in describing if stem(word).isdecimal()), "")
        is_singular = noun.casefold() == being.noun  # "Three brother."
        phrase = " ".join(
            [
                number,
                *kept,
                plural(being.noun) if is_singular else noun.casefold(),
            ]
        )
    if being.names and being.count and len(being.names) == 1 < being.count:
        phrase += f", one named {being.names[0][0].upper()}{being.names[0][1:]}"
    elif being.names:
        *others, last = (name[0].upper() + name[1:] for name in being.names)
        phrase += f" named {', '.join(others)} and {last}" if others else f" named {last}"
    return phrase if being.names or stem(being.noun) not in TAKEN_FOR_GRANTED else ""
