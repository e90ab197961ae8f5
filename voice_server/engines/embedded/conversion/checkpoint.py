"""Reads a Hugging Face checkpoint, one tensor at a time."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

# numpy has no bfloat16, so those weights stay raw until `widen`.
_STORAGE_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class UnsupportedModel(Exception):
    """The message says what the model is, and what to use instead."""


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = self.read_json("config.json")
        self._tensors = {
            name: tensor
            for file in sorted(folder.glob("*.safetensors"))
            for name, tensor in SafetensorsLocal(file).tensors.items()
        }
        if not self._tensors:
            raise ValueError("no .safetensors file")

    def read_json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes())

    def names(self) -> list[str]:
        return list(self._tensors)

    def stored(self, name: str) -> NDArray[Any]:
        """A tensor as it lies on the disk."""
        tensor = self._tensors[name]
        if tensor.dtype not in _STORAGE_TYPES:
            raise UnsupportedModel(f"its weights are {tensor.dtype}. Use the unquantised model.")
        return (
            np.asarray(tensor.mmap_bytes()).view(_STORAGE_TYPES[tensor.dtype]).reshape(tensor.shape)
        )

    def vocabulary(self, size: int) -> list[str]:
        """The tokens in id order, padded to the size of the embedding table."""
        tokenizer = self.read_json("tokenizer.json")
        tokens = {index: token for token, index in tokenizer["model"]["vocab"].items()}
        tokens |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
        return [tokens.get(index, f"[PAD{index}]") for index in range(size)]


def widen(stored: NDArray[Any]) -> NDArray[np.float32]:
    if stored.dtype == np.uint16:
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32)
