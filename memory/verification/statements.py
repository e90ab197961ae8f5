"""What a run of clauses states about the learner."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from memory.diff import Kind
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification.beings import Being, find_beings
from memory.verification.clauses import Clause
from memory.verification.script import Excerpt, Script
from memory.verification.text import tidy
from memory.verification.words import stems

# The chance, from 0 to 1, that the learner states a claim ("pet: a dog") in an excerpt.
Judge = Callable[[str, Excerpt], float]

FACT_KINDS: tuple[Kind, ...] = ("like", "interest", "pet", "family", "work", "school", "goal")
LIKELY = 0.5
BELIEVED = 0.6  # A false memory costs more than a missed one.
PLACES_TRIED = 2  # Each further excerpt is one more chance for a false claim.


class Statements:
    def __init__(
        self, turns: Sequence[Turn], clauses: Sequence[Clause], profile: Profile, judge: Judge
    ) -> None:
        self.turns = turns
        self.clauses = clauses
        self.profile = profile
        self.judge = judge

    def within(self, clauses: Sequence[Clause]) -> "Statements":
        """The call as if the learner had said only these."""
        return Statements(self.turns, clauses, self.profile, self.judge)

    @cached_property
    def script(self) -> Script:
        by_turn = groupby(self.clauses, lambda clause: clause.turn)
        return Script(self.turns, {turn: list(_meant(said)) for turn, said in by_turn})

    @cached_property
    def beings(self) -> list[Being]:
        facts = self.profile.personal_facts
        return find_beings(self.clauses, [tidy(e.value) for e in (*facts.pets, *facts.family)])

    def being_known_as(self, value: str) -> Being | None:
        return next((being for being in self.beings if being.known_as == tidy(value)), None)

    def belief(self, kind: str, value: str, passage: Sequence[Clause]) -> float:
        """How surely the passage, with the talk around it, states the claim."""
        script = self.script
        turns = dict.fromkeys(clause.turn for clause in passage if clause.is_meant)
        tried = dict.fromkeys(map(script.widened, script.likeliest(value, turns)[:PLACES_TRIED]))
        return max((self.judge(f"{kind}: {value}", script.excerpt(at)) for at in tried), default=0)

    def believes(self, kind: str, value: str, passage: Sequence[Clause]) -> bool:
        """Whether the claim is sure enough to be remembered."""
        return self.belief(kind, value, passage) >= BELIEVED

    def states(self, kind: str, value: str) -> bool:
        """Whether the claim is stated wherever its words come up."""
        mentioning = [c for c in self.clauses if stems(value) & stems(f"{c.sentence} {c.prompt}")]
        return self.belief(kind, value, mentioning) >= LIKELY


def _meant(turn: Iterable[Clause]) -> Iterator[str]:
    """Each sentence as it was said, or what is left of it."""
    for _, group in groupby(turn, lambda clause: clause.place):
        clauses = list(group)
        kept = [clause for clause in clauses if clause.is_meant]
        yield clauses[0].sentence if kept == clauses else " . ".join(each.text for each in kept)
