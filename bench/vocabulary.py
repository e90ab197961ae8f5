"""Build the word lists, and fit and check `sentence_level`: python -m bench.vocabulary DATA."""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from memory.profile import CEFR
from voice_server.lesson import vocabulary
from voice_server.lesson.word_lists import DATA

LISTS = {
    "cefrj-vocabulary-profile-1.5.csv": "cefr-j-words.txt",
    "octanove-vocabulary-profile-c1c2-1.0.csv": "octanove-words.txt",
}
WORD_CLASSES = {"noun": "n", "verb": "v", "vern": "v", "adjective": "j", "adverb": "r"}


def level_number(cefr: str) -> int:
    return CEFR.index(cefr) + 1


def write_word_list(source: Path, target: Path) -> None:
    """One line to a word: the word, then a class letter and a level for each of its classes."""
    entries: dict[str, set[str]] = defaultdict(set)
    with source.open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows):
            for word in row["headword"].lower().split("/"):
                if vocabulary.words(word) == [word]:
                    letter = WORD_CLASSES.get(row["pos"], "x")
                    entries[word].add(f"{letter}{level_number(row['CEFR'])}")
    lines = (" ".join([word, *sorted(entries[word])]) + "\n" for word in sorted(entries))
    target.write_text("".join(lines), encoding="utf-8")


def check_sentences(data: Path) -> None:
    with (data / "cefr-sp/sentences.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    labels = np.array([[level_number(row[key]) for key in ("level_a", "level_b")] for row in rows])
    mean = labels.mean(axis=1)
    signals = np.array([vocabulary.difficulty_signals(row["text"]) for row in rows])
    weights = np.linalg.lstsq(signals[::2], mean[::2] - vocabulary.EASIEST_SENTENCE)[0]
    print("weights fitted on the even lines:", weights.round(2))

    scores = np.array([vocabulary.sentence_level(row["text"]) for row in rows[1::2]])
    off = np.abs(labels[1::2] - scores.round()[:, None]).min(axis=1)
    print(f"odd lines: n {len(scores)}, r {np.corrcoef(scores, mean[1::2])[0, 1]:.2f},", end=" ")
    print(f"an annotator's level {np.mean(off == 0):.0%}, within one {np.mean(off <= 1):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help="rewrite the shipped word lists")
    arguments = parser.parse_args()
    if arguments.fit:
        for source, target in LISTS.items():
            write_word_list(arguments.data / "cefr-j" / source, DATA / target)
    check_sentences(arguments.data)


if __name__ == "__main__":
    main()
