"""Turns a profile into the briefing for one call."""

from collections.abc import Iterator
from datetime import datetime

from memory import decay
from memory.diff import Kind
from memory.entries import VALUE_BYTES, OpenLoop
from memory.opener import say_when
from memory.profile import Profile
from memory.ranking import rank
from memory.slice import render_slice
from memory.text import shorten
from memory.topics import LOOP_PREFIX, Pool, Topic, find_card, is_titled, title_of
from voice_server.conversation.briefing import Briefing, Fact
from voice_server.conversation.opener import word_opener
from voice_server.conversation.safety import unfit_as_subject
from voice_server.conversation.speech_text import clean
from voice_server.lesson.gist import as_yours
from voice_server.lesson.material import Material
from voice_server.lesson.plan import MOST_KEYWORD_CHARACTERS, MOST_QUESTIONS, Subject, make_plan

SPARE_SUBJECTS = 3
LONGEST_NAME = 48  # Bytes.
_RECALLED: tuple[Kind, ...] = ("pet", "family", "work", "school", "interest", "like")


def prepare(
    profile: Profile,
    pool: Pool,
    material: Material,
    *,
    name: str,
    tutor: str,
    minor: bool,
    topic: str | None,
    review_pending: bool,
    at: datetime,
) -> Briefing:
    name = _sayable(name, LONGEST_NAME)
    offers = _offers(profile, pool, at, minor=minor, review_pending=review_pending)
    chosen = _chosen(profile, pool, topic, minor=minor)
    card_id, card = chosen or offers[0]
    spares = [spare for spare_id, spare in offers if spare_id != card_id][:SPARE_SUBJECTS]
    script = material.scripts.get(card.rehearsal or "") if isinstance(card, Topic) else None
    subjects = [_subject(each, material) for each in (spares if script else [card, *spares])]
    return Briefing(
        name=name,
        slice=render_slice(profile, at, serious=isinstance(card, Topic) and card.serious),
        facts=tuple(_facts(profile, at)),
        last_topic=None if review_pending else _last_topic(profile),
        plan=make_plan(profile, material, subjects, script, minor=minor, now=at),
        opener=word_opener(
            profile,
            material,
            name=name,
            tutor=tutor,
            at=at,
            review_pending=review_pending,
            is_chosen=chosen is not None,
            rehearsal=_title(card) if script else None,
        ),
        tone=profile.style_signals.emotional_register,
        pauses=profile.pauses,
        more_time=profile.style_signals.more_time,
        card=card_id,
        title=_title(card),
    )


def _offers(
    profile: Profile, pool: Pool, at: datetime, *, minor: bool, review_pending: bool
) -> list[tuple[str, Topic | OpenLoop]]:
    """The best cards, without rehearsals: nobody should find themselves in a test unasked."""
    talks = {key: topic for key, topic in pool.items() if not topic.rehearsal}
    cards = [
        card
        for card in rank(profile, talks, at, minor)
        if not (review_pending and card.kind == "open_loop")
    ]
    found = ((card.id, find_card(profile, talks, card.id, minor=minor)) for card in cards)
    return [(card_id, card) for card_id, card in found if card]


def _chosen(
    profile: Profile, pool: Pool, topic: str | None, *, minor: bool
) -> tuple[str | None, Topic | OpenLoop | str] | None:
    if not topic:
        return None
    if card := find_card(profile, pool, topic, minor=minor):
        return card.id if isinstance(card, Topic) else LOOP_PREFIX + card.id, card
    title = _sayable(topic, VALUE_BYTES)
    is_stale_card = topic in pool or topic.startswith(LOOP_PREFIX)
    is_stale_card |= any(card.rehearsal and is_titled(card, topic) for card in pool.values())
    is_unfit = unfit_as_subject(title, minor=minor)
    return None if is_stale_card or is_unfit or not title else (None, title)


def _subject(card: Topic | OpenLoop | str, material: Material) -> Subject:
    if isinstance(card, Topic):
        return Subject(
            title=card.title.rstrip("?"),
            questions=card.questions[:MOST_QUESTIONS],
            keywords=" ".join([card.id, *card.interests])[:MOST_KEYWORD_CHARACTERS],
        )
    title = as_yours(_title(card)) or _title(card)
    is_loop = isinstance(card, OpenLoop)
    questions = material.lines["loop-questions" if is_loop else "open-questions"][:MOST_QUESTIONS]
    return Subject(
        title=title, questions=tuple(q.format(title=title) for q in questions), is_loop=is_loop
    )


def _title(card: Topic | OpenLoop | str) -> str:
    return card if isinstance(card, str) else title_of(card)


def _sayable(text: str, limit: int) -> str:
    return shorten(clean(text[: 4 * limit]), limit).rstrip(".!?")


def _last_topic(profile: Profile) -> str | None:
    latest = (t.value for t in profile.recent_topics if t.at == profile.last_session_at)
    return next(latest, None)


def _facts(profile: Profile, at: datetime) -> Iterator[Fact]:
    for goal in decay.live_goals(profile, at):
        when = say_when(goal.deadline, at.date()) if goal.deadline else None
        is_ahead = when is not None and not decay.is_past(goal, at)
        yield Fact(kind="goal", value=goal.value, when=when, is_ahead=is_ahead)
    lists = profile.lists()
    yield from (Fact(kind=kind, value=entry.value) for kind in _RECALLED for entry in lists[kind])
