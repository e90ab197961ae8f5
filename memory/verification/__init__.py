"""Checks what a model proposes against what the learner said. It needs no model of its own."""

from memory.verification.verifier import verify

__all__ = ["verify"]
