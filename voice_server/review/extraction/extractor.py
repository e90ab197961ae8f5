"""Runs a call's proposals through verification, off the event loop."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.diff import Change
from memory.observations import TagCount
from memory.profile import Profile
from memory.tags import Tag
from memory.transcript import Turn
from memory.verification.call import Call
from memory.verification.verifier import Verifier
from voice_server.engines.protocols import ReviewModel
from voice_server.prompt_files import PromptFiles
from voice_server.review.extraction import keyless
from voice_server.review.extraction.hosted import HostedProposer
from voice_server.review.extraction.reader.model import READER
from voice_server.review.extraction.rewording import reworded


@dataclass(frozen=True)
class Extractor:
    hosted: HostedProposer | None = None  # None: the reader proposes.

    async def changes(
        self,
        turns: Sequence[Turn],
        profile: Profile,
        *,
        ended_at: datetime,
        timezone: str,
        minor: bool,
        tag_counts: Mapping[Tag, TagCount],
    ) -> tuple[Change, ...]:
        """Raises an EngineError, such as ExtractionFailed, when the model gives no whole answer."""
        answered = await self.hosted.propose(turns, profile) if self.hosted else None

        def verified() -> tuple[Change, ...]:
            call = Call(turns, profile, READER.belief)
            if answered is None:
                proposals = keyless.propose(call, READER)
            else:
                proposals = [*answered, *reworded(call, READER, answered)]
            return Verifier(call, ended_at, timezone, minor, tag_counts).changes(proposals)

        return await asyncio.to_thread(verified)


def load_extractor(chat: ReviewModel | None, files: PromptFiles) -> Extractor:
    """`chat` is the hosted review model, if there is one. Nothing is downloaded."""
    return Extractor(HostedProposer(chat, files.read("end-result-prompt.md")) if chat else None)
