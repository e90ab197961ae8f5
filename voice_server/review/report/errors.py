"""Count a call's errors and right uses, and choose the few corrections worth showing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from memory.tags import Tag
from memory.verification.sensitive import is_sensitive
from voice_server.lesson import notes
from voice_server.lesson.grammar import GrammarError, analyse
from voice_server.lesson.vocabulary import words
from voice_server.review.report.exchanges import Exchange

MOST_CORRECTIONS = 5
# A few unsure errors of a kind, and no sure one, may all be false alarms.
_UNSURE_TO_COUNT = 2
_FALSE_ALARMS_PER_WORD = 0.002
_CONTEXT = 300  # Characters. Unpunctuated text is one endless sentence.


@dataclass(frozen=True)
class Sighting:
    error: GrammarError
    exchange: Exchange

    @property
    def is_sensitive(self) -> bool:
        (start, end), (first, last) = self.error.span, self.error.sentence
        sentence = self.exchange.answer.text[
            max(first, start - _CONTEXT) : min(last, end + _CONTEXT)
        ]
        return is_sensitive(sentence) or is_sensitive(self.error.better)


@dataclass(frozen=True)
class Tally:
    sightings: list[Sighting]
    errors: Counter[Tag]
    correct: Counter[Tag]  # Unprompted.
    words: int  # In the turns that were checked.

    def per_100_words(self, count: int) -> float:
        return round(100 * count / max(self.words, 1), 1)


def tally(own: Sequence[Exchange]) -> Tally:
    """A doubtful transcript counts neither for the learner nor against them."""
    sightings: list[Sighting] = []
    correct: Counter[Tag] = Counter()
    checked = [exchange for exchange in own if not exchange.doubtful]
    for exchange in checked:
        analysis = analyse(exchange.answer.text, asked=exchange.prompt.text)
        sightings += [Sighting(error, exchange) for error in analysis.errors]
        prompted = exchange.prompt.notes.get(notes.CORRECTION)
        correct.update({tag: count for tag, count in analysis.correct.items() if tag != prompted})
    found = Counter(sighting.error.tag for sighting in sightings)
    sure = {sighting.error.tag for sighting in sightings if sighting.error.sure}
    spoken = sum(len(words(exchange.answer.text)) for exchange in checked)
    beyond_chance = _UNSURE_TO_COUNT + spoken * _FALSE_ALARMS_PER_WORD
    errors = Counter({tag: n for tag, n in found.items() if tag in sure or n > beyond_chance})
    return Tally(sightings, errors, correct, spoken)


def choose_corrections(counted: Tally, weaknesses: Sequence[Tag]) -> list[Sighting]:
    """One of each kind before a second of any: known weaknesses first, then the commonest."""
    queues: dict[Tag, list[Sighting]] = {
        tag: [] for tag in (*weaknesses, *(tag for tag, _ in counted.errors.most_common()))
    }
    quoted = set()
    for sighting in counted.sightings:
        error, speech = sighting.error, sighting.exchange.answer.speech
        # With no confidence from the recogniser, a lone error may be a mishearing.
        unconfirmed = speech and speech.confidence is None and counted.errors[error.tag] < 2
        if not error.sure or unconfirmed or len(queues[error.tag]) == MOST_CORRECTIONS:
            continue
        if error.said.lower() not in quoted and not sighting.is_sensitive:
            quoted.add(error.said.lower())
            queues[error.tag].append(sighting)
    rounds = range(MOST_CORRECTIONS)
    return [queue[n] for n in rounds for queue in queues.values() if n < len(queue)][
        :MOST_CORRECTIONS
    ]
