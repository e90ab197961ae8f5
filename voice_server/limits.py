"""Limits on what a client may send. Each is above what real lessons bring."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, model_validator

from voice_server.errors import Refusal

FRAME_BYTES = 1 << 20  # One socket message: 32 s of 16 kHz PCM.
REQUEST_BYTES = 4 << 20  # One REST body: a minute and a half of 16 kHz WAV in base64.
TURN_CHARS = 4000
TURN_SECONDS = 120
TURNS_PER_CALL = 1000
TRANSCRIPT_CHARS = 200_000
TOPIC_CHARS = 120

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def plain(text: str) -> str:
    """Drops control characters, which PostgreSQL's JSON and terminals cannot take."""
    return _CONTROLS.sub("", text).strip()


def check_transcript(turns: Sequence[str]) -> None:
    if len(turns) > TURNS_PER_CALL or sum(map(len, turns)) > TRANSCRIPT_CHARS:
        message = f"turns: a call holds {TURNS_PER_CALL} turns and {TRANSCRIPT_CHARS} characters."
        raise Refusal(413, "call_too_long", message)


class ClientInput(BaseModel):
    """A client's message. Many clients write `null` for a field that they mean to leave out."""

    @model_validator(mode="before")
    @classmethod
    def _leave_out_nulls(cls, given: object) -> object:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return given


def _filled(text: str) -> str:
    if not (text := plain(text)):
        raise ValueError("it is empty")
    return text


Filled = AfterValidator(_filled)
TurnText = Annotated[str, Field(max_length=TURN_CHARS), Filled]
TopicName = Annotated[str, Field(max_length=TOPIC_CHARS), Filled]
Id = Annotated[str, Field(pattern=r"^[!-~]{1,200}$")]
