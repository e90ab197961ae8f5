"""Finds what a call should change in a profile: a model or the reader proposes, code verifies."""

from voice_server.review.extraction.extractor import Extractor, load_extractor
from voice_server.review.extraction.reply import (
    ExtractionEmpty,
    ExtractionFailed,
    ExtractionInvalid,
    ExtractionTruncated,
)

__all__ = [
    "ExtractionEmpty",
    "ExtractionFailed",
    "ExtractionInvalid",
    "ExtractionTruncated",
    "Extractor",
    "load_extractor",
]
