"""Checks a pet or family value against the one pet or relative that it is about."""

from collections.abc import Sequence

from memory.verification.beings import Being, is_a
from memory.verification.lexicon import ANIMALS, JOB, RELATIVES
from memory.verification.mentions import Mention, mentions
from memory.verification.names import names_in
from memory.verification.stance import stance_of
from memory.verification.text import cue, pattern, tidy
from memory.verification.words import follows, gist, stem, stems

_FRAME = """named called name owns pet keeps got works job old year member total attends goes baby
    sibling family"""
_HOLDS_A_JOB = cue(rf"(is|are|as|became|been|,) (\S+ ){{0,4}}{JOB}s?")
_PARENT_OF = pattern(r"(?:is )?(?:an? )?(?P<role>mother|mom|mum|father|dad|parent) (?:of|to) ")
_AGES = ("younger young little baby", "older old big")


def described(value: str, kind: str, beings: Sequence[Being]) -> list[Being]:
    """Who the value is true of. Empty unless every part of it is true of someone."""
    text = tidy(value).replace(" , one named ", " named ")
    if pattern(r"(?:is )?(?:an |the )?only child").match(text):
        return []  # That is the learner's own status.
    present = [being for being in beings if being.clauses and not being.is_gone]
    said = " ".join(clause.sentence for being in present for clause in being.clauses)
    if (own_role := _PARENT_OF.match(text)) and follows(own_role["role"], f"{said} parent"):
        text = text[own_role.end() :]
    nouns = ANIMALS if kind == "pet" else RELATIVES
    parts = [mention for mention in mentions(text) if mention.noun in nouns]
    if not parts:
        is_named = [being for being in present if follows(value, " ".join(being.names), _FRAME)]
        return [being for being in is_named if being.kind == kind]
    found: list[Being] = []
    for part in parts:
        matching = [being for being in present if _fits(part, being)]
        if not _adds_up(part, matching):
            return []
        found += matching
    wed = "married" if any(is_a(being.noun, "spouse") for being in present) else ""
    known = " ".join(_facts(being, text) for being in found)
    extra = " ".join(part.phrase.split()[-1] + f" {part.count or ''}" for part in parts)
    return found if gist(text, _FRAME) <= stems(f"{known} {extra} {wed}") else []


def _fits(part: Mention, being: Being) -> bool:
    facts = _facts(being, f"{part.phrase} {part.after}")
    is_kind = (
        is_a(being.noun, part.noun)
        or (
            being.noun in ("pet", "child")
            and any(_is_said_to_be(part.noun, d) for d, _ in being.details)
        )
        or (being.kind == "pet" and _is_said_to_be(part.noun, facts))
    )
    names = {name.casefold() for name in names_in(part)}
    own_names = {name.casefold() for name in being.names} or {
        detail.casefold().partition(f"{being.noun} ")[2].partition(" ")[0]
        for detail, _ in being.details
    }
    describing = " ".join(part.phrase.split()[:-1])
    claimed = gist(
        f"{part.before} {describing} {part.after}", f"{_FRAME} married {part.count or ''}"
    )
    if not _is_its_own(part, being):
        return False
    is_shared = part.is_plural and being.count == 1  # "two cats, Mimi and Momo"
    if is_shared:
        return is_kind and (not names or bool(names & own_names))
    return is_kind and names <= own_names and claimed <= stems(facts)


def _is_its_own(part: Mention, being: Being) -> bool:
    """A sister who likes a teacher is not one."""
    facts = _facts(being, part.after)
    jobs = pattern(rf"\b(?:is|as) (?:an? )?({JOB})\b").findall(part.after)
    return all(_HOLDS_A_JOB.search(facts) or _does(job, facts) for job in jobs) and not any(
        cue(rf"(my|her|his|with|for|to|married|met) (an? )?{job}s?").search(facts) for job in jobs
    )


def _does(job: str, facts: str) -> bool:
    """Who teaches is a teacher, but who drives to work is no driver."""
    verbs = pattern(r"(?<! an)(?<! a)(?<! the) (\w+)\b(?! to\b)").findall(facts)
    return stem(job) in map(stem, verbs)


def _is_said_to_be(noun: str, detail: str) -> bool:
    return any(
        is_a(each.noun, noun) and " is " in each.before for each in mentions(detail)
    ) or bool(pattern(rf"\bis (?:an? )?(?:\w+ ){{0,2}}{noun}\b").search(detail))


def _adds_up(part: Mention, matching: Sequence[Being]) -> bool:
    if not matching or part.count == 1:
        return bool(matching)
    counts = [being.count or _listed(being) for being in matching]
    if part.count is None:
        return counts != [1]
    return part.count in counts or part.count == sum(count or 0 for count in counts)


def _listed(being: Being) -> int | None:
    """How many "my kids are 5 and 7" are."""
    ages = max(sum(each.isdecimal() for each in stems(detail)) for detail, _ in being.details)
    listed = max(ages, len(being.names))
    return listed if listed > 1 else None


def _facts(being: Being, value: str) -> str:
    """What was said of it, in the stance that the value takes: a plan bears out only a plan."""
    stances = {"stated", stance_of(value)}
    said = [detail for detail, stance in being.details if stance in stances]
    is_ranked = being.kind == "family" and stem("year") not in stems(being.phrase)
    ages = [age for age in _AGES if is_ranked and stems(age) & stems(being.phrase)]
    return " . ".join([being.phrase, *ages, *being.names, *dict.fromkeys(said)])
