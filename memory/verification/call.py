"""One call, read once, for every check to share."""

from collections.abc import Sequence
from itertools import groupby

from memory.diff import Kind
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification import goals, occupations, tastes
from memory.verification.beings import Being, find_beings, is_a
from memory.verification.clauses import Clause
from memory.verification.coursework import is_settled
from memory.verification.forgetting import forget
from memory.verification.household import described, status_in
from memory.verification.mentions import mentions
from memory.verification.reading import read
from memory.verification.schools import school_names
from memory.verification.stance import LEARNER
from memory.verification.text import pattern, sentences, tidy
from memory.verification.words import share, stems

MOST_OF_A_KIND = 40  # Clauses about work, or school. The latest count.
MOST_AIMS = 150
EVIDENCE_SHARE = 0.66  # Models mend a learner's grammar as they quote it.
_HAS_NONE = pattern(
    rf"{LEARNER}(?:(?:do not|no longer) (?:\w+ )?(?:have|own)|have (?:got )?no"
    rf"|have not got) (?:an? |any |my )?$"
)


class Call:
    def __init__(self, turns: Sequence[Turn], profile: Profile) -> None:
        heard = read(turns)
        self.profile = profile
        self.school_names = school_names(heard)
        self.clauses, self.forgotten = forget(heard, profile)
        self.tutor_said = " ".join(t.text for t in turns if t.role == "tutor" and not t.private)
        facts = profile.personal_facts
        remembered = [tidy(entry.value) for entry in (*facts.pets, *facts.family)]
        self.beings = find_beings(self.clauses, remembered)
        self.tastes = list(tastes.tastes(self.clauses))
        self.at_work = list(filter(occupations.is_about_work, self.clauses))[-MOST_OF_A_KIND:]
        self.at_school = list(filter(occupations.is_about_school, self.clauses))[-MOST_OF_A_KIND:]
        self.aims = list(goals.aims(self.clauses))[-MOST_AIMS:]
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
        found = self._statements(kind, value)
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

    def being_known_as(self, value: str) -> Being | None:
        return next((being for being in self.beings if being.known_as == tidy(value)), None)

    def aims_for(self, value: str) -> list[goals.Aim]:
        reasons = {
            turn: " ".join(aim.text for aim in group)
            for turn, group in groupby(self.aims, lambda aim: aim.clause.turn)
        }
        return [aim for aim in self.aims if goals.is_aim(value, aim, reasons[aim.clause.turn])]

    def _statements(self, kind: Kind, value: str) -> list[Clause]:
        match kind:
            case "like" | "interest":
                parts = [
                    [taste.clause for taste in self.tastes if tastes.bears_out(part, taste)]
                    for part in pattern(r",| and | or ").split(value)
                    if stems(part)
                ]
                return [clause for part in parts for clause in part] if all(parts) else []
            case "work":
                return occupations.work_support(value, self.at_work)
            case "school":
                return occupations.school_support(value, self.at_school)
            case "pet" | "family":
                found = [c for being in described(value, kind, self.beings) for c in being.clauses]
                return found or (status_in(value, self.clauses) if kind == "family" else [])
            case "goal":
                return [aim.clause for aim in self.aims_for(value)]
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
