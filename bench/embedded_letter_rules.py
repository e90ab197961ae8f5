"""Learns the voice's letter-to-sound rules from CMUdict, and scores them on words left out.

python -m bench.embedded_letter_rules
"""

import gzip
import math
import re
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from voice_server.engines.embedded import english
from voice_server.engines.embedded.english.letter_to_sound import CONTEXTS, guess, rule_keys

FOLDER = Path(english.__file__).parent
UNSEEN_COST = 14.0

Entry = tuple[str, list[str]]
Costs = dict[tuple[str, str], float]


def read_dictionary() -> list[Entry]:
    lines = gzip.decompress((FOLDER / "cmudict.dict.gz").read_bytes()).decode().splitlines()
    entries = [(word, phones) for word, *phones in (n.partition("#")[0].split() for n in lines)]
    return [(w, p) for w, p in entries if re.fullmatch("[a-z]{3,}", w) and len(p) <= len(w) + 1]


def unstressed(phones: list[str]) -> list[str]:
    return [phone.rstrip("012") for phone in phones]


def align(word: str, phones: list[str], costs: Costs) -> list[list[str]]:
    """Give each letter no phone, one or two, at the least cost."""
    plain = unstressed(phones)
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, (0,))}
    for letter in word:
        reached: dict[int, tuple[float, tuple[int, ...]]] = {}
        for start, (cost, cuts) in best.items():
            for end in range(start, min(start + 2, len(plain)) + 1):
                total = cost + costs.get((letter, " ".join(plain[start:end])), UNSEEN_COST)
                if end not in reached or total < reached[end][0] - 1e-9:
                    reached[end] = (total, (*cuts, end))
        best = reached
    cuts = best[len(phones)][1]
    return [phones[cuts[n] : cuts[n + 1]] for n in range(len(word))]


def learn_costs(entries: list[Entry]) -> Costs:
    """Start from words with one phone for each letter, then realign and recount."""
    aligned = [(w, [[phone] for phone in p]) for w, p in entries if len(w) == len(p)]
    costs: Costs = {}
    for _ in range(3):
        pairs = Counter(
            (letter, " ".join(unstressed(sound)))
            for word, sounds in aligned
            for letter, sound in zip(word, sounds, strict=True)
        )
        letters = Counter("".join(word for word, _ in aligned))
        costs = {(letter, ""): 3.0 for letter in letters}
        costs |= {pair: -math.log(count / letters[pair[0]]) for pair, count in pairs.items()}
        aligned = [(word, align(word, phones, costs)) for word, phones in entries[::15]]
    return costs


def learn_rules(entries: list[Entry]) -> dict[str, list[str]]:
    """Keep a rule only where it does better than the more general ones before it."""
    costs = learn_costs(entries)
    cases = [
        (list(rule_keys(word, position)), " ".join(sound))
        for word, phones in entries
        for position, sound in enumerate(align(word, phones, costs))
    ]
    rules: dict[str, list[str]] = {}
    predicted = ["?"] * len(cases)
    for level in range(len(CONTEXTS)):
        groups = defaultdict(list)
        for index, (keys, _) in enumerate(cases):
            groups[keys[level]].append(index)
        for key, members in groups.items():
            sounds = [cases[index][1] for index in members]
            commonest = max(sorted(set(sounds)), key=sounds.count)
            if sounds.count(commonest) > sounds.count(predicted[members[0]]):
                rules[key] = commonest.split()
                for index in members:
                    predicted[index] = commonest
    return rules


def main() -> None:
    entries = read_dictionary()
    left_out = {word: phones for word, phones in entries if zlib.crc32(word.encode()) % 20 == 0}
    rules = learn_rules([entry for entry in entries if entry[0] not in left_out])
    right = sum(unstressed(guess(w, rules.get)) == unstressed(p) for w, p in left_out.items())
    print(
        f"{len(rules)} rules; every phone right in {right / len(left_out):.1%} of {len(left_out)}"
    )
    text = "".join(f"{key} {' '.join(sound)}\n" for key, sound in sorted(rules.items()))
    (FOLDER / "letter_rules.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
