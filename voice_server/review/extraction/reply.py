"""The shape of the review model's answer, and the ways in which it fails."""

import json
import re
from typing import Any, get_args

from pydantic import ValidationError

from memory.diff import Kind, Op, Proposal
from voice_server.engines.protocols import EngineError

KEY = "extracted_memory_facts"

_OPTIONAL_TEXT = {"type": ["string", "null"]}
_FIELDS = {
    "op": {"type": "string", "enum": list(get_args(Op))},
    "kind": {"type": "string", "enum": list(get_args(Kind))},
    "value": {"type": "string"},
    "evidence": {"type": "string"},
    "when": _OPTIONAL_TEXT,
    "replaces": _OPTIONAL_TEXT,
    "context": _OPTIONAL_TEXT,
}


def _closed_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


# Flat, with every field required and no length limits: the form that every provider accepts.
SCHEMA = _closed_object({KEY: {"type": "array", "items": _closed_object(_FIELDS)}})

_FENCE = re.compile(r"\A```(?:json)?|```\Z", re.IGNORECASE)


class ExtractionFailed(EngineError):
    """The review model gave no usable answer, which is not the same as finding nothing."""


class ExtractionEmpty(ExtractionFailed):
    pass


class ExtractionTruncated(ExtractionFailed):
    pass


class ExtractionInvalid(ExtractionFailed):
    pass


def parse(reply: str) -> list[Proposal]:
    """A code fence is taken off, since servers that ignore the schema add one every time."""
    text = _FENCE.sub("", reply.strip()).strip()
    if not text:
        raise ExtractionEmpty("the review model's reply was empty; the profile is unchanged")
    try:
        answer = json.loads(text)
    except (ValueError, RecursionError):
        if text.startswith("{") and text.count("{") > text.count("}"):
            raise ExtractionTruncated(
                "the review model's reply stopped partway; the profile is unchanged"
            ) from None
        raise ExtractionInvalid("the review model's reply was not JSON alone") from None
    if answer == {}:
        return []
    items = answer.get(KEY) if isinstance(answer, dict) else None
    if not isinstance(items, list):
        raise ExtractionInvalid(f"the review model's reply has no list called {KEY}")
    proposals = [proposal for item in items if (proposal := _proposal(item))]
    if items and not proposals:
        raise ExtractionInvalid(f"no item of the review model's {KEY} fits the schema")
    return proposals


def _proposal(item: object) -> Proposal | None:
    """None for an item outside the schema, so that one made-up kind does not cost the rest."""
    try:
        return Proposal.model_validate(item)
    except ValidationError:
        return None
