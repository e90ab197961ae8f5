"""Asks a hosted model the review's fixed questions."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from memory.diff import Proposal
from memory.profile import Profile
from memory.tags import Tag
from memory.transcript import Turn
from voice_server.engines.protocols import Message, ReviewModel
from voice_server.review.extraction.reply import SCHEMA, parse

# A request and its answer fit a context of 4,096 tokens, the least that local servers default to.
PART_CHARACTERS = 6_500
REMEMBERED_CHARACTERS = 800
ANSWER_TOKENS = 1_500


@dataclass(frozen=True)
class HostedProposer:
    chat: ReviewModel
    prompt: str

    async def propose(self, turns: Sequence[Turn], profile: Profile) -> list[Proposal]:
        tags = ", ".join(tag for tag in Tag if not tag.is_sound)
        system = Message("system", self.prompt.replace("{{WEAKNESSES}}", tags))
        remembered = _remembered(profile)
        proposals: list[Proposal] = []
        for part in _parts(turns):
            user = Message("user", f"Remembered:\n{remembered}\n\nTranscript:\n{part}")
            reply = await self.chat.complete_json(
                [system, user], schema=SCHEMA, max_tokens=ANSWER_TOKENS
            )
            proposals += parse(reply)
        return proposals


def _quoted(text: str) -> str:
    """One line in quotes, so that a learner's words cannot pose as another turn."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False)


def _remembered(profile: Profile) -> str:
    """The newest of each kind first, for as long as there is room."""
    lists = [
        [f"{kind}: {_quoted(entry.value)}" for entry in entries]
        for kind, entries in profile.lists().items()
        if kind not in ("weakness", "strength", "topic", "word")
    ]
    lines = "\n".join(line for rank in zip_longest(*lists) for line in rank if line)
    return f"{lines}\n"[:REMEMBERED_CHARACTERS].rpartition("\n")[0] or "nothing yet"


def _parts(turns: Sequence[Turn]) -> Iterator[str]:
    """The transcript in pieces that each hold some of the learner's words."""
    part: list[str] = []
    size = 0
    for line in _lines(turns):
        if size + len(line) > PART_CHARACTERS and _has_learner(part):
            question = [part.pop()] if part[-1].startswith("T") else []  # Stays with its answer.
            yield "\n".join(part)
            part, size = question, sum(map(len, question))
        part.append(line)
        size += len(line) + 1
    if _has_learner(part):
        yield "\n".join(part)


def _lines(turns: Sequence[Turn]) -> Iterator[str]:
    for turn in turns:
        if not turn.private and not turn.in_role:
            for piece in textwrap.wrap(turn.text, PART_CHARACTERS // 2):
                yield f"{turn.role[0].upper()}: {_quoted(piece)}"


def _has_learner(part: list[str]) -> bool:
    return any(line.startswith("L") for line in part)
