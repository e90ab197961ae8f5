"""The five cards that suit a learner best, each with its reason."""

import zlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from memory import decay
from memory.base import Frozen
from memory.entries import Goal, OpenLoop
from memory.opener import say_when
from memory.profile import CEFR, Profile
from memory.tags import Tag
from memory.text import stems
from memory.topics import LOOP_PREFIX, Pool, Topic

CARDS = 5
LOOP_CARDS = 2
CARDS_PER_REASON = 3
GOAL, WEAKNESS, INTEREST, NOVELTY = 0.45, 0.25, 0.15, 0.15
SIDE_GOAL = 0.7  # The fit of a topic whose main purpose is another goal.
FRESH_AGAIN_DAYS = 30


class Card(Frozen):
    id: str
    kind: Literal["topic", "open_loop"]
    title: str
    score: float
    why: str


@dataclass(frozen=True, slots=True)
class _Scored:
    topic: Topic
    score: float
    reason: Goal | Tag | str | None  # A string is an interest.


def rank(profile: Profile, pool: Pool, at: datetime, minor: bool = False) -> list[Card]:
    learner = _Learner(profile, at)
    suitable = [topic for topic in pool.values() if topic.suits(minor=minor)]
    scored = sorted(map(learner.score, suitable), key=learner.order)
    loops = decay.live_loops(profile, at)[:LOOP_CARDS]
    cards = [learner.loop_card(loop) for loop in loops]
    cards += map(learner.topic_card, _varied(scored, CARDS - len(cards)))
    cards.sort(key=lambda card: -card.score)
    if cards and learner.just_had(cards[0].title):
        others = (*cards, *map(learner.topic_card, scored))
        if fresh := next((card for card in others if not learner.just_had(card.title)), None):
            behind = (
                card.model_copy(update={"score": min(card.score, fresh.score)})
                for card in cards
                if card != fresh
            )
            cards = [fresh, *behind][:CARDS]
    return cards


def _varied(scored: list[_Scored], count: int) -> list[_Scored]:
    """The best ones, but not all for one reason while there is another reason to offer."""
    picked: list[_Scored] = []
    spare: list[_Scored] = []
    for candidate in scored:
        repeats = sum(other.reason is candidate.reason for other in picked)
        (spare if candidate.reason and repeats >= CARDS_PER_REASON else picked).append(candidate)
        if len(picked) == count:
            break
    return (picked + spare)[:count]


class _Learner:
    """What ranking needs from a profile, worked out once for the whole pool."""

    def __init__(self, profile: Profile, at: datetime) -> None:
        self.at = at
        self.calls = profile.session_count
        self.level = profile.level.speaking or "A2"
        self.is_level_known = profile.level.speaking is not None
        self.goals = [(stems(goal.value), goal) for goal in decay.live_goals(profile, at)]
        self.weaknesses = {weak.value: 1 - n / 8 for n, weak in enumerate(profile.weaknesses)}
        facts = profile.personal_facts
        tastes = (*profile.interests, *facts.likes, *facts.pets)
        self.interests = [(stems(entry.value), entry.value) for entry in tastes]
        self.interest_words = frozenset().union(*(said for said, _ in self.interests))
        self.had = {topic.value.casefold(): topic.at for topic in reversed(profile.recent_topics)}
        self.two_calls_ago = profile.ledger.previous_session_at or profile.last_session_at

    def just_had(self, title: str) -> bool:
        had_at = self.had.get(title.casefold())
        return bool(had_at and self.two_calls_ago and had_at >= self.two_calls_ago)

    def score(self, topic: Topic) -> _Scored:
        goal_fit, goal = self._goal_fit(topic)
        weak_fit, tag = max(
            ((self.weaknesses[tag], tag) for tag in topic.tags if tag in self.weaknesses),
            default=(0.0, None),
        )
        interest = self._interest(topic)
        novelty = self._novelty(topic.title)
        interest_fit = novelty if interest else 0  # Or three hobbies would take turns forever.
        score = GOAL * goal_fit + WEAKNESS * weak_fit + INTEREST * interest_fit + NOVELTY * novelty
        return _Scored(topic, score, goal or interest or tag)

    def order(self, scored: _Scored) -> tuple[bool, float, bool, bool, int]:
        """Topics far from the learner's level come last. On a tie, a chat beats a test."""
        topic, level = scored.topic, CEFR.index(self.level)
        distance = max(CEFR.index(topic.levels[0]) - level, level - CEFR.index(topic.levels[1]), 0)
        for_goal = isinstance(scored.reason, Goal)
        out_of_reach = self.is_level_known and distance > for_goal
        unasked_test = not for_goal and (topic.serious or bool(topic.rehearsal))
        # Equal topics are shuffled anew for each call, or the same few would come round forever.
        luck = zlib.crc32(topic.id.encode()) * self.calls % 1009
        return out_of_reach, -scored.score, distance > 0, unasked_test, luck

    def topic_card(self, scored: _Scored) -> Card:
        topic, score = scored.topic, round(scored.score, 3)
        return Card(
            id=topic.id, kind="topic", title=topic.title, score=score, why=self._why(scored)
        )

    def loop_card(self, loop: OpenLoop) -> Card:
        """The learner asked for it, so it counts as a goal, an interest and something new."""
        freshness = 1 - max(self.at - loop.confirmed_at, timedelta()) / decay.LOOP_LIFE
        score = GOAL * freshness + WEAKNESS * bool(self.weaknesses) + INTEREST + NOVELTY
        return Card(
            id=LOOP_PREFIX + loop.id,
            kind="open_loop",
            title=loop.value,
            score=round(score, 3),
            why="You wanted to come back to this.",
        )

    def _goal_fit(self, topic: Topic) -> tuple[float, Goal | None]:
        best: tuple[float, Goal | None] = (0.0, None)
        for said, goal in self.goals:
            if decay.is_past(goal, self.at):
                continue
            for place, keyword in enumerate(topic.goal_stems):
                if (
                    keyword <= said
                    and (fit := goal.confidence * (SIDE_GOAL if place else 1)) > best[0]
                ):
                    best = fit, goal
        return best

    def _interest(self, topic: Topic) -> str | None:
        for keyword in topic.interest_stems:
            if keyword <= self.interest_words:
                return next((value for said, value in self.interests if keyword <= said), None)
        return None

    def _novelty(self, title: str) -> float:
        had_at = self.had.get(title.casefold())
        if had_at is None:
            return 1.0
        return min(1.0, max(0, (self.at - had_at).days) / FRESH_AGAIN_DAYS)

    def _why(self, scored: _Scored) -> str:
        match scored.reason:
            case Goal(value=value, deadline=deadline):
                when = f", {say_when(deadline, self.at.date())}" if deadline else ""
                return f"For your goal: {value}{when}."
            case Tag() as tag:
                return f"Practises one of your weak spots: {tag.replace('-', ' ')}."
            case str() as interest:
                return f"You told me about this: {interest}."
        is_new = scored.topic.title.casefold() not in self.had
        return "Something new to talk about." if is_new else "Worth another go."
