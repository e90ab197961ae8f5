"""DeBERTa-v3 with a speaker input and two heads, in a form that is quick to train and to run.

It differs from the published network in that all distances over REACH pieces count as one.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

VERDICTS = 3  # False, implied and stated.
BLOCK = 128  # Weights that share a scale in four bits.
REACH = 64
HEAD_SIZE = 64
SCALE = (3 * HEAD_SIZE) ** -0.5
_MIDDLE = 256  # The published table's row for a distance of zero.
_PUBLISHED = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "attended": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


def _heads(states: Tensor) -> Tensor:
    return states.reshape(states.size(0), states.size(1), -1, HEAD_SIZE).transpose(1, 2)


def _by_distance(states: Tensor, table: Tensor) -> Tensor:
    """Row i, column j: state i times row j - i of a table that starts at 1 - length.

    A gather would be plainer, but its gradient is slow.
    """
    batch, heads, length, _ = states.shape
    flat = (states @ table.transpose(2, 3)).reshape(batch, heads, -1)[..., length - 1 : -1]
    return flat.reshape(batch, heads, length, -1)[..., :length]


def in_four_bits(weight: Tensor) -> Tensor:
    """Rounded just as ONNX Runtime will round it."""
    blocks = weight.reshape(-1, BLOCK)
    high, low = blocks.amax(1, keepdim=True), blocks.amin(1, keepdim=True)
    scale = torch.where(high > -low, high, low) / -8
    return ((blocks / scale).round().clamp(-8, 7) * scale).reshape(weight.shape)


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.attended = (
            nn.Linear(width, width) for _ in range(4)
        )
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.second_norm = (nn.LayerNorm(width, 1e-7) for _ in range(2))

    def tables(self, positions: Tensor, distance: Tensor) -> tuple[Tensor, Tensor]:
        """Each distance as a key, from the other end, and as a query."""
        return self.key(positions.flip(0)[distance]), self.query(positions[distance]) * SCALE

    def forward(self, states: Tensor, positions: Tensor, distance: Tensor, padding: Tensor):
        query, key = _heads(self.query(states)) * SCALE, _heads(self.key(states))
        keys, queries = (_heads(table[None]) for table in self.tables(positions, distance))
        to_position, from_position = _by_distance(query, keys), _by_distance(key, queries)
        bias = to_position + from_position.transpose(-1, -2) + padding.to(query.dtype)
        value = _heads(self.value(states))
        mixed = functional.scaled_dot_product_attention(
            query, key, value, bias.contiguous(), scale=1.0
        )
        states = self.first_norm(
            states + self.attended(mixed.transpose(1, 2).reshape(states.shape))
        )
        wide = functional.gelu(self.widen(states))
        return self.second_norm(states + self.narrow(wide))


class Network(nn.Module):
    def __init__(self, vocabulary: int, width: int, depth: int, tags: int) -> None:
        super().__init__()
        self.pieces, self.speakers = nn.Embedding(vocabulary, width), nn.Embedding(3, width)
        self.positions = nn.Parameter(torch.zeros(2 * REACH + 1, width))
        self.norm = nn.LayerNorm(width, 1e-7)
        self.layers = nn.ModuleList(Layer(width) for _ in range(depth))
        self.pool, self.belief = nn.Linear(width, width), nn.Linear(width, VERDICTS)
        self.tags = nn.Linear(width, tags)

    def forward(self, pieces: Tensor, speakers: Tensor) -> Tensor:
        """Each piece's state. The claim's verdict is read from the first."""
        length = pieces.shape[1]
        distance = torch.arange(1 - length, length + 1, device=pieces.device)
        distance = distance.clamp(-REACH, REACH) + REACH
        padding = (pieces == 0)[:, None, None] * -1e4
        states = self.norm(self.pieces(pieces) + self.speakers(speakers))
        for layer in self.layers:
            states = layer(states, self.positions, distance, padding)
        return states

    def verdicts(self, states: Tensor) -> Tensor:
        return self.belief(functional.gelu(self.pool(states)))


def save(weights: dict[str, Tensor], path: Path) -> None:
    torch.save({name: each.cpu() for name, each in weights.items()}, path)


def load(path: Path) -> Network:
    weights = torch.load(path)
    depth = sum(name.endswith("query.bias") for name in weights)
    network = Network(*weights["pieces.weight"].shape, depth, len(weights["tags.bias"]))
    network.load_state_dict(weights)
    return network


def from_entailment_model(published: dict[str, Tensor], kept: list[int], tags: int):
    """Starting weights, with only the kept pieces of the vocabulary."""
    source = {name.removeprefix("deberta."): each.float() for name, each in published.items()}
    pieces = source["embeddings.word_embeddings.weight"][kept]
    width = pieces.shape[1]
    positions = functional.layer_norm(
        source["encoder.rel_embeddings.weight"][_MIDDLE - REACH : _MIDDLE + REACH + 1],
        [width],
        source["encoder.LayerNorm.weight"],
        source["encoder.LayerNorm.bias"],
    )
    weights = {
        "pieces.weight": pieces,
        "speakers.weight": torch.zeros(3, width),
        "positions": positions,
        "tags.weight": torch.randn(tags, width, generator=torch.manual_seed(0)) * 0.02,
        "tags.bias": torch.tensor([5.0] + [0.0] * (tags - 1)),
    }
    depth = sum(name.endswith("query_proj.bias") for name in source)
    for part in ("weight", "bias"):
        contradiction, entailment, neutral = source[f"classifier.{part}"]
        stated = (entailment - (contradiction + neutral) / 2) / 4
        implied = torch.full_like(stated, -1.0 if part == "bias" else 0.0)
        weights[f"belief.{part}"] = torch.stack([-stated, implied, stated])
        weights[f"pool.{part}"] = source[f"pooler.dense.{part}"]
        weights[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for layer in range(depth):
            for ours, theirs in _PUBLISHED.items():
                weights[f"layers.{layer}.{ours}.{part}"] = source[
                    f"encoder.layer.{layer}.{theirs}.{part}"
                ]
    return weights
