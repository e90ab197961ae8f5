"""Writes trained weights as the shipped reader, in four bits.

python -m bench.facts.export TRAINED.pt
"""

import argparse
import io
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from torch import Tensor, nn

from bench.facts.network import BLOCK, Network, load
from voice_server.review.extraction.reader.model import DATA

INT8_ARITHMETIC = 4  # MatMulNBits's accuracy level.
WORTH = (0.0, 0.8, 1.0)  # Of each verdict. What is only implied is seldom false, but often trivial.


class SmallTable(nn.Module):
    """Rows in eight bits."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = table.abs().amax(1, keepdim=True) / 127
        self.register_buffer("scales", scales)
        self.register_buffer("rows", (table / scales).round().to(torch.int8))

    def forward(self, chosen: Tensor) -> Tensor:
        return self.rows[chosen].float() * self.scales[chosen]


class Chances(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        network.pieces = SmallTable(network.pieces.weight.detach())
        every = torch.arange(len(network.positions))
        for layer in network.layers:  # These do not depend on the input, so they are stored.
            stored = [SmallTable(t.detach()) for t in layer.tables(network.positions, every)]
            layer.stored = nn.ModuleList(stored)
            layer.tables = lambda _, distance, stored=stored: [each(distance) for each in stored]
        self.network = network

    def forward(self, pieces: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        states = self.network(pieces, speakers)
        verdicts = self.network.verdicts(states[:, 0]).softmax(-1)
        return (verdicts * torch.tensor(WORTH)).sum(-1), self.network.tags(states).softmax(-1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path)
    model, exported = Chances(load(parser.parse_args().trained)).eval(), io.BytesIO()
    torch.onnx.export(
        model,
        (torch.ones(1, 9, dtype=torch.long), torch.ones(1, 9, dtype=torch.long)),
        exported,
        input_names=["pieces", "speakers"],
        output_names=["belief", "tags"],
        dynamic_axes={name: {1: "length"} for name in ("pieces", "speakers", "tags")},
        dynamo=False,
    )
    quantizer = MatMulNBitsQuantizer(
        onnx.load_from_string(exported.getvalue()),
        bits=4,
        block_size=BLOCK,
        is_symmetric=True,
        nodes_to_exclude=["/tags/MatMul"],
        accuracy_level=INT8_ARITHMETIC,
    )
    quantizer.process()
    onnx.save(quantizer.model.model, DATA / "reader.onnx")


if __name__ == "__main__":
    main()
