"""The ways in which the server says no. Messages name the cause, never a learner's words."""

from collections.abc import Iterable, Mapping
from typing import Any

_MOST_FIELDS_NAMED = 5


class SetupError(Exception):
    """A setting or the machine keeps the server from starting. The message names the fix."""


class Refusal(Exception):
    """A request that cannot be served. REST and the socket both pass it on to the client."""

    def __init__(
        self, status: int, code: str, message: str, *, retry_after: int | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.retry_after = retry_after


class NotFound(Refusal):
    def __init__(self, thing: str) -> None:
        super().__init__(404, "not_found", f"There is no such {thing}.")


class StoreUnavailable(Refusal):
    """The database cannot be used just now. Nothing was half written."""


def name_fields(problems: Iterable[Mapping[str, Any]]) -> str:
    """Words pydantic's errors without echoing the input."""
    named = [
        f"{'.'.join(str(part)[:40] for part in problem['loc'])}: {problem['msg']}".lstrip(": ")
        for problem in problems
    ]
    return "; ".join(named[:_MOST_FIELDS_NAMED])
