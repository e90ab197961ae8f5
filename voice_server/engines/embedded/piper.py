"""A Piper voice on ONNX Runtime: one blocking call for each sentence."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from voice_server.engines.embedded.english.accent import Accent
from voice_server.engines.embedded.workers import compute_threads
from voice_server.engines.protocols import EngineError

FATAL_ONLY = 4
# Each sound is rounded up to whole frames, so this share of the duration ignores length_scale.
FIXED_SHARE = 0.25


class Interruption:
    """Lets another thread stop a synthesis between two of the network's steps."""

    def __init__(self) -> None:
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = FATAL_ONLY

    def trigger(self) -> None:
        self.options.terminate = True


class Piper:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = compute_threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # It would keep the longest sentence's memory.
        options.enable_mem_pattern = False
        options.log_severity_level = FATAL_ONLY
        try:
            config = json.loads(file.with_name(f"{file.name}.json").read_bytes())
            self.sample_rate: int = config["audio"]["sample_rate"]
            self._ids: dict[str, list[int]] = config["phoneme_id_map"]
            self._scales = [
                config["inference"][n] for n in ("noise_scale", "length_scale", "noise_w")
            ]
            self._has_speakers = config["num_speakers"] > 1
            language = config["espeak"]["voice"]
            self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise EngineError(
                f"Cannot load the voice {file} ({type(error).__name__}). It must be a whole Piper "
                f"model with {file.name}.json beside it.",
                retryable=False,
            ) from error
        if not language.startswith("en"):
            raise EngineError(
                f"The voice {file.name} speaks {language}. Choose an English one.", retryable=False
            )
        self.accent: Accent = "american" if language == "en-us" else "british"

    def synthesize(
        self, phonemes: str, speed: float, interruption: Interruption
    ) -> NDArray[np.float32]:
        symbols = ["^", *(symbol for symbol in phonemes if symbol in self._ids)]
        ids = [id_ for symbol in "_".join([*symbols, "$"]) for id_ in self._ids[symbol]]
        noise, length, rhythm_noise = self._scales
        length *= (1 / speed - FIXED_SHARE) / (1 - FIXED_SHARE)
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array([noise, length, rhythm_noise], np.float32),
        }
        if self._has_speakers:
            inputs["sid"] = np.zeros(1, np.int64)
        try:
            audio = self._session.run(None, inputs, interruption.options)[0]
        except Exception as error:
            raise EngineError(
                f"The embedded voice failed ({type(error).__name__}). Check TUTOR_TTS_MODEL."
            ) from error
        return np.asarray(audio, np.float32).ravel()

    def close(self) -> None:
        vars(self).pop("_session", None)
