"""Cross-validate the level estimate on NICT JLE: python -m bench.level DATA [--fit]."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from bench import nict
from voice_server.lesson.level import estimate as level
from voice_server.lesson.level.estimate import Linear, SpanModel
from voice_server.lesson.level.signals import read, signals

LENGTHS = (level.FEWEST_WORDS, 60, 120, 240)
ASPECTS = ("range", "accuracy", "coherence", "interaction")
FOLDS = 10
SPANS_PER_SPEAKER = 8
FEWEST_SPEAKERS = 15  # A rarer signal is left out.
Spans = list[dict[str, float]]


def to_score(sst: float) -> float:
    """Our own mapping: SST 1-2 is A1, 3-4 A2, 5-6 B1, 7-8 B2 and 9 the start of C1."""
    return 1 + 0.45 * (sst - 1)


def first_words(turns: list[str], count: int) -> list[str]:
    kept = []
    for turn in turns:
        words = turn.split()[:count]
        count -= len(words)
        if words:
            kept.append(" ".join(words))
    return kept


def fit_linear(speakers: list[Spans], scores: np.ndarray, names: list[str]) -> Linear:
    x = np.array([[span.get(name, 0) for name in names] for spans in speakers for span in spans])
    y = np.repeat(scores, [len(spans) for spans in speakers])
    # Each speaker weighs the same, and the opening of their call makes up a third of that.
    weight = np.concatenate([[0.5] + [1 / len(spans)] * (len(spans) - 1) for spans in speakers])
    # Single words are many and noisy, so they are held back harder than the summary signals.
    scale = np.where([name.startswith("word ") for name in names], 0.08, x.std(axis=0))
    ridge = Ridge(alpha=60).fit(x / scale, y, sample_weight=weight)
    weights = dict(zip(names, (ridge.coef_ / scale).round(3), strict=True))
    return Linear(intercept=round(ridge.intercept_, 3), weights=weights)


def fit(length: int, speakers: list[Spans], scores: np.ndarray, margin: float) -> SpanModel:
    users = Counter(name for spans in speakers for name in set().union(*spans))
    names = sorted(name for name, count in users.items() if count >= FEWEST_SPEAKERS)
    # How long turns run depends on the partner and the task as much as on the learner.
    overall = fit_linear(speakers, scores, [n for n in names if not n.startswith("interaction")])
    aspects = {}
    for aspect in ASPECTS:
        alone = fit_linear(speakers, scores, [name for name in names if name.startswith(aspect)])
        # Alone, a few signals put everyone near the middle. So an aspect is the overall level,
        # moved by how far its signals lie from what is usual at that level.
        usual = [(overall(spans[0]), alone(spans[0])) for spans in speakers]
        slope, offset = np.polyfit(*np.transpose(usual), 1)
        weights = alone.weights | {level.OVERALL: round(1 - slope, 3)}
        aspects[aspect] = Linear(intercept=round(alone.intercept - offset, 3), weights=weights)
    return SpanModel(words=length, overall=overall, aspects=aspects, margin=margin)


def report(name: str, estimates: list[level.Estimate | None], scores: np.ndarray) -> None:
    given = np.array([estimate is not None for estimate in estimates])
    found = np.array([estimate.score for estimate in estimates if estimate])
    off = found - scores[given]
    print(
        f"{name:34} level given {given.mean():4.0%}"
        f"  r {np.corrcoef(found, scores[given])[0, 1]:.3f}"
        f"  mean error {np.abs(off).mean():.2f}  bias {off.mean():+.2f}"
        f"  four in five within {np.quantile(np.abs(off), 0.8):.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help="rewrite the shipped parameters")
    arguments = parser.parse_args()
    tuning, held_out = nict.tagged(arguments.data)
    interviews = tuning + held_out + nict.untagged(arguments.data)
    scores = np.array([to_score(interview["level"]) for interview in interviews])
    turns = [nict.texts(interview) for interview in interviews]
    whole = [read(own) for own in turns]

    spans = {}
    for length in LENGTHS:
        cut = [level.spans(words, length) if len(words) > length else [words] for words in whole]
        picked = [own[:: len(own) // SPANS_PER_SPEAKER + 1] for own in cut]
        spans[length] = [[signals(span) for span in own] for own in picked]
    fold_of = np.random.default_rng(0).permutation(len(interviews)) % FOLDS
    models = []
    for fold in range(FOLDS):
        rest = np.flatnonzero(fold_of != fold)
        models.append([fit(n, [spans[n][i] for i in rest], scores[rest], 0) for n in LENGTHS])

    def held_out_estimates(speech: list) -> list[level.Estimate | None]:
        return [level.estimate_from(w, models[f]) for w, f in zip(speech, fold_of, strict=True)]

    openings = [first_words(own, 300) for own in turns]
    bare = [[re.sub(r"[^\w\s']", "", turn.lower()) for turn in own] for own in openings]
    estimates = held_out_estimates([read(own) for own in openings])
    report("first 300 words", estimates, scores)
    unseen = len(tuning)
    report("  speakers unseen by the rules", estimates[unseen:], scores[unseen:])
    report("  lower case, no punctuation", held_out_estimates([read(own) for own in bare]), scores)
    report("  as one turn", held_out_estimates([read([" ".join(o)]) for o in openings]), scores)
    for count in (50, 100):
        speech = [read(first_words(own, count)) for own in turns]
        report(f"first {count} words", held_out_estimates(speech), scores)
    report("last 300 words", held_out_estimates([words[-300:] for words in whole]), scores)
    report("whole interview", held_out_estimates(whole), scores)

    if arguments.fit:
        fitted = []
        for length in LENGTHS:
            pairs = zip(held_out_estimates([w[:length] for w in whole]), scores, strict=True)
            margin = round(np.quantile([abs(e.score - s) for e, s in pairs if e], 0.8), 2)
            fitted.append(fit(length, spans[length], scores, margin).model_dump())
            print(f"margin from {length} words: {margin}")
        level.PARAMETERS.write_text(json.dumps(fitted, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
