"""Writes trained weights as the shipped reader, in eight bits.

python -m bench.facts.export TRAINED.pt
"""

import argparse
import io
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from torch import Tensor, nn

from bench.facts.network import Network, load
from voice_server.review.extraction.reader.model import DATA

INT8_ARITHMETIC = 4  # MatMulNBits's accuracy level.


class SmallEmbedding(nn.Module):
    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = table.abs().amax(1, keepdim=True) / 127
        self.register_buffer("scales", scales)
        self.register_buffer("rows", (table / scales).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        return self.rows[pieces].float() * self.scales[pieces]


class Chances(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        network.pieces = SmallEmbedding(network.pieces.weight.detach())
        for layer in network.layers:  # These do not depend on the input, so they are stored.
            tables = [table.detach() for table in layer.tables(network.positions[None])]
            layer.tables = lambda _, tables=tables: tables
        self.network = network

    def forward(self, pieces: Tensor, speakers: Tensor) -> tuple[Tensor, Tensor]:
        belief, tags = self.network(pieces, speakers)
        return belief.sigmoid(), tags.softmax(-1)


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
        bits=8,
        block_size=128,
        is_symmetric=True,
        accuracy_level=INT8_ARITHMETIC,
    )
    quantizer.process()
    onnx.save(quantizer.model.model, DATA / "reader.onnx")


if __name__ == "__main__":
    main()
