"""How a teacher's topic and word list reach a pupil's cards and lesson."""

from datetime import UTC, datetime

from memory.draft import digest
from memory.entries import Word
from memory.profile import Profile
from memory.ranking import CARDS, Card
from memory.topics import Pool
from voice_server.lesson.plan import MOST_DUE_WORDS
from voice_server.store.learners import Learner

WORDS_CARD = "assigned-words"
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # The lesson takes the longest overdue words first.


def with_assigned(cards: list[Card], learner: Learner, pool: Pool) -> list[Card]:
    """What the teacher set comes first, until the pupil has practised it."""
    assigned = []
    if topic := _waiting_topic(learner, pool):
        assigned.append(_card(topic, _title(topic, pool), "Your teacher chose this."))
    if words := _waiting_words(learner):
        assigned.append(_card(WORDS_CARD, "Words from your teacher", f"{', '.join(words)}."))
    return [*assigned, *(card for card in cards if card.id != topic)][:CARDS]


def topic_for(learner: Learner, chosen: str | None, pool: Pool) -> str | None:
    """A call with no topic takes the assigned one, unless that is a test."""
    if chosen and chosen != WORDS_CARD:
        return chosen
    topic = _waiting_topic(learner, pool)
    return None if topic and topic in pool and pool[topic].rehearsal else topic


def profile_for_lesson(learner: Learner) -> Profile:
    """With the next assigned words due. It is not stored: the review keeps what was practised."""
    profile, waiting = learner.profile, _waiting_words(learner)
    if not waiting:
        return profile
    start = profile.session_count * MOST_DUE_WORDS % len(waiting)
    due = tuple(
        Word(id=digest(word), value=word, session_id=None, learned_at=_LONG_AGO)
        for word in (waiting[start:] + waiting[:start])[:MOST_DUE_WORDS]
    )
    return profile.model_copy(update={"words_practiced": due + profile.words_practiced})


def _card(card_id: str, title: str, why: str) -> Card:
    return Card(id=card_id, kind="topic", title=title, score=1, why=why)


def _title(topic: str, pool: Pool) -> str:
    return pool[topic].title if topic in pool else topic


def _waiting_topic(learner: Learner, pool: Pool) -> str | None:
    group = learner.school_class
    if not (group and group.assigned_topic and group.assigned_at):
        return None
    title = _title(group.assigned_topic, pool).casefold()
    since = (had for had in learner.profile.recent_topics if had.at >= group.assigned_at)
    return None if any(had.value.casefold() == title for had in since) else group.assigned_topic


def _waiting_words(learner: Learner) -> list[str]:
    assigned = learner.school_class.assigned_words if learner.school_class else []
    practised = {word.value.casefold() for word in learner.profile.words_practiced}
    return [word for word in assigned if word.casefold() not in practised]
