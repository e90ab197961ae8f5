"""`voice-tutor load`."""

import asyncio
import json
import sys
from argparse import Namespace

from tqdm import tqdm

from voice_server.cli.access import connect
from voice_server.cli.process import run_loop
from voice_server.cli.recordings import SAMPLE, read_turn
from voice_server.load_test import LoadTest, Results, Utterance
from voice_server.settings import Settings


def run(args: Namespace, settings: Settings) -> None:
    results = run_loop(_load(args, settings))
    summary = results.summary()
    if args.json:
        print(json.dumps(summary))
    else:
        summary["errors"] = ", ".join(f"{n} {code}" for code, n in results.errors.items()) or 0
        for name, value in summary.items():
            print(f"{name.replace('_', ' '):<14} {'-' if value is None else value:>6}")
    if results.errors or results.lost_reviews or None in results.gaps:
        sys.exit(1)


async def _load(args: Namespace, settings: Settings) -> Results:
    speech = [Utterance.of(await read_turn(path)) for path in args.files or [SAMPLE]]
    async with connect(args, settings, "admin") as client:
        with tqdm(total=args.calls * args.turns, unit="turn") as progress:
            test = LoadTest(client, on_turn=progress.update)

            async def dial(number: int) -> None:
                await asyncio.sleep(args.every * number / args.calls)
                turns = [speech[(number + turn) % len(speech)] for turn in range(args.turns)]
                await test.hold_call(turns, args.every)

            try:
                await asyncio.gather(*map(dial, range(args.calls)))
                progress.set_postfix_str("waiting for reviews")
                await test.count_lost_reviews()
            finally:
                await test.erase_learners()
    return test.results
