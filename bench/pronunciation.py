"""Compares pronunciation scores with the experts of speechocean762, on speakers left out.

    python -m bench.pronunciation DATA/speechocean762 [--fit] [--cache FILE]

Two thirds of the speakers are for fitting. --fit rewrites the scorer's weights, and prints the
constants that belong in voice_server/lesson/pronunciation.py.
"""

import argparse
import asyncio
import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import soundfile
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from tqdm import tqdm

from voice_server.engines.embedded import clarity
from voice_server.engines.embedded.hearing import load_recognizer
from voice_server.engines.embedded.word_evidence import Evidence, WordEvidence
from voice_server.lesson.pronunciation import sentence_score, words_to_retry
from voice_server.settings import Settings

MARKED_DOWN_BELOW = 7


@dataclass(frozen=True)
class Clip:
    speaker: str
    is_child: bool
    words: list[str]
    accuracy: float
    marked_down: list[bool]
    evidence: Evidence | None

    @property
    def is_left_out(self) -> bool:
        return zlib.crc32(self.speaker.encode()) % 3 == 0

    def scores(self, weights: clarity.Weights) -> list[float]:
        if self.evidence is None:
            return [0.0] * len(self.words)
        return clarity.word_scores(self.evidence, weights)


async def listen(folder: Path, rows: list[dict]) -> list[dict | None]:
    settings = Settings()
    recognizer = load_recognizer(None, settings.model_dir)
    gathered = []
    for row in tqdm(rows, disable=None):
        pcm = soundfile.read(folder / row["file"], dtype="int16")[0].tobytes()
        evidence = await recognizer.evidence(pcm, [word["text"] for word in row["words"]])
        gathered.append(evidence and asdict(evidence))
    recognizer.close()
    return gathered


def load_clips(folder: Path, cache: Path | None) -> list[Clip]:
    rows = [json.loads(line) for line in (folder / "clips.jsonl").read_text().splitlines()]
    if cache and cache.exists():
        gathered = json.loads(cache.read_text())
    else:
        gathered = asyncio.run(listen(folder, rows))
        if cache:
            cache.write_text(json.dumps(gathered))
    return [
        Clip(
            row["speaker"],
            row["age"] < 18,
            [word["text"] for word in row["words"]],
            row["accuracy"] / 10,
            [word["accuracy"] < MARKED_DOWN_BELOW for word in row["words"]],
            each and Evidence([WordEvidence(**word) for word in each["words"]], each["seconds"]),
        )
        for row, each in zip(rows, gathered, strict=True)
    ]


def logistic(features: np.ndarray, shares: np.ndarray) -> list[float]:
    """Fit shares between 0 and 1. The first column of the features is all ones."""
    model = LogisticRegression(C=10, max_iter=1000).fit(
        np.vstack([features, features])[:, 1:],
        np.repeat([1, 0], len(shares)),
        np.concatenate([shares, 1 - shares]),
    )
    return [round(float(weight), 4) for weight in (*model.intercept_, *model.coef_[0])]


def fit(clips: list[Clip]) -> clarity.Weights:
    clips = [clip for clip in clips if clip.evidence]
    sentence = logistic(
        np.array([clarity.sentence_features(clip.evidence) for clip in clips]),
        np.array([clip.accuracy for clip in clips]),
    )
    word = logistic(
        np.vstack([clarity.word_features(clip.evidence, sentence) for clip in clips]),
        1.0 - np.concatenate([clip.marked_down for clip in clips]),
    )
    return clarity.Weights(sentence, word)


def print_constants(clips: list[Clip], weights: clarity.Weights) -> None:
    """The threshold is where as many flags are right as marked-down words are found."""
    scores = np.concatenate([clip.scores(weights) for clip in clips])
    marked_down = np.concatenate([clip.marked_down for clip in clips])
    right, found, thresholds = precision_recall_curve(marked_down, -scores)
    print(f"RETRY_BELOW = {-thresholds[np.argmax(right >= found)]:.2f}")
    print(f"SENTENCE_SLOPE = {1 / weights.word[1]:.3f}")
    print(f"SENTENCE_OFFSET = {-weights.word[0] / weights.word[1]:.3f}")


def report(name: str, clips: list[Clip], weights: clarity.Weights) -> None:
    scored = [(clip, clip.scores(weights)) for clip in clips]
    pairs = np.array([(sentence_score(clip.words, each), clip.accuracy) for clip, each in scored])
    resamples = np.random.default_rng(0).choice(pairs, (1000, len(pairs)))
    low, high = np.percentile([np.corrcoef(each.T)[0, 1] for each in resamples], [2.5, 97.5])
    flagged = np.array(
        [word in words_to_retry(clip.words, each) for clip, each in scored for word in clip.words]
    )
    marked_down = np.concatenate([clip.marked_down for clip in clips])
    print(
        f"{name}: {len(clips)} clips, {len({clip.speaker for clip in clips})} speakers; "
        f"r {np.corrcoef(pairs.T)[0, 1]:.2f} ({low:.2f} to {high:.2f}); "
        f"found {flagged[marked_down].mean():.0%} of {marked_down.sum()} marked-down words; "
        f"{marked_down[flagged].mean():.0%} of {flagged.sum()} flags right"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--cache", type=Path, help="keeps Whisper's evidence between runs")
    arguments = parser.parse_args()
    clips = load_clips(arguments.folder, arguments.cache)
    fitting = [clip for clip in clips if not clip.is_left_out]
    if arguments.fit:
        weights = fit(fitting)
        file = Path(clarity.__file__).with_name(clarity.WEIGHTS_FILE)
        file.write_text(json.dumps(asdict(weights), indent=2) + "\n")
        print_constants(fitting, weights)
        return
    left_out = [clip for clip in clips if clip.is_left_out]
    weights = clarity.fitted_weights()
    report("fitted", fitting, weights)
    report("left out", left_out, weights)
    report("  children", [clip for clip in left_out if clip.is_child], weights)
    report("  adults", [clip for clip in left_out if not clip.is_child], weights)


if __name__ == "__main__":
    main()
