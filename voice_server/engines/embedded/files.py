"""Getting models onto the disk.

A folder in the model directory is built under another name and renamed when it is whole, so one
that exists is complete, whenever a process was killed, and is used without asking the network.
"""

import errno
import fnmatch
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from voice_server.engines.protocols import EngineError

CHECKPOINT_FILES = (
    "*.safetensors",
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
)
HUB_TIMEOUT_SECONDS = 20
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def fetch(model: str, patterns: Sequence[str], model_dir: Path) -> Path:
    """Return `model` if it is a local folder, else a folder of that hub repository's files.

    `patterns` are file names or globs. The first names the weights, and must match something.
    """
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    target = download_folder(model, patterns, model_dir)
    return _build_once(target, lambda workshop: _download(model, patterns, workshop))


def convert(model: str, converter: str, model_dir: Path) -> Path:
    """Return the folder that a module of `conversion` makes from a checkpoint."""

    def build(workshop: Path) -> Path:
        checkpoint = fetch(model, CHECKPOINT_FILES, model_dir)
        for abandoned in workshop.iterdir():
            shutil.rmtree(abandoned, ignore_errors=True)
        # The converter of a killed server may still be writing, so each gets its own folder.
        output = Path(tempfile.mkdtemp(dir=workshop)) / "model"
        output.mkdir()
        _run_converter(converter, model, checkpoint, output)
        return output

    target = _build_once(converted_folder(model, converter, model_dir), build)
    shutil.rmtree(download_folder(model, CHECKPOINT_FILES, model_dir), ignore_errors=True)
    return target


def converted_folder(model: str, converter: str, model_dir: Path) -> Path:
    """Where `convert` puts its result. A local checkpoint that has changed gets a new folder."""
    if not (folder := Path(model).expanduser()).is_dir():
        return model_dir / converter / _folder_name(model, ())
    files = sorted(file for pattern in CHECKPOINT_FILES for file in folder.resolve().glob(pattern))
    versions = [f"{file} {file.stat().st_mtime_ns}" for file in files]
    return model_dir / converter / _folder_name(folder.resolve().name, versions)


def download_folder(model: str, patterns: Sequence[str], model_dir: Path) -> Path:
    return model_dir / "downloads" / _folder_name(model, patterns)


def _folder_name(model: str, details: Sequence[str]) -> str:
    digest = hashlib.sha256(repr((model, *details)).encode()).hexdigest()[:8]
    return re.sub(r"[^\w.-]", "-", model)[-80:] + "-" + digest


def _build_once(target: Path, build: Callable[[Path], Path]) -> Path:
    """Unless `target` exists, call `build` with a working folder and rename what it returns."""
    if target.is_dir():
        return target
    workshop = target.with_name(f"{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _sole_builder(target):
            if not target.is_dir():
                workshop.mkdir(exist_ok=True)
                built = build(workshop)
                _flush_to_disk(built)
                built.rename(target)
                shutil.rmtree(workshop, ignore_errors=True)
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or error
        raise EngineError(
            f"Cannot write a model to {target.parent}: {cause}. "
            "Set TUTOR_MODEL_DIR to a writable folder with 2 GB free.",
            retryable=False,
        ) from error
    return target


@contextmanager
def _sole_builder(target: Path) -> Iterator[None]:
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another process to prepare {target.name}", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _flush_to_disk(folder: Path) -> None:
    for file in filter(Path.is_file, folder.rglob("*")):
        with file.open("rb+") as opened:
            os.fsync(opened.fileno())


def _download(repository: str, patterns: Sequence[str], folder: Path) -> Path:
    import httpx2
    from huggingface_hub import HfApi, errors, hf_hub_download

    if not _HUB_NAME.fullmatch(repository):
        raise EngineError(
            f"The model {repository!r} is neither a local path nor a hub name like owner/model.",
            retryable=False,
        )
    # Whole files from an interrupted start are kept. The hub client never resumes a partial one.
    for partial in folder.rglob("*.incomplete"):
        partial.unlink()
    print(f"Downloading {repository} (first start only)", file=sys.stderr)
    try:
        listed = HfApi().model_info(repository, timeout=HUB_TIMEOUT_SECONDS)
        names = [file.rfilename for file in listed.siblings or ()]
        if not fnmatch.filter(names, patterns[0]):
            raise EngineError(
                f"The hub repository {repository} has no {patterns[0]}. Check the model's name.",
                retryable=False,
            )
        for name in dict.fromkeys(
            n for pattern in patterns for n in fnmatch.filter(names, pattern)
        ):
            hf_hub_download(repository, name, local_dir=folder)
    except (
        httpx2.HTTPError,
        errors.HFValidationError,
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
    ) as error:
        raise _download_error(repository, error) from error
    return folder


def _download_error(repository: str, error: BaseException) -> EngineError:
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    if response is not None and response.status_code in (401, 403, 404):
        return EngineError(
            f"The model hub does not offer {repository} (HTTP {response.status_code}), and it is "
            "not a local path. Check the name; a gated or private model also needs HF_TOKEN.",
            retryable=False,
        )
    cause = type(error.__cause__ or error).__name__
    return EngineError(
        f"Cannot download {repository} from the model hub ({cause}). "
        "The first start needs the network: connect and start again, or copy TUTOR_MODEL_DIR "
        "from a machine that has the models."
    )


def _run_converter(converter: str, model: str, checkpoint: Path, output: Path) -> None:
    """Convert in a child process, which takes the memory with it when it ends."""
    print(f"Preparing {model} (first start only)", file=sys.stderr)
    module = f"{__package__}.conversion"
    command = [sys.executable, "-P", "-m", module, converter, str(checkpoint), str(output)]
    child = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if child.returncode == errno.ENOSPC:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if child.returncode:
        cause = child.stdout.strip() or (
            f"the converter ended with status {child.returncode}. It may have run out of memory."
        )
        raise EngineError(f"Cannot prepare {model}: {cause}", retryable=False)
