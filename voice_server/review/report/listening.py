"""How well the learner followed the tutor's questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import quantiles

from voice_server.lesson.grammar.lexicon import QUESTION_WORDS
from voice_server.lesson.level.estimate import on_scale
from voice_server.lesson.requests import Ask, find_request
from voice_server.lesson.vocabulary import sentence_level, sentences, words
from voice_server.lesson.word_lists import wordset
from voice_server.review.report.exchanges import Exchange

FEWEST_QUESTIONS = 4
_LEVELS_LOST_BY_MISSING_ALL = 3
_EMPTY_ANSWER = wordset("yes yeah yep no nope ok okay sure um uh er oh")
_LOST = re.compile(r"\b(?:don't|not|no|didn't|can't) (?:understand|follow)\b|\bwhat do you mean\b")


@dataclass(frozen=True)
class Listening:
    followed: list[float]  # The level of each question that was followed.
    asked_again: int
    missed: int  # Not understood, or an open question answered with a bare "yes".

    @property
    def questions(self) -> int:
        return len(self.followed) + self.asked_again + self.missed

    def score(self, speaking: float | None) -> float | None:
        """Someone who follows every question listens at least as well as they speak."""
        if speaking is None or self.questions < FEWEST_QUESTIONS:
            return None
        hardest = quantiles(self.followed)[-1] if len(self.followed) > 2 else speaking
        shown = min(max(speaking, hardest), speaking + 1)
        share_lost = 1 - len(self.followed) / self.questions
        return on_scale(shown - _LEVELS_LOST_BY_MISSING_ALL * share_lost)


def listening(paired: Sequence[Exchange]) -> Listening:
    followed, asked_again, missed = [], 0, 0
    for exchange in paired:
        questions = [s for s in sentences(exchange.prompt.text) if s.endswith("?")]
        if not questions or not exchange.first or exchange.typed or exchange.doubtful:
            continue
        request, answer = find_request(exchange.answer.text), words(exchange.answer.text)
        is_open = not QUESTION_WORDS.isdisjoint(words(questions[-1])[:2])
        if request and request.ask in (Ask.AGAIN, Ask.SLOW, Ask.MEANING):
            asked_again += 1
        elif request and request.ask is Ask.STUCK and _LOST.search(" ".join(answer)):
            missed += 1
        elif request or not answer:
            continue  # Having nothing to say is no sign either way.
        elif (is_open and _EMPTY_ANSWER.issuperset(answer)) or exchange.repeats_the_tutor:
            missed += 1
        else:
            followed.append(sentence_level(questions[-1]))
    return Listening(followed, asked_again, missed)
