"""Trains the reader on the CPU for a set time, and reports on the development examples.

python -m bench.facts.train EXAMPLES.npz START.pt OUT.pt --minutes N
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bench.facts.examples import IGNORED, TAGGING
from bench.facts.network import Network, load, save

LONGEST = 224  # Pieces.
BATCH = 4500  # Pieces.
TAG_WEIGHT = 0.2  # Of one word's tag, against one claim.
WARM_UP = 0.02
TAG_RATE = 4  # Times the rate of the rest, since the published model has no tags.
FREEZE_AT = 0.2  # The lowest layers then rest, which makes each step quicker.
LEAST_SHARE = 0.2  # An example that is already right returns in this share of the rounds.


class Examples:
    def __init__(self, path: Path) -> None:
        stored = np.load(path)
        lengths = stored["lengths"]
        places = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        filled = np.arange(LONGEST) < lengths[:, None]

        def padded(name: str, empty: int) -> Tensor:
            table = np.full(filled.shape, empty, np.int64)
            table[filled] = stored[name][places < LONGEST]
            return torch.from_numpy(table)

        self.pieces, self.speakers = padded("pieces", 0), padded("speakers", 0)
        self.tags, self.truths = padded("tags", IGNORED), torch.from_numpy(stored["truths"])
        self.widths = -(-lengths.clip(max=LONGEST) // 8) * 8
        self.shares = torch.ones(len(lengths))

    def round(self) -> Iterator[tuple[Tensor, int]]:
        """Rows of one width, and that width, in random order."""
        rows = np.random.permutation(np.flatnonzero(torch.rand_like(self.shares) < self.shares))
        batches = [
            (torch.from_numpy(part), int(width))
            for width in np.unique(self.widths[rows])
            for same in [rows[self.widths[rows] == width]]
            for part in np.array_split(same, -(-len(same) * (width + 32) // BATCH))
        ]
        return (batches[index] for index in np.random.permutation(len(batches)))

    def run(self, network: Network, rows: Tensor, width: int) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            belief, tags = network(self.pieces[rows, :width], self.speakers[rows, :width])
        return belief.float(), tags.float()

    def loss(self, network: Network, rows: Tensor, width: int) -> Tensor:
        """An example that returns less often weighs more, so that the chances stay true."""
        belief, tags = self.run(network, rows, width)
        truths, weights = self.truths[rows], 1 / self.shares[rows]
        is_claim = truths != TAGGING
        on_claim = functional.binary_cross_entropy_with_logits(belief, truths, reduction="none")
        on_tags = functional.cross_entropy(tags.mT, self.tags[rows, :width], reduction="none")
        wrong_words = (1 - (-on_tags).exp()).sum(1)
        errors = torch.where(is_claim, 10 * (belief.sigmoid() - truths).abs(), wrong_words)
        self.shares[rows] = errors.detach().clamp(LEAST_SHARE, 1)
        return (on_claim * is_claim + TAG_WEIGHT * on_tags.sum(1)) @ weights / weights.sum()


def fit(network: Network, examples: Examples, seconds: float, rate: float) -> None:
    network.pieces.requires_grad_(False)  # Rare words must stay in step with common ones.
    body = [each for name, each in network.named_parameters() if not name.startswith("tags")]
    groups = [{"params": body}, {"params": network.tags.parameters()}]
    optimiser = torch.optim.AdamW(groups, rate, (0.9, 0.98), 1e-6, 0.01, fused=True)
    start = time.monotonic()
    while True:
        for rows, width in examples.round():
            done = (time.monotonic() - start) / seconds
            if done >= 1:
                return
            if done >= FREEZE_AT:
                for part in (network.speakers, network.positions, network.norm, network.layers[:3]):
                    part.requires_grad_(False)
            for group, peak in zip(optimiser.param_groups, (rate, rate * TAG_RATE), strict=True):
                group["lr"] = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            examples.loss(network, rows, width).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        print(f"a round ended at {done:.0%}", flush=True)


@torch.no_grad()
def report(network: Network, examples: Examples) -> None:
    beliefs = torch.zeros_like(examples.truths)
    for rows, width in examples.round():
        beliefs[rows] = examples.run(network, rows, width)[0].sigmoid()
    for least in (0.15, 0.5, 0.8, 0.9):
        true, false = ((beliefs[examples.truths == t] >= least).float().mean() for t in (1, 0))
        print(f"believed at {least}: {true:.1%} of true claims, {false:.1%} of false ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("examples", "start", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--rate", type=float, default=1e-4)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    np.random.seed(0)
    network = load(arguments.start)
    fit(network, Examples(arguments.examples), arguments.minutes * 60, arguments.rate)
    save(network.state_dict(), arguments.out)
    report(network, Examples(arguments.examples.with_suffix(".development.npz")))


if __name__ == "__main__":
    main()
