"""What the lesson itself saw in a call, for the review to merge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from fsrs import Card, Rating, Scheduler, State

from memory.diff import Change
from memory.observations import TagCount, WordCard
from memory.profile import Profile
from memory.tags import Tag
from memory.transcript import Turn
from memory.verification.sensitive import is_sensitive
from voice_server.lesson import notes
from voice_server.lesson.drill import SPELLINGS, unclear_words
from voice_server.lesson.planted_words import uses
from voice_server.lesson.requests import CADENCES, PACES, Ask, Request, find_request
from voice_server.lesson.vocabulary import base_form, word_level, words

MOST_ASKED_WORDS = 5
# Calls are days apart, so there are no steps of minutes; and a review must be repeatable.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True)
class Observed:
    words: tuple[WordCard, ...]  # For `Observations.words`.
    sounds: dict[Tag, TagCount]  # To add to `Observations.tags`.
    changes: tuple[Change, ...]  # To add to `Diff.changes`.
    more_time: bool | None  # For `Observations.more_time`.


def observe(turns: Sequence[Turn], profile: Profile, ended_at: datetime) -> Observed:
    """Requests are read from the words, so a conversation held elsewhere counts too."""
    turns = [turn for turn in turns if not turn.private]
    requests = list(_requests(turns))
    asks = [request.ask for request in requests]
    asked_words = _asked_words(requests)
    changes = [Change(op="add", kind="word", value=word) for word in asked_words]
    if cadences := [ask for ask in asks if ask in CADENCES]:
        changes.append(Change(op="add", kind="wants_correction", value=cadences[-1].value))
    if pace := _pace(asks, profile):
        changes.append(Change(op="add", kind="preferred_pace", value=pace.value))
    cards = {card.word: card for card in profile.word_cards()}
    ratings = _ratings(turns, profile) | dict.fromkeys(asked_words, Rating.Again)
    return Observed(
        words=tuple(_review(w, cards.get(w), rating, ended_at) for w, rating in ratings.items()),
        sounds=_sounds(turns),
        changes=tuple(changes),
        more_time=True if Ask.MORE_TIME in asks else None,
    )


def _requests(turns: Sequence[Turn]) -> Iterator[Request]:
    for turn in turns:
        may_ask = turn.role == "learner" and (not turn.in_role or notes.REQUEST in turn.notes)
        if may_ask and (request := find_request(turn.text)):
            yield request


def _asked_words(requests: Sequence[Request]) -> list[str]:
    """Only dictionary words: anything else may be a name, or misheard."""
    terms: list[str] = []
    for before, request in pairwise([None, *requests]):
        if request and request.ask is Ask.MEANING:
            terms.append(request.term)
        elif request and request.ask is Ask.FORGET and before and before.ask is Ask.MEANING:
            terms.pop()
    known = (base_form(term) for term in terms if word_level(term) and not is_sensitive(term))
    return list(dict.fromkeys(known))[:MOST_ASKED_WORDS]


def _pace(asks: Sequence[Ask], profile: Profile) -> Ask | None:
    paces = [ask for ask in asks if ask in PACES]
    if not paces:
        return None
    before = paces[-2] if len(paces) > 1 else Ask(profile.style_signals.preferred_pace)
    return Ask.NORMAL if (before, paces[-1]) == (Ask.SLOW, Ask.FAST) else paces[-1]


def _ratings(turns: Sequence[Turn], profile: Profile) -> dict[str, Rating]:
    """Unprompted use is worth most. A word that was offered and not taken up returns soon."""
    waiting = {word.value: Rating.Easy for word in profile.words_practiced}
    ratings: dict[str, Rating] = {}
    for turn in turns:
        if turn.role == "tutor":
            word = turn.notes.get(notes.PLANTED) or turn.notes.get(notes.REVIEWED)
            if word and word not in ratings:
                waiting[word], ratings[word] = Rating.Good, Rating.Again
            for word in [word for word in waiting if uses(turn.text, word)]:
                waiting[word] = Rating.Good
        elif notes.REQUEST not in turn.notes:
            for word in [word for word in waiting if uses(turn.text, word)]:
                ratings[word] = waiting.pop(word)
    return ratings


def _review(word: str, known: WordCard | None, rating: Rating, at: datetime) -> WordCard:
    at = at.astimezone(UTC)
    card = Card(card_id=0, due=at)
    if known:
        card = Card(
            card_id=0,
            state=State.Review,
            stability=known.stability,
            difficulty=known.difficulty,
            due=known.due,
            last_review=min(known.reviewed_at, at),
        )
    card, _ = _SCHEDULER.review_card(card, rating, at)
    return WordCard.model_validate(
        {"word": word, "reviewed_at": at}
        | {"stability": card.stability, "difficulty": card.difficulty, "due": card.due}
    )


def _sounds(turns: Sequence[Turn]) -> dict[Tag, TagCount]:
    """Only scored first tries count. Outside its own drill, a sound must fail in every word."""
    errors: Counter[Tag] = Counter()
    correct: Counter[Tag] = Counter()
    for asked, turn in pairwise(turns):
        sentence = asked.notes.get(notes.REPEAT)
        if (
            not sentence
            or notes.RETRY in asked.notes
            or not (turn.speech and turn.speech.word_scores)
        ):
            continue
        unclear = unclear_words(sentence, turn)
        if unclear is None:
            continue
        for tag, spelling in SPELLINGS.items():
            having = {word for word in words(sentence) if spelling.search(word)}
            if asked.notes.get(notes.SOUND) == tag or len(having) > 1:
                missed = having.intersection(unclear)
                is_to_blame = asked.notes.get(notes.SOUND) == tag or missed == having
                errors[tag] += len(missed) if is_to_blame else 0
                correct[tag] += len(having - missed)
    return {tag: TagCount(errors=errors[tag], correct=correct[tag]) for tag in errors + correct}
