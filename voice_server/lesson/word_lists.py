"""Where the shipped word lists are, and short ways to write one in code."""

from pathlib import Path

DATA = Path(__file__).with_name("data")


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in text.split(","))


def wordmap(text: str) -> dict[str, str]:
    """Read "key:value" pairs. An underscore stands for a space."""
    pairs = (pair.replace("_", " ").split(":") for pair in text.split())
    return {key: value for key, value in pairs}  # noqa: C416 (unpacking checks each pair)
