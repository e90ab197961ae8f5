"""What a run of clauses states about the learner."""

from collections.abc import Sequence
from itertools import groupby

from memory.diff import Kind
from memory.profile import Profile
from memory.verification import goals, occupations, tastes
from memory.verification.beings import Being, find_beings
from memory.verification.clauses import Clause
from memory.verification.household import described, status_in
from memory.verification.text import pattern, tidy
from memory.verification.words import stems

MOST_OF_A_KIND = 40  # Clauses about work, or school. The latest count.
MOST_AIMS = 150


class Statements:
    def __init__(self, clauses: Sequence[Clause], profile: Profile) -> None:
        self.clauses = clauses
        self.profile = profile
        facts = profile.personal_facts
        remembered = [tidy(entry.value) for entry in (*facts.pets, *facts.family)]
        self.beings = find_beings(self.clauses, remembered)
        self.tastes = list(tastes.tastes(self.clauses))
        self.at_work = list(filter(occupations.is_about_work, self.clauses))[-MOST_OF_A_KIND:]
        self.at_school = list(filter(occupations.is_about_school, self.clauses))[-MOST_OF_A_KIND:]
        self.aims = list(goals.aims(self.clauses))[-MOST_AIMS:]

    def being_known_as(self, value: str) -> Being | None:
        return next((being for being in self.beings if being.known_as == tidy(value)), None)

    def aims_for(self, value: str) -> list[goals.Aim]:
        reasons = {
            turn: " ".join(aim.text for aim in group)
            for turn, group in groupby(self.aims, lambda aim: aim.clause.turn)
        }
        return [aim for aim in self.aims if goals.is_aim(value, aim, reasons[aim.clause.turn])]

    def stating(self, kind: Kind, value: str) -> list[Clause]:
        match kind:
            case "like" | "interest":
                parts = [
                    [taste.clause for taste in self.tastes if tastes.bears_out(part, taste)]
                    for part in pattern(r",| and | or ").split(value)
                    if stems(part)
                ]
                liked = [clause for part in parts for clause in part] if all(parts) else []
                studied = occupations.chosen_field(value, self.at_school)
                return liked or (studied if kind == "interest" else [])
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
