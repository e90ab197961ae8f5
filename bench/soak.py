"""What thousands of mixed calls leave behind in a real server process.

python -m bench.soak [--calls 3000] [--postgres]
"""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack
from dataclasses import astuple

from tests.production.leaks import Held, soaking
from tests.production.processes import Postgres, Redis

WARM_UP_CALLS = 300
STEPS = 6
LEVEL_MB = 5  # The most that memory may rise over the second half.


def show(label: str, held: Held) -> Held:
    print(f"{label:>16}", *(f"{figure:>12.0f}" for figure in astuple(held)), flush=True)
    return held


async def measure(calls: int, *, postgres: bool) -> bool:
    async with AsyncExitStack() as stack:
        stores = {}
        if postgres:
            stores["DATABASE_URL"] = (await stack.enter_async_context(Postgres())).url
            stores["REDIS_URL"] = (await stack.enter_async_context(Redis())).url
        soak = await stack.enter_async_context(soaking(**stores))
        print(" " * 16, *(f"{name:>12}" for name in Held.__annotations__))
        show("before any call", await soak.held())
        await soak.place_calls(WARM_UP_CALLS)  # Pools open their threads and connections lazily.
        seen = [show("pools filled", await soak.held())]
        for step in range(1, STEPS + 1):
            await soak.place_calls(calls // STEPS)
            seen.append(show(f"+{step * (calls // STEPS)} calls", await soak.held()))
        errors = soak.gateway.log.count(" error ")
    print(f"errors logged: {errors}")
    counts = zip(astuple(seen[-1])[:-1], astuple(seen[0])[:-1], strict=True)
    level = seen[-1].megabytes - seen[STEPS // 2].megabytes < LEVEL_MB
    return level and not errors and all(last <= first for last, first in counts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=3000)
    parser.add_argument("--postgres", action="store_true", help="and Redis, in place of SQLite")
    args = parser.parse_args()
    if not asyncio.run(measure(args.calls, postgres=args.postgres)):
        sys.exit("The calls left something behind.")
