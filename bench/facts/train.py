"""Trains the reader on the CPU for a set time, and reports on the development examples.

    python -m bench.facts.train FOLDER --minutes N

FOLDER holds what `prepare` and `encode` wrote, and gains trained.pt.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bench.facts.examples import FALSE, IGNORED, STATED
from bench.facts.network import Network, in_four_bits, load, save

LONGEST = 256  # Pieces.
BATCH = 1100  # Pieces, of one width.
BATCHES_IN_A_STEP = 3
LOSS_SCALE = 1 / 50
TAG_WEIGHT = 0.25  # Of one word's tag, against one claim.
RATES = (5e-5, 5e-4)  # The second is for the parts that the published model lacks.
RESTING_LAYERS = 3  # The lowest are left alone, which makes each step quicker.

# Shares of the time.
WARM_UP = 0.02
INPUTS_REST_AT = 0.08
ROUNDED_AT = 0.7  # The network then runs in four bits, so that it learns to bear them.
SETTLED_AT = 0.97  # Rounded weights then stop flipping, and the rest adapts to them.


class Examples:
    """Each column holds every example's pieces in turn, and last a piece of padding."""

    def __init__(self, path: Path) -> None:
        stored = np.load(path)
        self.pieces, self.speakers, self.tags = (
            torch.from_numpy(np.append(stored[name].astype(np.int64), padding))
            for name, padding in (("pieces", 0), ("speakers", 0), ("tags", IGNORED))
        )
        lengths = torch.from_numpy(stored["lengths"].astype(np.int64))
        self.starts, self.lengths = lengths.cumsum(0) - lengths, lengths.clamp(max=LONGEST)
        self.verdicts = torch.full_like(self.tags, IGNORED)
        self.verdicts[self.starts] = torch.from_numpy(stored["verdicts"]).long()

    def batches(self) -> Iterator[Tensor]:
        """Every example once, in random order, as places in the columns."""
        rows, widths = torch.randperm(len(self.lengths)), -(-self.lengths // 8) * 8
        parts = [
            (part, torch.arange(width))
            for width in widths.unique().tolist()
            for same in [rows[widths[rows] == width]]
            for part in same.tensor_split(-(-len(same) * (width + 16) // BATCH))
        ]
        for index in torch.randperm(len(parts)):
            part, within = parts[index]
            yield torch.where(
                within < self.lengths[part, None], self.starts[part, None] + within, -1
            )

    def run(self, network: Network, places: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            states = network(self.pieces[places], self.speakers[places])
            return network.verdicts(states[:, 0]).float(), network.tags(states).float()

    def loss(self, network: Network, places: Tensor) -> Tensor:
        verdicts, tags = self.run(network, places)
        on_claims = functional.cross_entropy(verdicts, self.verdicts[places[:, 0]], reduction="sum")
        on_tags = functional.cross_entropy(tags.mT, self.tags[places], reduction="sum")
        return (on_claims + TAG_WEIGHT * on_tags) * LOSS_SCALE


def matrices(layers: nn.Module) -> list[Tensor]:
    return [each.weight for each in layers.modules() if isinstance(each, nn.Linear)]


def round_off(weights: list[Tensor]) -> None:
    for weight in weights:
        weight.data = in_four_bits(weight.data)


@contextmanager
def rounded(weights: list[Tensor]) -> Iterator[None]:
    """A step is too small to move a rounded weight, so it is added to the exact one."""
    exact = [weight.data for weight in weights]
    round_off(weights)
    yield
    for weight, data in zip(weights, exact, strict=True):
        weight.data = data


def fit(network: Network, examples: Examples, seconds: float) -> None:
    low, high = network.layers[:RESTING_LAYERS], matrices(network.layers[RESTING_LAYERS:])
    round_off(matrices(low))
    for each in (network.pieces.weight, *matrices(low)):
        each.requires_grad_(False)  # Rare words must stay in step with common ones.
    new = {*network.tags.parameters(), *network.speakers.parameters()}
    groups = [{"params": [p for p in network.parameters() if p not in new]}, {"params": list(new)}]
    optimiser = torch.optim.AdamW(groups, 0, (0.9, 0.98), 1e-6, 0.01, fused=True)
    batches = chain.from_iterable(map(Examples.batches, repeat(examples)))
    start = time.monotonic()
    while (done := (time.monotonic() - start) / seconds) < 1:
        for part in (network.speakers, network.positions, network.norm, low):
            if done > INPUTS_REST_AT:
                part.requires_grad_(False)
        for group, peak in zip(optimiser.param_groups, RATES, strict=True):
            group["lr"] = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        with rounded(high if done > ROUNDED_AT else []):
            for places in islice(batches, BATCHES_IN_A_STEP):
                examples.loss(network, places).backward()
        for weight in high if done > SETTLED_AT else ():
            weight.grad = None
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    round_off(high)


@torch.no_grad()
def report(network: Network, examples: Examples) -> None:
    batches = list(examples.batches())
    true = torch.cat([1 - examples.run(network, b)[0].softmax(-1)[:, FALSE] for b in batches])
    verdicts = torch.cat([examples.verdicts[places[:, 0]] for places in batches])
    for least in (0.5, 0.8, 0.9, 0.97):
        stated, false = ((true[verdicts == v] >= least).float().mean() for v in (STATED, FALSE))
        print(f"believed at {least}: {stated:.1%} of true claims, {false:.1%} of false ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, required=True)
    arguments = parser.parse_args()
    folder = arguments.folder
    torch.manual_seed(0)
    network = load(folder / "start.pt")
    fit(network, Examples(folder / "training.npz"), arguments.minutes * 60)
    save(network.state_dict(), folder / "trained.pt")
    report(network, Examples(folder / "development.npz"))


if __name__ == "__main__":
    main()
