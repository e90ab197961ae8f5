"""Makes examples that only the teacher judges: claims that are true or nearly so, and more text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bench.facts.batches import UNLABELLED
from bench.facts.examples import Claims, Example, chance, excerpt_for, located
from bench.facts.labels import Claim, Labelled
from memory.profile import Profile
from memory.verification.call import Call
from memory.verification.lexicon import ANIMALS, JOBS, RELATIVES
from memory.verification.script import Excerpt, Script
from memory.verification.statements import FACT_KINDS
from memory.verification.words import content_words, stems
from voice_server.review.extraction.keyless.facts import found_facts
from voice_server.review.extraction.keyless.wording import KINDS, worded
from voice_server.review.extraction.reader.model import READER, WORDS_AT_ONCE

_ALIKE = [
    sorted(words)
    for words in (
        ANIMALS,
        JOBS,
        RELATIVES,
        {"two", "three", "four", "five", "six", "ten", "twelve", "fifteen", "twenty"},
        {"older", "younger", "twin", "little", "big"},
        {"first", "second", "third", "final"},
    )
]


def asked(call: Labelled) -> list[Example]:
    """What a keyless review asks, with the shipped reader's spans and a judge that guesses."""
    found = []

    def judge(claim: str, excerpt: Excerpt) -> float:
        found.append(Example(excerpt, claim, UNLABELLED))
        return chance.random() < 0.6

    found_facts(Call(call.turns, Profile(), judge), READER)
    return found


class Guesses:
    def __init__(self, calls: list[Labelled]) -> None:
        self.claims = Claims(calls)
        self._with_stem = defaultdict(list)
        for claim in dict.fromkeys(c for call in calls for n in call.notes for c in n.claims):
            for stem in stems(claim.value):
                self._with_stem[stem].append(claim)

    def about(self, call: Labelled) -> Iterator[Example]:
        script = Script(call.turns)
        for stretch in script.stretches(range(len(script.lines)), WORDS_AT_ONCE):
            excerpt = script.excerpt(script.widened(stretch, chance.randint(10, 55)))
            if chance.random() < 0.6:
                count = sum(len(line.words) for line in excerpt)
                yield Example(excerpt, tags=(UNLABELLED,) * count)
            yield from _examples(excerpt, self._borrowed(script.excerpt(stretch)))
        for note in call.notes:
            for claim in [each for each in note.claims if each.sign != "-"][:1]:
                excerpt = excerpt_for(script, note, claim.value)
                guesses = [*self._borrowed(excerpt), *self._altered(claim, excerpt)]
                guesses += [g for mark in note.marks for g in _recut(script, mark)]
                yield from _examples(excerpt, chance.sample(guesses, min(3, len(guesses))))

    def _borrowed(self, excerpt: Excerpt) -> list[Claim]:
        """Another call's claim that is mostly in these words."""
        said = stems(" ".join(word for line in excerpt for word in line.words))
        shelves = [self._with_stem[stem] for stem in sorted(said) if stem in self._with_stem]
        drawn = [chance.choice(shelf) for shelf in shelves for _ in range(3)]

        def fit(claim: Claim) -> float:
            own = stems(claim.value)
            return len(own & said) / (len(own) + 1) + chance.random() / 5

        return sorted(dict.fromkeys(drawn), key=fit)[-2:]

    def _altered(self, claim: Claim, excerpt: Excerpt) -> Iterator[Claim]:
        words, kind = claim.value.split(), claim.kind
        nearby = content_words(" ".join(word for line in excerpt for word in line.words))
        swaps = [(w, chance.choice(alike)) for alike in _ALIKE for w in words if w in alike]
        swaps += [(word, chance.choice(nearby)) for word in words[-1:] if nearby]
        for old, new in swaps:
            yield Claim("?", kind, " ".join(new if word == old else word for word in words))
        other = chance.choice(self.claims.of_kind.get(kind) or self.claims.all).value
        if detail := re.search(r" (?:who|named|at|in|for|with|on|as) .*", other):
            yield Claim("?", kind, claim.value + detail[0])
        other_kind = chance.choice([*FACT_KINDS, f"over {kind.removeprefix('over ')}"])
        yield Claim("?", other_kind, claim.value)


def _recut(script: Script, mark) -> Iterator[Claim]:
    """The marked words as code would word them, and with an edge or the slot wrong."""
    if mark.slot in KINDS and (place := located(script, mark)):
        line, start, stop = place
        words = script.lines[line].words
        for slot, left, right in (
            (mark.slot, 0, 0),
            (mark.slot, chance.choice((-1, 0, 0, 1)), chance.choice((-1, 1, 2, 3))),
            (chance.choice(list(KINDS)), 0, 0),
        ):
            first = max(0, start + left)
            if value := worded(slot, words[:first], words[first : stop + right]):
                yield Claim("?", KINDS[slot], value)


def _examples(excerpt: Excerpt, claims: list[Claim]) -> Iterator[Example]:
    return (Example(excerpt, f"{claim.kind}: {claim.value}", UNLABELLED) for claim in claims)
