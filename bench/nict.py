"""The NICT JLE interviews, and the split into tuning and held-out speakers."""

import json
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def read_lines(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def tagged(data: Path) -> tuple[list[Record], list[Record]]:
    """The error-tagged interviews: alternate ones by level, for tuning and held out."""
    interviews = read_lines(data / "nict-jle/interviews.jsonl")
    interviews.sort(key=lambda interview: (interview["level"], interview["id"]))
    return interviews[::2], interviews[1::2]


def untagged(data: Path) -> list[Record]:
    return read_lines(data / "nict-jle/levels.jsonl")


def texts(interview: Record, speaker: str = "learner") -> list[str]:
    return [t["text"] for t in interview["turns"] if t.get("speaker", "learner") == speaker]
