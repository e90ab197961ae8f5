"""A profile's size, its slice's tokens and the time to prepare a call, after 1,000 calls.

    python -m bench.profile_size TOKENIZER.json

The tokenizer is a chat model's, such as SmolLM2's.
"""

import argparse
import json
import random
import string
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from statistics import median

from tokenizers import Tokenizer

from memory.diff import Change, Diff, Kind, Op
from memory.entries import VALUE_BYTES
from memory.merge import merge
from memory.observations import Observations, TagCount, WordCard
from memory.profile import CAPS, Profile
from memory.ranking import rank
from memory.slice import render_slice
from memory.tags import Tag
from memory.topics import Pool, parse_topics
from voice_server.prompt_files import PromptFiles

CALLS = 1000
START = datetime(2027, 1, 1, 10, 0, 0, 123456, tzinfo=UTC)
Wording = Callable[[random.Random], str]


def longest(alphabet: str) -> Wording:
    length = VALUE_BYTES // len(alphabet[0].encode())
    return lambda rng: "".join(rng.choices(alphabet, k=length))


def wordings(pool: Pool) -> dict[str, Wording]:
    english = sorted({word for topic in pool.values() for word in (*topic.interests, *topic.goals)})
    return {
        "two English words": lambda rng: " ".join(rng.sample(english, 2)),
        "longest, random ASCII": longest(string.ascii_letters + string.digits + " " * 8),
        "longest, Cyrillic": longest("".join(map(chr, range(0x430, 0x450)))),
        "longest, Chinese": longest("".join(map(chr, range(0x4E00, 0x9FA0)))),
        "longest, emoji": longest("".join(map(chr, range(0x1F600, 0x1F640)))),
    }


def random_call(rng: random.Random, wording: Wording, at: datetime) -> Diff:
    kinds: list[Kind] = [kind for kind in CAPS if kind != "weakness"]
    asked: list[tuple[Op, Kind]] = [("add", kind) for kind in kinds]
    if rng.random() < 0.2:
        asked.append((rng.choice(("resolve", "forget")), rng.choice(kinds)))
    deadline = at.date() + timedelta(days=rng.randrange(60))
    changes = [
        Change(op=op, kind=kind, value=wording(rng), context=wording(rng), deadline=deadline)
        for op, kind in asked
    ]
    cards = [
        WordCard(word=wording(rng), stability=rng.random(), difficulty=5, reviewed_at=at, due=at)
        for _ in range(3)
    ]
    observations = Observations(
        learner_words=500,
        speaking=rng.uniform(2, 4),
        listening=rng.uniform(2, 4),
        tags={tag: TagCount(errors=rng.randrange(4), correct=1, likely=12.5) for tag in Tag},
        words=cards,
    )
    session_id = uuid.UUID(int=rng.getrandbits(128)).hex
    return Diff(session_id=session_id, at=at, changes=changes, observations=observations)


def prepare_ms(profile: Profile, pool: Pool, at: datetime) -> float:
    began = time.process_time()
    render_slice(profile, at)
    rank(profile, pool, at)
    return 1000 * (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer")
    tokenizer = Tokenizer.from_file(parser.parse_args().tokenizer).compile()
    pool = parse_topics(PromptFiles().read_all("topics"))
    print("| Values | Most bytes | Items kept | Most slice tokens | Slice and ranking, CPU ms |")
    for name, wording in wordings(pool).items():
        rng, profile = random.Random(0), Profile()
        sizes, tokens, timings = [], [], []
        for number in range(CALLS):
            at = START + timedelta(days=number)
            profile = merge(profile, random_call(rng, wording, at), secret=b"bench").profile
            sizes.append(len(json.dumps(profile.model_dump(mode="json"))))
            tokens.append(len(tokenizer.encode(render_slice(profile, at)).ids))
            timings.append(prepare_ms(profile, pool, at))
        kept = sum(map(len, profile.lists().values()))
        print(f"| {name} | {max(sizes):,} | {kept} | {max(tokens)} | {median(timings):.2f} |")


if __name__ == "__main__":
    main()
