"""Checks what a model proposes against what the learner said."""
