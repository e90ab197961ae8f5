"""Talk-overs against waiting, on speakers left out of the fitting, in simulated time.

    uv run --group bench python -m bench.turn_taking DATA/speechocean762 [--fit] [--plot FILE]

--fit writes voice_server/call/turns/data/ending.json, fitted on all the speakers.
"""

import argparse
import json
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression

from bench.turn_calls import (
    MISSED_AFTER_S,
    Engines,
    Outcome,
    Recording,
    Utterance,
    hold_call,
    noise,
    read_speakers,
    record,
)
from memory.observations import PauseHabits
from voice_server.call.turns.cues import Cues
from voice_server.call.turns.ending import PARAMETERS, EndingModel, Patience
from voice_server.call.turns.frames import samples
from voice_server.call.turns.turn import Turn

TAKES, FOLDS = 3, 10
Example = tuple[Cues, float]  # With the length of the pause, or 0 at the end of the turn.
Take = list[list[Recording]]  # A call for each speaker.
Rule = Callable[[EndingModel], Patience]


class Fixed(Patience):
    """A plain timeout, which notes the cues at each pause."""

    def __init__(self, seconds: float) -> None:
        super().__init__(PauseHabits(), EndingModel({}, 0))
        self.seconds = seconds
        self.seen: list[tuple[Cues, Turn, int]] = []

    def wait_s(self, turn: Turn, tutor_text: str) -> float:
        self.seen.append((self.cues(turn), turn, len(turn.pauses)))
        return self.seconds


def ours(shift: float = 0) -> Rule:
    return lambda model: Patience(PauseHabits(), replace(model, bias=model.bias + shift))


def fixed(seconds: float) -> Rule:
    return lambda _: Fixed(seconds)


def examples(call: list[Recording]) -> list[Example]:
    listener = Fixed(3.2)
    hold_call(call, listener, Engines())
    return [(cues, [*turn.pauses, 0][index]) for cues, turn, index in listener.seen]


def fit(seen: list[Example]) -> EndingModel:
    cues, pauses = (np.array(column, float) for column in zip(*seen, strict=True))
    mean, spread = cues.mean(axis=0), cues.std(axis=0)
    # Long pauses are the ones that get talked over, so they count for more.
    importance = np.where(pauses > 0, np.minimum(pauses / 0.6, 2.5) ** 1.5, 1)
    model = LogisticRegression(C=0.02).fit((cues - mean) / spread, pauses > 0, importance)
    weights = (model.coef_[0] / spread).round(4)
    bias = round(float(model.intercept_[0] - weights @ mean), 4)
    return EndingModel(dict(zip(Cues._fields, weights.tolist(), strict=True)), bias)


def held_out_models(seen: list[list[Example]], seed: int) -> list[EndingModel]:
    """For each speaker, a model that has not heard them."""
    folds = np.random.default_rng(seed).permutation(len(seen)) % FOLDS
    models = [
        fit([one for i in np.flatnonzero(folds != fold) for one in seen[i]])
        for fold in range(FOLDS)
    ]
    return [models[fold] for fold in folds]


def joined(call: list[Utterance], random: np.random.Generator) -> list[Utterance]:
    """Pairs of a speaker's sentences, each said as one turn with 0.3 to 1 s between them."""
    turns = []
    for first, second in zip(call[::2], call[1::2], strict=False):
        gap = noise(samples(random.uniform(0.3, 1)), random)
        shift = first.speech_end + len(gap) - second.speech_start
        audio = np.concatenate(
            [first.audio[: first.speech_end], gap, second.audio[second.speech_start :]]
        )
        later = [replace(stretch, mark=stretch.mark + shift) for stretch in second.stretches]
        end, stretches = second.speech_end + shift, first.stretches + later
        turns.append(replace(first, audio=audio, speech_end=end, stretches=stretches))
    return turns


def summary(outcomes: list[Outcome]) -> dict[str, float]:
    """Counts are means over the takes."""
    gaps = np.array([outcome.gap_s for outcome in outcomes])
    waits = 1000 * gaps[gaps >= 0]
    replies = sum(outcome.replies for outcome in outcomes)
    figures = {
        "turns": len(gaps) / TAKES,
        "talked_over": (gaps < 0).sum() / TAKES,
        "split": sum(outcome.turns > 1 for outcome in outcomes) / TAKES,
        "missed": (gaps >= MISSED_AFTER_S).sum() / TAKES,
        "mean_ms": waits.mean(),
        "p50_ms": np.median(waits),
        "p90_ms": np.percentile(waits, 90),
        "dropped_pct": 100 * sum(outcome.dropped for outcome in outcomes) / replies,
        "transcripts_per_turn": np.mean([outcome.transcripts for outcome in outcomes]),
    }
    return {name: round(float(figure), 1) for name, figure in figures.items()}


def plot(curves: dict[str, list[dict[str, float]]], points: dict[str, list[float]]) -> Figure:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for label, curve in curves.items():
        waits, talk_overs = ([p[name] for p in curve] for name in ("mean_ms", "talked_over"))
        axes.plot(waits, talk_overs, ".-", label=label)
    for (label, point), style in zip(points.items(), ("C0*", "C3D"), strict=False):
        axes.plot(*point, style, markersize=11, label=label)
    axes.set(xlabel="Mean wait for the reply (ms)", ylabel="Sentences talked over", ylim=(0, 70))
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with clips.jsonl and heard.jsonl")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--pipecat", type=float, nargs=2, metavar=("MEAN_MS", "TALKED_OVER"))
    args = parser.parse_args()

    calls = list(read_speakers(args.data).values())
    takes = [record(calls, seed) for seed in range(TAKES)]
    seen = [[one for take in takes for one in examples(take[i])] for i in range(len(calls))]
    if args.fit:
        model = fit([one for speaker in seen for one in speaker])
        PARAMETERS.write_text(json.dumps(asdict(model), indent=2) + "\n", encoding="utf-8")
    models = [held_out_models(seen, seed) for seed in range(TAKES)]

    def run(rule: Rule, engines: Engines | None = None, on: list[Take] = takes) -> list[Outcome]:
        return [
            outcome
            for take, by_speaker in zip(on, models, strict=True)
            for call, model in zip(take, by_speaker, strict=True)
            for outcome in hold_call(call, rule(model), engines or Engines())
        ]

    random = np.random.default_rng(0)
    pairs = [record([joined(call, random) for call in calls], seed) for seed in range(TAKES)]
    default = run(ours())
    cases = {
        "all": default,
        "hesitant": [one for one in default if one.utterance.longest_pause_s >= 0.8],
        "unbroken": [one for one in default if not one.utterance.longest_pause_s],
        "no punctuation": run(ours(), Engines(style=lambda text: re.sub("[.,?!]", "", text))),
        "always a stop": run(ours(), Engines(style=lambda t: t and t.rstrip(".,?!") + ".")),
        "transcript in 400 ms": run(ours(), Engines(transcript_s=0.4)),
        "hiss at -40 dBFS": run(ours(), on=[record(calls, seed, 328) for seed in range(TAKES)]),
        "after a narrow question": run(ours(), Engines(question="Where do you live?")),
        "two sentences": run(ours(), on=pairs),
        "two sentences, later turns": [one for one in run(ours(), on=pairs) if one.index],
        "two sentences, fixed 1 s": run(fixed(1), on=pairs),
    }
    for label, outcomes in cases.items():
        print(json.dumps({"label": label, **summary(outcomes)}))
    if args.plot:
        shifts, timeouts = (-1.5, -1, -0.5, 0, 0.5, 1, 2), (0.6, 0.8, 1, 1.2, 1.5, 1.8, 2.1)
        curves = {
            "voice-tutor, on unseen speakers": [summary(run(ours(shift))) for shift in shifts],
            "Fixed timeouts": [summary(run(fixed(seconds))) for seconds in timeouts],
        }
        point = summary(default)
        points = {"voice-tutor's default": [point["mean_ms"], point["talked_over"]]}
        if args.pipecat:
            points["Pipecat 1.15, measured live"] = args.pipecat
        plot(curves, points).savefig(args.plot, dpi=120)


if __name__ == "__main__":
    main()
