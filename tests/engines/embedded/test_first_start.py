"""Fetching and converting, against a stand-in hub on loopback."""

import errno
import hashlib
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import numpy as np
import pytest
from huggingface_hub import constants

from voice_server.engines.embedded import catalog, files
from voice_server.engines.protocols import EngineError

MODEL = "school/tiny-chat"
NORM = np.arange(32, dtype="<f4")


def tiny_checkpoint(model_type="llama"):
    config = {"model_type": model_type, "vocab_size": 49152, "hidden_size": 32, "rope_theta": 1e4}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1}
    config |= {"intermediate_size": 32, "max_position_embeddings": 64, "rms_norm_eps": 1e-5}
    tokenizer = {"model": {"vocab": {"a": 0}, "merges": ["a a"]}, "added_tokens": []}
    weights = NORM.view("<u2")[1::2].tobytes()
    tensor = {"dtype": "BF16", "shape": [32], "data_offsets": [0, len(weights)]}
    header = json.dumps({"model.norm.weight": tensor}).encode()
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": len(header).to_bytes(8, "little") + header + weights,
    }


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        listing = {"id": MODEL, "siblings": [{"rfilename": each} for each in self.server.files]}
        is_listing = self.path.startswith("/api/")
        body = json.dumps(listing).encode() if is_listing else self.server.files[name]
        self.send_response(200 if MODEL in self.path else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        if self.server.stalls and self.path.endswith(".safetensors"):
            self.server.stalled.set()
            self.rfile.read()  # Until the client is gone.
        else:
            self.wfile.write(body)

    def log_message(self, *_):
        self.server.requests.append(f"{self.command} {self.path}")


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files, server.requests = tiny_checkpoint(), []
        server.stalls, server.stalled = False, threading.Event()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def local_checkpoint(folder, **options):
    folder.mkdir()
    for name, content in tiny_checkpoint(**options).items():
        (folder / name).write_bytes(content)
    return str(folder)


def is_converted(model, model_dir):
    return files.converted_folder(model, "chat", model_dir).is_dir()


def is_whole(file):
    return np.array_equal(gguf.GGUFReader(file).tensors[0].data, NORM)


def test_two_starts_at_once_download_once_and_a_warm_start_asks_nothing(hub, tmp_path):
    assert not is_converted(MODEL, tmp_path)

    with ThreadPoolExecutor() as threads:
        first, second = threads.map(catalog.chat_file, [MODEL] * 2, [tmp_path] * 2)

    assert first == second
    assert is_whole(first)
    assert sum(r.startswith("GET") and r.endswith(".safetensors") for r in hub.requests) == 1
    assert not list(tmp_path.rglob("*.safetensors"))
    hub.requests.clear()
    assert is_converted(MODEL, tmp_path)
    assert catalog.chat_file(MODEL, tmp_path) == first
    assert hub.requests == []


def test_a_start_that_was_killed_in_a_download_is_finished_by_the_next(hub, tmp_path):
    hub.stalls = True
    start = f"import pathlib, {catalog.__name__} as c; c.chat_file({MODEL!r}, pathlib.Path())"
    with subprocess.Popen([sys.executable, "-c", start], cwd=tmp_path) as killed:
        reached_download = hub.stalled.wait(60)
        killed.kill()
    hub.stalls = False

    assert reached_download
    assert not is_converted(MODEL, tmp_path)
    assert is_whole(catalog.chat_file(MODEL, tmp_path))
    assert not [*tmp_path.rglob("*.partial"), *tmp_path.rglob("*.incomplete")]


def test_no_network_is_named(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    with pytest.raises(EngineError, match="first start needs the network"):
        catalog.chat_file(MODEL, tmp_path)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("school/typo", "does not offer school/typo"),
        ("/no/such/folder", "neither a local path nor a hub name"),
        ("/no/such/model.gguf", "There is no file"),
        (f"{MODEL}/other.gguf", "has no other.gguf"),
    ],
)
def test_an_unknown_model_is_named(hub, tmp_path, model, message):
    with pytest.raises(EngineError, match=message):
        catalog.chat_file(model, tmp_path)


def test_a_full_disk_is_named_and_leaves_no_model(hub, tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)

    with pytest.raises(EngineError, match=r"disk is full.*TUTOR_MODEL_DIR"):
        files.fetch(MODEL, ["config.json"], tmp_path)
    assert not files.download_folder(MODEL, ["config.json"], tmp_path).exists()


@pytest.mark.parametrize("prepare", [catalog.chat_file, catalog.recognizer_folder])
def test_an_unsupported_architecture_is_named(tmp_path, prepare):
    folder = local_checkpoint(tmp_path / "mine", model_type="bert")

    with pytest.raises(EngineError, match=r"bert.*(GGUF|Whisper)"):
        prepare(folder, tmp_path / "models")


def test_a_local_checkpoint_is_converted_again_only_when_it_changes(tmp_path):
    folder, models = local_checkpoint(tmp_path / "mine"), tmp_path / "models"

    assert is_whole(catalog.chat_file(folder, models))
    assert is_converted(folder, models)
    os.utime(tmp_path / "mine/model.safetensors", (0, 0))
    assert not is_converted(folder, models)


@pytest.mark.parametrize(
    ("find", "name"), [(catalog.chat_file, "mine.gguf"), (catalog.voice_file, "mine.onnx")]
)
def test_a_ready_file_is_used_where_it_lies(tmp_path, find, name):
    file = tmp_path / name
    file.touch()

    assert find(str(file), tmp_path / "models") == find(str(tmp_path), tmp_path / "models") == file


def test_finding_a_models_files_loads_no_runtime():
    check = (
        f"import sys, {catalog.__name__}; "
        "sys.exit(bool({'ctranslate2', 'xllamacpp', 'onnxruntime'} & set(sys.modules)))"
    )

    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
