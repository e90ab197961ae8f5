"""Runs the small network that ships with the package. See data/README.md."""

import os
import sys
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from memory.verification.script import Excerpt, Script
from voice_server.allocator import release_free_memory
from voice_server.foreground import FOREGROUND
from voice_server.review.extraction.reader.encoding import Encoded, Encoder
from voice_server.review.extraction.reader.spans import Span, spans_in

DATA = Path(__file__).with_name("data")
WORDS_AT_ONCE = 60
LONGEST_WAIT_S = 2  # For each run, so that a server that is never idle still ends its reviews.


class Reader:
    """It loads at its first use, so that a process that never needs it never pays for it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "reader", initializer=_give_way)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(DATA / "vocabulary.json")

    @cached_property
    def _network(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # An arena keeps its peak, and reviews are rare.
        path = DATA / "reader.onnx"
        network = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        release_free_memory()
        return network

    def belief(self, claim: str, excerpt: Excerpt) -> float:
        """The chance that the learner states the claim in the excerpt."""
        return float(self._run("belief", self._encoder.encode(claim, excerpt)))

    def spans(self, script: Script, turns: Collection[int] | None = None) -> Iterator[Span]:
        """In the whole script, or around these turns."""
        for stretch in script.stretches(range(len(script.lines)), WORDS_AT_ONCE):
            if turns is not None and not any(
                line.turn in turns for line in script.excerpt(stretch)
            ):
                continue
            lines = script.widened(stretch)
            encoded = self._encoder.encode("", script.excerpt(lines))
            chances = self._run("tags", encoded)[encoded.word_starts]
            for line in lines:
                count = len(script.lines[line].words)
                own, chances = chances[:count], chances[count:]
                if line in stretch:
                    yield from spans_in(line, own)

    def _run(self, output: str, encoded: Encoded) -> NDArray[np.float32]:
        inputs = {"pieces": encoded.pieces, "speakers": encoded.speakers}
        batch = {name: np.array([values], np.int64) for name, values in inputs.items()}
        FOREGROUND.wait_until_idle(LONGEST_WAIT_S)
        running = self._thread.submit(lambda: self._network.run([output], batch))
        result: NDArray[np.float32] = running.result()[0][0]
        return result


def _give_way() -> None:
    """Live turns come first. Only on Linux does a thread have a priority of its own."""
    if sys.platform == "linux":
        os.nice(10)


READER = Reader()
