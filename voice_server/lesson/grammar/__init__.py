"""Finds everyday learner errors by rule, with no model to download."""

from voice_server.lesson.grammar.checker import (
    Analysis,
    GrammarError,
    analyse,
    correct_uses,
    find_errors,
)

__all__ = ["Analysis", "GrammarError", "analyse", "correct_uses", "find_errors"]
