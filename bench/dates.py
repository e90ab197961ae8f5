"""Scores date resolution on the Recognizers-Text cases.

    python -m bench.dates DATA/date-expressions [--show tuning]

Even lines were used for tuning, and odd lines are held out. Any day inside a range is right.
"""

import argparse
import json
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from memory.dates import find_expression, resolve_deadline

DAY = timedelta(days=1)


def right_days(answer: dict[str, str | None]) -> tuple[date, date]:
    days = {key: date.fromisoformat(value) for key, value in answer.items() if value}
    if "date" in days:
        return days["date"], days["date"]
    if "start" not in days:
        return days["end"] - DAY, days["end"]
    return days["start"], days["end"] - DAY if "end" in days else date.max


def outcome(found: date | None, first: date, last: date, today: date) -> str:
    if last < today:
        return "past, dated" if found else "past, refused"
    if found is None:
        return "no date"
    return "right" if first <= found <= last else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", choices=["tuning", "held out"], help="print this half's misses")
    args = parser.parse_args()
    lines = (args.folder / "cases.jsonl").read_text("utf-8").splitlines()
    for half, cases in (("tuning", lines[::2]), ("held out", lines[1::2])):
        for source in ("expression", "sentence"):
            counts: Counter[str] = Counter()
            for case in map(json.loads, cases):
                said_at = datetime.fromisoformat(case["reference"]).replace(tzinfo=UTC)
                words = case[source] if source == "expression" else find_expression(case[source])
                found = resolve_deadline(words or "", said_at=said_at)
                result = outcome(found, *right_days(case["future"]), said_at.date())
                counts[result] += 1
                if args.show == half and result not in ("right", "past, refused"):
                    print(f"  {result}: {case[source]!r} on {said_at:%F}: {found}", case["future"])
            future = counts["right"] + counts["wrong"] + counts["no date"]
            print(
                f"{half}, from the {source}: {counts['right'] / future:.1%} right and "
                f"{counts['wrong'] / future:.1%} wrong of {future} future dates; {dict(counts)}"
            )


if __name__ == "__main__":
    main()
