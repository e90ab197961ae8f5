"""Trains the teacher on the labels, and then the reader on the labels and the teacher's view.

    python -m bench.facts.train FOLDER

FOLDER holds what `prepare` and `examples` wrote, and gains reader.pt. It needs a GPU.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from bench.facts.batches import DEVICE, IGNORED, Examples
from bench.facts.network import Linear, Network, in_four_bits, load, save

TEACHER = {"seconds": 330, "rate": 2e-5, "rows": 32}  # The seconds suit one H100.
READER = {"seconds": 540, "rate": 7e-5, "rows": 96}
JUDGED_ROWS = 192
TAG_WEIGHT = 0.25  # Of one word's tag, against one claim.
NEW_RATE = 4e-4  # For the parts that the published model lacks.
WARM_UP = 0.05
SOFTENING = 2.0  # It shows the reader how the teacher ranks even the clear cases.
SETTLED_AT = 0.94  # Rounded weights then stop flipping, and the rest adapts to them.

# The logits of each piece's verdict and of its tag.
Logits = tuple[Tensor, Tensor]


def run(network: Network, examples: Examples, places: Tensor) -> Logits:
    with torch.autocast(DEVICE, torch.bfloat16):
        states = network(examples.pieces[places], examples.speakers[places])
        return network.verdicts(states).float(), network.tags(states).float()


def loss(logits: Tensor, labels: Tensor, taught: Tensor | None) -> Tensor:
    on_labels = functional.cross_entropy(logits.mT, labels.clamp(min=0).long(), reduction="none")
    on_labels = on_labels * (labels >= 0)
    if taught is None:
        return on_labels.sum()
    wanted = (taught.float() / SOFTENING).softmax(-1)
    on_taught = -(wanted * (logits / SOFTENING).log_softmax(-1)).sum(-1) * (labels != IGNORED)
    return (on_labels / 2 + on_taught * SOFTENING).sum()


def rounded(network: Network) -> Iterator[Linear]:
    return (each for each in network.modules() if isinstance(each, Linear) and each.is_rounded)


def fit(
    network: Network,
    examples: Examples,
    taught: Logits | None,
    *,
    seconds: float,
    rate: float,
    rows: int,
) -> None:
    network.train(not taught)  # A teacher gives too many examples to need dropout.
    network.pieces.requires_grad_(False)  # Rare words must stay in step with common ones.
    new = {*network.tags.parameters(), *network.speakers.parameters()}
    old = [each for each in network.parameters() if each.requires_grad and each not in new]
    groups = [{"params": old}, {"params": list(new)}]
    optimiser = torch.optim.AdamW(groups, rate, (0.9, 0.98), 1e-6, 0.01, fused=True)
    start = time.monotonic()
    for step, places in enumerate(chain.from_iterable(map(examples.batches, repeat(rows)))):
        if step == 1:
            start = time.monotonic()  # The first step compiles.
        done = (time.monotonic() - start) / seconds if step else 0
        if done >= 1:
            break
        for group, peak in zip(optimiser.param_groups, (rate, NEW_RATE), strict=True):
            group["lr"] = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        verdicts, tags = run(network, examples, places)
        views = [each[places] for each in taught] if taught else [None, None]
        total = loss(verdicts, examples.verdicts[places], views[0])
        total = (total + TAG_WEIGHT * loss(tags, examples.tags[places], views[1])) / rows
        total.backward()
        for layer in rounded(network) if done > SETTLED_AT else ():
            layer.weight.grad = None
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 500 == 0:
            print(f"step {step}, {done:.0%} done: loss {total:.3f}", flush=True)
    for layer in rounded(network):
        layer.weight.data = in_four_bits(layer.weight.data)


@torch.no_grad()
def judge(network: Network, examples: Examples) -> Logits:
    network.eval()
    verdicts, tags = (
        torch.zeros(len(examples.pieces), head.out_features, dtype=torch.half, device=DEVICE)
        for head in (network.belief, network.tags)
    )
    for places in examples.batches(JUDGED_ROWS):
        verdicts[places], tags[places] = (each.half() for each in run(network, examples, places))
    return verdicts, tags


def report(network: Network, examples: Examples) -> None:
    true = 1 - judge(network, examples)[0].float().softmax(-1)[:, 0]
    for least in (0.5, 0.8, 0.9, 0.97):
        stated, false = ((true[examples.verdicts == v] >= least).float().mean() for v in (2, 0))
        print(f"believed at {least}: {stated:.1%} of true claims, {false:.1%} of false", flush=True)


def compiled(network: Network, *, is_rounded: bool = False) -> Network:
    torch.backends.cuda.enable_cudnn_sdp(False)  # It is slow with a bias that is trained.
    for layer in network.to(DEVICE).layers:
        for part in layer.children():
            part.is_rounded = is_rounded
        layer.compile(dynamic=False)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    torch.manual_seed(0)
    checks = Examples(folder / "development.npz")
    teacher = compiled(load(folder / "teacher.start.pt"))
    fit(teacher, Examples(folder / "labelled.npz"), None, **TEACHER)
    report(teacher, checks)
    examples = Examples(folder / "labelled.npz", folder / "unlabelled.npz")
    reader = compiled(load(folder / "reader.start.pt"), is_rounded=True)
    fit(reader, examples, judge(teacher, examples), **READER)
    save(reader.state_dict(), folder / "reader.pt")
    report(reader, checks)


if __name__ == "__main__":
    main()
