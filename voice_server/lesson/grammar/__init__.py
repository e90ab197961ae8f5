"""Finds everyday learner errors by rule, with no model to download."""

from voice_server.lesson.grammar.checker import GrammarError, analyse, find_errors

__all__ = ["GrammarError", "analyse", "find_errors"]
