"""llama.cpp in this process: blocking calls, with no port and no log."""

import secrets
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import xllamacpp

from voice_server.engines.embedded.workers import Stopped, compute_threads
from voice_server.engines.protocols import EngineError

CONTEXT_TOKENS = 2048
BATCH_TOKENS = 32  # A prompt can be abandoned only between batches.
SILENT = -1  # llama.cpp's warnings and errors can quote the prompt.


class Llama:
    """A model with several slots, each of which remembers its last prompt."""

    def __init__(self, file: Path, slots: int) -> None:
        params = xllamacpp.CommonParams()
        params.model.path = str(file)
        params.n_parallel = slots
        params.n_ctx = slots * CONTEXT_TOKENS
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        params.cache_type_k = xllamacpp.ggml_type.GGML_TYPE_Q8_0  # Both are faster on a CPU.
        params.cache_ram_mib = 0
        params.cache_idle_slots = False
        params.fit_params = False
        params.prefill_assistant = False
        params.enable_reasoning = 0
        params.verbosity = SILENT
        for cpu in (params.cpuparams, params.cpuparams_batch):
            cpu.n_threads = compute_threads()
            cpu.poll = 0
        params.ui = False
        params.n_threads_http = 1
        params.api_keys = [secrets.token_urlsafe()]
        # The binding insists on listening, and leaves some routes open even with a key. So it
        # gets a Unix socket in a private folder, which is gone before the first request.
        with tempfile.TemporaryDirectory() as private:
            params.hostnames = [str(Path(private) / "llama.sock")]
            try:
                self._server = xllamacpp.Server(params)
            except RuntimeError as error:
                raise EngineError(
                    f"llama.cpp cannot load {file}: it is damaged, too large for the memory or "
                    "of an unknown architecture. Delete it and get it again, or choose another.",
                    retryable=False,
                ) from error

    def generate(
        self, request: Mapping[str, Any], on_text: Callable[[str], object], stopped: Stopped
    ) -> str | None:
        """Run a chat request. Return why the model finished, or None if it was stopped."""
        finish_reason: str | None = None
        failure: Mapping[str, Any] | None = None

        def on_chunk(chunk: dict[str, Any]) -> bool:
            nonlocal finish_reason, failure
            if "error" in chunk or "code" in chunk:
                failure = chunk.get("error", chunk)
                return True
            for choice in chunk["choices"]:
                if text := choice["delta"].get("content"):
                    on_text(text)
                finish_reason = choice["finish_reason"] or finish_reason
            return stopped()

        try:
            self._server.handle_chat_completions(
                {**request, "stream": True, "return_progress": True}, on_chunk
            )
        except (RuntimeError, ValueError) as error:
            failure = {"type": type(error).__name__}
        if failure:
            raise _explain(failure)
        return finish_reason

    def close(self) -> None:
        vars(self).pop("_server", None)  # The binding stops only in its destructor.


def _explain(failure: Mapping[str, Any]) -> EngineError:
    """llama.cpp's own message is left out, since it can quote the conversation."""
    if failure.get("type") == "exceed_context_size_error":
        return EngineError(
            f"The prompt has {failure['n_prompt_tokens']} tokens, and the embedded chat model "
            f"holds {failure['n_ctx']}. Shorten the prompt, or use a service with TUTOR_LLM_URL.",
            retryable=False,
        )
    return EngineError(
        f"The embedded chat model refused a request ({failure.get('type')}). Check that its chat "
        "template takes a system message.",
        retryable=False,
    )
