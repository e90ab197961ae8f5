"""Which files a model setting stands for. No runtime is imported here."""

import re
from pathlib import Path

from voice_server.engines.embedded import files
from voice_server.engines.protocols import EngineError

DEFAULT_RECOGNIZER = "openai/whisper-base.en"
DEFAULT_CHAT = "HuggingFaceTB/SmolLM2-360M-Instruct"
DEFAULT_VOICE = "en_US-john-medium"
PIPER_VOICES = "rhasspy/piper-voices"
_PIPER_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(\w+)")


def recognizer_folder(model: str | None, model_dir: Path) -> Path:
    """A folder in CTranslate2's format, fetched and converted if need be."""
    model = model or DEFAULT_RECOGNIZER
    return _folder_with(model, "model.bin") or files.convert(model, "whisper", model_dir)


def chat_file(model: str | None, model_dir: Path) -> Path:
    """A GGUF file, fetched and converted if need be."""
    model = model or DEFAULT_CHAT
    if model.endswith(".gguf"):
        return _single_file(model, model_dir)
    folder = _folder_with(model, "*.gguf") or files.convert(model, "chat", model_dir)
    return min(folder.glob("*.gguf"))


def voice_file(model: str | None, model_dir: Path) -> Path:
    """A Piper ONNX file with its `.json` beside it, fetched if need be."""
    path = _voice_path(model or DEFAULT_VOICE)
    if not path.endswith(".onnx"):
        raise EngineError(
            f"{model!r} is not a Piper voice. Set TUTOR_TTS_MODEL to a name like {DEFAULT_VOICE}, "
            "or to an .onnx file.",
            retryable=False,
        )
    return _single_file(path, model_dir)


def _folder_with(model: str, pattern: str) -> Path | None:
    folder = Path(model).expanduser()
    return folder if any(folder.glob(pattern)) else None


def _voice_path(model: str) -> str:
    if folder := _folder_with(model, "*.onnx"):
        return str(min(folder.glob("*.onnx")))
    if name := _PIPER_NAME.fullmatch(model):
        locale, language, speaker, quality = name.groups()
        return f"{PIPER_VOICES}/{language}/{locale}/{speaker}/{quality}/{model}.onnx"
    return model


def _single_file(model: str, model_dir: Path) -> Path:
    """A local file, or `owner/repository/path` on the hub."""
    if (local := Path(model).expanduser()).is_file():
        return local
    parts = re.fullmatch(r"(\w[\w.-]*/[\w.-]+)/(.+)", model)
    if not parts or Path(parts[1]).is_dir():
        raise EngineError(
            f"There is no file {model}. Give a local file, or owner/repository/file on the hub.",
            retryable=False,
        )
    repository, name = parts.groups()
    return files.fetch(repository, [name, f"{name}.json"], model_dir) / name
