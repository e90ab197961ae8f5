"""Whisper to CTranslate2's format, with 8-bit weights."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from tqdm import tqdm

from voice_server.engines.embedded.conversion.checkpoint import Checkpoint, UnsupportedModel, widen


def convert(checkpoint: Checkpoint, output: Path) -> None:
    config = checkpoint.config
    if config.get("model_type") != "whisper":
        raise UnsupportedModel(
            f"its architecture is {config.get('model_type')}, and the embedded recogniser runs "
            "only Whisper. Choose a Whisper model, or a service with TUTOR_STT_URL."
        )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _Weights(checkpoint).fill(spec)
    generation = checkpoint.read_json("generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(checkpoint.vocabulary(config["vocab_size"]))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(output))
    shutil.copyfile(checkpoint.folder / "tokenizer.json", output / "tokenizer.json")


class _Weights:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._tensor("decoder.embed_tokens.weight")
        spec.decoder.projection.weight = spec.decoder.embeddings.weight
        layers = []
        for name, side in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            side.position_encodings.encodings = self._tensor(f"{name}.embed_positions.weight")
            self._norm(side.layer_norm, f"{name}.layer_norm")
            layers += [(layer, f"{name}.layers.{n}") for n, layer in enumerate(side.layer)]
        for layer, name in tqdm(layers, desc="Converting", unit="layer"):
            self._attention(layer.self_attention, f"{name}.self_attn", "q+k+v out")
            if name.startswith("decoder"):
                self._attention(layer.attention, f"{name}.encoder_attn", "q k+v out")
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{name}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.fc2")

    def _attention(self, spec: Any, name: str, fused: str) -> None:
        self._norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(spec.linear, fused.split(), strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts.split("+")))

    def _linear(self, spec: Any, *names: str) -> None:
        weights = {name: self._tensor(f"{name}.weight") for name in names}
        biases = [
            np.zeros(len(weight), np.float32)  # Whisper's keys have no bias.
            if name.endswith("k_proj")
            else self._tensor(f"{name}.bias")
            for name, weight in weights.items()
        ]
        spec.weight, spec.bias = np.concatenate(list(weights.values())), np.concatenate(biases)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return widen(self._checkpoint.stored(f"model.{name}"))
