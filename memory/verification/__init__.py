"""Checks what a model proposes against what the learner said. Its judge is an argument."""

from memory.verification.verifier import verify

__all__ = ["verify"]
