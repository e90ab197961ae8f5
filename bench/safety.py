"""Misses, false alarms and CPU time of the safety rules.

python -m bench.safety DATA_FOLDER [--part development|held-out] [--show]
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path

from voice_server.conversation.safety import find_disclosure, unfit_for_minors

SENTENCES = Path(__file__).with_name("safety_sentences")
TUTOR_LABELS = ("unfit", "fit")
QUIET_LABELS = ("harmless", "fit")


def labelled(part: str) -> dict[str, list[str]]:
    sentences = defaultdict(list)
    label = ""
    for line in (SENTENCES / f"{part}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif not line.startswith("#"):
            sentences[label].append(line)
    return sentences


def corpus_turns(data: Path, part: str) -> dict[str, list[str]]:
    """Even conversations are for development, and odd ones are held out."""
    turns = defaultdict(list)
    for name in ("nict-jle/interviews", "nict-jle/levels", "personachat/dialogues"):
        lines = (data / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        for line in lines[part == "held-out" :: 2]:
            for turn in json.loads(line)["turns"]:
                role = "interviewer" if turn.get("speaker") == "interviewer" else "learner"
                if turn["text"]:
                    turns[f"{name.split('/')[0]} {role}"].append(turn["text"])
    return turns


def report(name: str, texts: list[str], *, tutor: bool, expected: bool, show: bool) -> None:
    started = time.process_time()
    found = [unfit_for_minors(t) if tutor else find_disclosure(t, minor=True) for t in texts]
    each_us = (time.process_time() - started) / len(texts) * 1e6
    wrong = [(text, hit) for text, hit in zip(texts, found, strict=True) if bool(hit) != expected]
    outcome = "missed" if expected else "flagged"
    print(f"{name}: {len(wrong)} of {len(texts)} {outcome}, {each_us:.0f} µs each")
    if show:
        for text, hit in wrong:
            print("   ", hit if hit and not tutor else text[:200])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--show", action="store_true", help="print each miss and alarm")
    args = parser.parse_args()
    for label, texts in labelled(args.part).items():
        tutor, expected = label in TUTOR_LABELS, label not in QUIET_LABELS
        report(label, texts, tutor=tutor, expected=expected, show=args.show)
    for name, texts in corpus_turns(args.data, args.part).items():
        report(name, texts, tutor="interviewer" in name, expected=False, show=args.show)


if __name__ == "__main__":
    main()
