"""Where a lesson stands, read from its plan and its turns so far.

What was asked is looked up in the tutor's words. So a question that went unheard is still to come,
and turns from a client that keeps no notes work too.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from memory.transcript import Turn
from voice_server.lesson import notes
from voice_server.lesson.gist import content, key_stems
from voice_server.lesson.material import Material
from voice_server.lesson.moves import Line
from voice_server.lesson.plan import Plan
from voice_server.lesson.requests import CADENCES, PACES, Ask, Request
from voice_server.lesson.vocabulary import sentences, words

HEARD_ENOUGH = 0.8  # Of a question. People often answer before its last word.
SPEEDS = {Ask.SLOW: 0.85, Ask.NORMAL: 1.0, Ask.FAST: 1.12}
SLOWEST = 0.75
RECENT_TURNS = 12
SAME_QUESTION = 0.75  # The share of their words that two questions have in common.
NO_TURN = Turn(role="tutor", text="")


class Lesson:
    def __init__(self, plan: Plan, material: Material, turns: Sequence[Turn]) -> None:
        self.plan = plan
        self.material = material
        self.turns = [turn for turn in turns if not turn.private]
        self.tutor_turns = [turn for turn in self.turns if turn.role == "tutor"]
        self.learner_turns = [turn for turn in self.turns if turn.role == "learner"]
        self.last_tutor = self.tutor_turns[-1] if self.tutor_turns else NO_TURN
        self.last_learner = self.learner_turns[-1] if self.learner_turns else NO_TURN
        self._said = "\n".join([turn.text for turn in self.tutor_turns])

    @cached_property
    def answers(self) -> list[Turn]:
        """The learner's turns of real conversation."""
        return [t for t in self.learner_turns if not t.in_role and notes.REQUEST not in t.notes]

    @cached_property
    def requests(self) -> list[Request]:
        return [request for turn in self.learner_turns if (request := request_in(turn))]

    @cached_property
    def last_question(self) -> str | None:
        for turn in reversed(self.tutor_turns[-RECENT_TURNS:]):
            if question := question_in(turn):
                return question
        return None

    @property
    def was_asked_to_forget(self) -> bool:
        return any(request.ask is Ask.FORGET for request in self.requests)

    @cached_property
    def withheld(self) -> frozenset[str]:
        noted = (turn.notes.get(notes.WITHHELD, "") for turn in self.learner_turns)
        return frozenset(" ".join(noted).split())

    def touches_withheld(self, text: str) -> bool:
        return bool(self.withheld) and not self.withheld.isdisjoint(key_stems(text))

    def may_recall(self, text: str) -> bool:
        return notes.EVERYTHING not in self.withheld and not self.touches_withheld(text)

    @property
    def cadence(self) -> Ask:
        asked = [request.ask for request in self.requests if request.ask in CADENCES]
        return asked[-1] if asked else Ask(self.plan.cadence)

    @property
    def speed(self) -> float:
        speed = SPEEDS[Ask(self.plan.pace)]
        for ask in (request.ask for request in self.requests if request.ask in PACES):
            if ask is Ask.SLOW and speed < 1:
                speed = SLOWEST
            else:
                speed = 1.0 if ask is Ask.FAST and speed < 1 else SPEEDS[ask]
        return speed

    def has_said(self, text: str) -> bool:
        return heard_part(text) in self._said

    def has_asked(self, question: str) -> bool:
        """In these words at any time, or lately in others."""
        if question in self._said:
            return True
        said, gist = words(question), content(question)
        if not gist:
            return any(said[-5:] == earlier[-5:] for earlier, _ in self._recent_questions)
        return any(
            len(gist & before) >= SAME_QUESTION * len(gist | before)
            and (len(gist) > 1 or said[:1] == earlier[:1])
            for earlier, before in self._recent_questions
        )

    def unsaid(self, texts: Iterable[str]) -> str | None:
        return next((t for t in texts if not self.has_said(t) and not self.has_asked(t)), None)

    def noted(self, key: str) -> list[str]:
        return [turn.notes[key] for turn in self.tutor_turns if key in turn.notes]

    def wordings(self, key: str, **values: str) -> list[str]:
        return [variant.format_map(values) for variant in self.material.lines[key]]

    def line(self, key: str, **values: str) -> Line:
        """The wording that was used longest ago, or never."""
        wordings = self.wordings(key, **values)
        start = self.plan.variety % len(wordings)
        return Line(min(wordings[start:] + wordings[:start], key=self._said.rfind))

    def oldest(self, texts: Iterable[str]) -> str:
        return min(texts, key=self._said.rfind)

    @cached_property
    def _recent_questions(self) -> list[tuple[list[str], frozenset[str]]]:
        asked = filter(None, map(question_in, self.tutor_turns[-RECENT_TURNS:]))
        return [(words(question), content(question)) for question in asked]


def heard_part(text: str) -> str:
    return text[: round(len(text) * HEARD_ENOUGH)]


def request_in(turn: Turn) -> Request | None:
    ask = turn.notes.get(notes.REQUEST)
    return Request(Ask(ask), turn.notes.get(notes.TERM, "")) if ask else None


def question_in(turn: Turn) -> str | None:
    return sentences(turn.text)[-1] if turn.text.endswith("?") and len(turn.text) > 1 else None
