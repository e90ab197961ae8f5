"""SmolLM2 and dense Granite 4 chat models to GGUF."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray
from tqdm import tqdm

from voice_server.engines.embedded.conversion.checkpoint import Checkpoint, UnsupportedModel, widen

# Four bits halve the time per token, but only a model this large keeps its quality.
FOUR_BITS_FROM_PARAMETERS = 1_200_000_000
ROWS_AT_ONCE = 4096
# llama.cpp's names for the architecture and for the way that text is split before BPE.
_FAMILIES = {
    ("llama", 49152): (gguf.MODEL_ARCH.LLAMA, "smollm"),
    ("granitemoehybrid", 100352): (gguf.MODEL_ARCH.GRANITE, "dbrx"),
}


def convert(checkpoint: Checkpoint, output: Path) -> None:
    architecture, splitter = _family(checkpoint.config)
    writer = gguf.GGUFWriter(output / "model.gguf", gguf.MODEL_ARCH_NAMES[architecture])
    _add_dimensions(writer, checkpoint.config)
    _add_tokenizer(writer, checkpoint, splitter)
    names = gguf.get_tensor_name_map(architecture, checkpoint.config["num_hidden_layers"])
    tensors = dict(_tensors(checkpoint))
    is_large = sum(tensor.size for tensor in tensors.values()) >= FOUR_BITS_FROM_PARAMETERS
    precisions = {name: _precision(name, tensor, is_large) for name, tensor in tensors.items()}
    for name, tensor in tensors.items():
        size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, precisions[name])))
        module = names[name.removesuffix(".weight")]
        writer.add_tensor_info(
            f"{module}.weight", tensor.shape, np.dtype(np.float32), size, precisions[name]
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, tensor in tqdm(tensors.items(), desc="Converting", unit="tensor"):
        blocks = np.split(tensor, range(ROWS_AT_ONCE, len(tensor), ROWS_AT_ONCE))
        writer.write_tensor_data(
            np.concatenate([gguf.quantize(widen(block), precisions[name]) for block in blocks])
        )
    writer.close()


def _family(config: dict[str, Any]) -> tuple[gguf.MODEL_ARCH, str]:
    family = _FAMILIES.get((config.get("model_type", ""), config.get("vocab_size", 0)))
    is_dense = "mamba" not in config.get("layer_types", ()) and not config.get("num_local_experts")
    if not family or not is_dense or config.get("rope_scaling"):
        raise UnsupportedModel(
            f"this {config.get('model_type')} architecture cannot be converted here, only SmolLM2 "
            "and dense Granite 4. Name a GGUF build of it instead: a local .gguf file, or "
            "owner/repository/file.gguf on the hub."
        )
    return family


def _add_dimensions(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(
        config.get("shared_intermediate_size") or config["intermediate_size"]
    )
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    if "logits_scaling" in config:
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Checkpoint, splitter: str) -> None:
    tokens = checkpoint.vocabulary(checkpoint.config["vocab_size"])
    added = {token["content"] for token in checkpoint.read_json("tokenizer.json")["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens]
    )
    gguf.SpecialVocab(checkpoint.folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _tensors(checkpoint: Checkpoint) -> Iterator[tuple[str, NDArray[Any]]]:
    """The weights under Llama's names, laid out as llama.cpp expects."""
    for name in checkpoint.names():
        tensor = checkpoint.stored(name)
        if "q_proj" in name:
            yield name, _interleave_halves(tensor, checkpoint.config["num_attention_heads"])
        elif "k_proj" in name:
            yield name, _interleave_halves(tensor, checkpoint.config["num_key_value_heads"])
        elif "shared_mlp.input_linear" in name:
            for part, half in zip(("gate", "up"), np.split(tensor, 2), strict=True):
                yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), tensor


def _interleave_halves(weight: NDArray[Any], heads: int) -> NDArray[Any]:
    """llama.cpp rotates neighbouring rows of a head, where the checkpoint pairs its two halves."""
    rows, columns = weight.shape
    by_half = weight.reshape(heads, 2, rows // heads // 2, columns)
    return by_half.transpose(0, 2, 1, 3).reshape(rows, columns)


def _precision(name: str, tensor: NDArray[Any], is_large: bool) -> Precision:
    if tensor.ndim == 1:
        return Precision.F32
    return Precision.Q4_0 if is_large and ".layers." in name else Precision.Q8_0
