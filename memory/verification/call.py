"""One call, read once, for every check to share."""

from collections.abc import Sequence
from itertools import groupby

from memory.diff import Kind
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification import goals, occupations, tastes
from memory.verification.beings import is_a
from memory.verification.clauses import Clause
from memory.verification.coursework import is_settled
from memory.verification.forgetting import forget
from memory.verification.mentions import mentions
from memory.verification.reading import read
from memory.verification.schools import school_names
from memory.verification.stance import LEARNER
from memory.verification.statements import Statements
from memory.verification.text import pattern, sentences, tidy
from memory.verification.words import share

EVIDENCE_SHARE = 0.66  # Models mend a learner's grammar as they quote it.
_HAS_NONE = pattern(
    rf"{LEARNER}(?:(?:do not|no longer) (?:\w+ )?(?:have|own)|have (?:got )?no"
    rf"|have not got) (?:an? |any |my )?$"
)


class Call(Statements):
    def __init__(self, turns: Sequence[Turn], profile: Profile) -> None:
        heard = read(turns)
        self.school_names = school_names(heard)
        kept, self.forgotten = forget(heard, profile)
        super().__init__(kept, profile)
        self.tutor_said = " ".join(t.text for t in turns if t.role == "tutor" and not t.private)
        self._turns = [list(group) for _, group in groupby(self.clauses, lambda each: each.turn)]
        self._said = [" ".join(dict.fromkeys(c.sentence for c in turn)) for turn in self._turns]

    def passage(self, evidence: str) -> list[Clause]:
        """The whole of each turn that the evidence quotes, however the model clipped it."""
        quotes = sentences(evidence)[:8]
        return [
            clause
            for turn, said in zip(self._turns, self._said, strict=True)
            if any(share(quote, said) >= EVIDENCE_SHARE for quote in quotes)
            for clause in turn
        ]

    def support(self, kind: Kind, value: str) -> list[Clause]:
        """The clauses that state this fact, unless the learner later goes back on it."""
        found = self.stating(kind, value)
        last = max((clause.place for clause in found), default=0)
        denials = self.endings(kind, value, by_name=True) if found else []
        is_undone = any(
            clause.place > last
            or (clause.place == last and self.clauses.index(clause) > self.clauses.index(found[-1]))
            for clause in denials
        )
        return [] if is_undone else found

    def endings(self, kind: Kind, value: str, *, by_name: bool = False) -> list[Clause]:
        """The clauses that say that this fact no longer holds."""
        match kind:
            case "like" | "interest":
                return [
                    c
                    for i, c in enumerate(self.clauses)
                    if tastes.has_gone_off(value, self.clauses, i)
                ]
            case "work" | "school":
                return [
                    c for c in self.clauses if occupations.has_left(kind, value, c, by_name=by_name)
                ]
            case "pet" | "family":
                known = self.being_known_as(value)
                lost = known.clauses if known and known.is_gone else []
                return lost + [clause for clause in self.clauses if _has_none(value, clause)]
            case "goal":
                return [clause for clause in self.clauses if goals.is_over(value, clause)]
            case "open_loop":
                return [clause for clause in self.clauses if is_settled(value, clause)]
        return []


def _has_none(value: str, clause: Clause) -> bool:
    """ "I don't have a dog", but not "I don't have a big dog"."""
    if clause.stance != "denied":
        return False
    return any(
        _HAS_NONE.match(
            f"{denied.before} {'no ' if denied.phrase.casefold().startswith('no ') else ''}"
        )
        and len(denied.phrase.casefold().removeprefix("no ").split()) == 1
        and denied.after in ("", "any more", "now", "at all")
        and is_a(own.noun, denied.noun)
        for denied in mentions(clause.text)
        for own in mentions(tidy(value))[:1]
    )
