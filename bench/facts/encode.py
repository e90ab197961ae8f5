"""Writes the training examples, varied as learners and recognisers vary their words.

python -m bench.facts.encode DATA FOLDER
"""

import argparse
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from bench.facts.chitchat import chats
from bench.facts.examples import IGNORED, Example, chance, judging, known_faults, labelled
from bench.facts.labels import invented_calls, real_calls
from memory.verification.script import GAP, Line, Script
from voice_server.review.extraction.reader.encoding import Encoder
from voice_server.review.extraction.reader.model import DATA

MARKS = frozenset(".,?!")
OFTEN_LEFT_OUT = frozenset(("a", "an", "the", "am", "is", "are"))


def without(example: Example, words: frozenset[str], share: float) -> Example:
    """Drops that share of these words from the learner's lines, except where a span begins."""
    tags, kept_tags, lines = chain(example.tags, repeat(0)), [], []
    for line in example.excerpt:
        kept = [
            (word, tag)
            for word, tag in zip(line.words, tags, strict=False)
            if word not in words
            or line.role == "tutor"
            or (tag > 0 and tag % 2)
            or chance.random() > share
        ]
        lines.append(replace(line, words=tuple(word for word, _ in kept)))
        kept_tags += [tag for _, tag in kept]
    return replace(example, excerpt=tuple(lines), tags=tuple(kept_tags) if example.tags else ())


def after_a_gap(example: Example) -> Example:
    """A joke or a forgotten sentence leaves a gap, which says nothing of what follows."""
    first = example.excerpt[0]
    gaps = (Line("learner", first.turn - (first.role == "tutor"), GAP),) * chance.randint(1, 2)
    tags = (0,) * len(gaps) + example.tags if example.tags else ()
    return replace(example, excerpt=gaps + example.excerpt, tags=tags)


def varied(example: Example) -> Example:
    is_bare = chance.random() < 0.1
    if is_bare:
        example = without(example, MARKS, 1)
    if chance.random() < 0.12:
        example = without(example, OFTEN_LEFT_OUT, 0.6)
    if chance.random() < (0.6 if is_bare else 0.1):
        lower = (replace(e, words=tuple(map(str.casefold, e.words))) for e in example.excerpt)
        example = replace(example, excerpt=tuple(lower))
    return after_a_gap(example) if chance.random() < 0.05 else example


def save(found: Iterable[Example], path: Path, vary=varied) -> None:
    encoder = Encoder(DATA / "vocabulary.json")
    encoder.pieces = cache(encoder.pieces)
    pieces, lengths, speakers, tags, verdicts = map(array, "HHbbb")
    for example in (vary(each) for each in found if each.excerpt):
        encoded = encoder.encode(example.claim, example.excerpt)
        own = [IGNORED] * len(encoded.pieces)
        for start, tag in zip(encoded.word_starts, example.tags, strict=False):
            own[start] = tag
        pieces.extend(encoded.pieces)
        speakers.extend(encoded.speakers)
        tags.extend(own)
        lengths.append(len(own))
        verdicts.append(example.verdict)
    columns = {"pieces": pieces, "speakers": speakers, "tags": tags}
    np.savez_compressed(path, lengths=lengths, verdicts=verdicts, **columns)
    print(f"{path.name}: {len(lengths)} examples, {len(pieces)} pieces")


def sampled(data: Path) -> Iterator[Example]:
    """Two cores cannot read everything, so typed chat and text with no fact give way."""

    def share(example: Example) -> float:
        return (0.8 if max(example.tags) > 0 else 0.25) if example.tags else 1

    spoken = labelled(list(real_calls(data, "training")), list(invented_calls()))
    yield from (each for each in spoken if chance.random() < share(each))
    typed = labelled(list(chats()), [])
    yield from (e for e in typed if chance.random() < share(e) * (0.4 if e.tags else 0.7))
    yield from known_faults()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    data, folder = arguments.data, arguments.folder
    save(sampled(data), folder / "training.npz")
    checks = (judging(call, Script(call.turns)) for call in real_calls(data, "development"))
    save(chain.from_iterable(checks), folder / "development.npz", vary=lambda each: each)


if __name__ == "__main__":
    main()
