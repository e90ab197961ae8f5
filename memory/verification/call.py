"""One call, read once, for every check to share."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby

from memory.diff import Kind
from memory.profile import Profile
from memory.transcript import Turn
from memory.verification import goals
from memory.verification.clauses import Clause
from memory.verification.endings import endings
from memory.verification.forgetting import forget
from memory.verification.household import described
from memory.verification.idioms import STARTS_A_JOB
from memory.verification.names import lost_name
from memory.verification.reading import read
from memory.verification.schools import school_names
from memory.verification.statements import FACT_KINDS, Judge, Statements
from memory.verification.subjects import NAMELESS
from memory.verification.text import pattern, sentences
from memory.verification.words import gist, share, stems

EVIDENCE_SHARE = 0.66  # Models mend a learner's grammar as they quote it.
MOST_AIMS = 150
SURE_OF_A_PARAPHRASE = 0.85  # For a value that shares no word with the call.
SURE_OF_AN_ENDING = 0.95

_NAME = pattern(r"(?:(?<=named )|(?<=called )|(?<= )(?=(?-i:[A-Z][a-z])))\w+")
_SETS_OUT = pattern(r"i (?:start|begin) (?:at|from) ")  # With no date, a walk can start there.
_NOT_NAMES = stems("english united kingdom university college school")
_COUNTED = stems("1 2 3 4")  # "A son and a daughter" are two children.


class Call(Statements):
    def __init__(self, turns: Sequence[Turn], profile: Profile, judge: Judge) -> None:
        heard = Statements(turns, read(turns), profile, cache(judge))
        withdrawn, self.forgotten = forget(heard)
        kept = [
            Clause("", "unreal", place=clause.place, turn=clause.turn, is_withdrawn=True)
            if index in withdrawn
            else clause
            for index, clause in enumerate(heard.clauses)
        ]
        super().__init__(turns, kept, profile, heard.judge)
        unsaid = [heard.clauses[index] for index in withdrawn]
        self._unsaid = stems(" ".join(" ".join([c.sentence, *c.tutor_turn]) for c in unsaid))
        self._last_withdrawn = max(withdrawn, default=0)
        self.school_names = school_names(heard.clauses)
        self.aims = list(goals.aims(kept))[-MOST_AIMS:]
        self.tutor_said = " ".join(t.text for t in turns if t.role == "tutor" and not t.private)
        self._turns = [list(group) for _, group in groupby(kept, lambda each: each.turn)]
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

    def aims_for(self, value: str) -> list[goals.Aim]:
        reasons = {
            turn: " ".join(aim.text for aim in group)
            for turn, group in groupby(self.aims, lambda aim: aim.clause.turn)
        }
        close = [aim for aim in self.aims if goals.is_aim(value, aim, reasons[aim.clause.turn])]
        return close or goals.for_its_event(value, self.aims)

    def bears_out(self, kind: Kind, value: str, passage: Sequence[Clause]) -> bool:
        """Whether the passage states the fact, and the learner does not go back on it."""
        is_believed = self._has_said(value, passage) and self._is_believed(kind, value, passage)
        if not is_believed and not self._is_news(kind, value, passage):
            return False
        undone = list(map(self.clauses.index, endings(self, kind, value, by_name=True)))
        if gist(value, NAMELESS) & self._unsaid:  # No judge has a say in what must be forgotten.
            undone.append(self._last_withdrawn)
        return not undone or self.after(max(undone)).states(kind, value)

    def has_ended(self, kind: Kind, value: str, passage: Sequence[Clause]) -> bool:
        """Whether the passage says that a remembered fact is over, and nothing revives it."""
        found = endings(self, kind, value)
        if set(passage).isdisjoint(found):
            is_over = kind in (*FACT_KINDS, "open_loop")
            return is_over and self.belief(f"over {kind}", value, passage) >= SURE_OF_AN_ENDING
        last = max(map(self.clauses.index, found))
        later, old_name = self.after(last), stems(lost_name(self.clauses[last].text))
        if (
            kind == "pet"
            and old_name
            and not any(old_name <= stems(clause.text) for clause in later.clauses)
        ):
            return True  # The rest of the sentence is about the pet, but cannot revive its name.
        return not later.states(kind, value)

    def after(self, index: int) -> Statements:
        return self.within(self.clauses[index + 1 :])

    def _is_believed(self, kind: Kind, value: str, passage: Sequence[Clause]) -> bool:
        if kind == "work" and self._only_sets_out(value, passage):
            return False
        if stems(value).isdisjoint(self._own_words | _asked(passage)):
            return self.belief(kind, value, passage) >= SURE_OF_A_PARAPHRASE
        return self.believes(kind, value, passage)

    @staticmethod
    def _only_sets_out(value: str, passage: Sequence[Clause]) -> bool:
        words = gist(value, NAMELESS)
        about_it = [clause.text for clause in passage if words & stems(clause.text)]
        return bool(about_it) and all(
            _SETS_OUT.match(text) and not STARTS_A_JOB.search(text) for text in about_it
        )

    def _has_said(self, value: str, passage: Sequence[Clause]) -> bool:
        """A judge can be fooled by an added name or number, so code looks for each one."""
        names = stems(" ".join(_NAME.findall(value))) - _NOT_NAMES
        numbers = {each for each in stems(value) if each[0].isdigit()} - _COUNTED
        return names | numbers <= self._own_words | _asked(passage)

    @cached_property
    def _own_words(self) -> frozenset[str]:
        return stems(" ".join(clause.sentence for clause in self.clauses if clause.is_meant))

    def _is_news(self, kind: Kind, value: str, passage: Sequence[Clause]) -> bool:
        """Only the profile says who is meant in "we call him Rocky now"."""
        beings = described(value, kind, self.beings) if kind in ("pet", "family") else []
        return bool(beings) and all(
            being.known_as and not set(passage).isdisjoint(being.clauses) for being in beings
        )


def _asked(passage: Sequence[Clause]) -> frozenset[str]:
    return stems(" ".join(said for clause in passage for said in clause.tutor_turn))
