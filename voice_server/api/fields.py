"""Kinds of field that several requests share."""

import re
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Literal
from zoneinfo import available_timezones

from fastapi import Header
from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field

from voice_server.limits import Filled


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _restore_plus(time: object) -> object:
    """In a query, an offset's unescaped plus sign arrives as a space."""
    return (
        re.sub(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)", r"\1+", time)
        if isinstance(time, str)
        else time
    )


def _known_zone(name: str) -> str:
    if zone := _zones().get(name.strip().lower()):
        return zone
    raise ValueError("give an IANA time zone, such as America/Lima")


AgeGroup = Literal["adult", "minor"]
Name = Annotated[str, Field(max_length=80), Filled]
Timezone = Annotated[str, Field(examples=["America/Lima"]), AfterValidator(_known_zone)]
Time = Annotated[
    AwareDatetime,
    Field(ge=datetime(1990, 1, 1, tzinfo=UTC), le=datetime(2200, 1, 1, tzinfo=UTC)),
    BeforeValidator(_restore_plus),
]
IdempotencyKey = Annotated[
    str | None,
    Header(max_length=200, description="Repeat it on a retry, and the request counts once."),
]
