"""Errors of remote engines. A service's own words are never repeated: they can quote the input."""

import re

from voice_server.engines.protocols import EngineError
from voice_server.settings import Stage

_TOO_LONG = re.compile(r"context[ _](size|length|window)|too long|exceeds the maximum number")


class Busy(EngineError):
    """The service asked for a pause."""

    def __init__(self, message: str, *, retry_after_s: float | None) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


def setting(stage: Stage, part: str) -> str:
    """The name of the setting that gives a stage its URL, MODEL or KEY."""
    if stage.kind == "gemini" and part != "MODEL":
        return "GEMINI_API_KEY" if part == "KEY" else "TUTOR_ENGINE=gemini"
    name = f"TUTOR_{stage.name.upper()}_{part}"
    inherits = stage.name == "review" and stage.kind == "openai"
    return f"{name} (by default TUTOR_LLM_{part})" if inherits else name


def failure(stage: Stage, problem: str, *, retryable: bool = True) -> EngineError:
    return EngineError(_describe(stage, problem), retryable=retryable)


def refusal(
    stage: Stage, status: int, body: str, *, options: str, retry_after_s: float | None
) -> EngineError:
    """Explain an HTTP error. `options` names the settings that shape this stage's requests."""
    body = body.lower()
    answered = f"answered HTTP {status}"
    if status == 429:
        if "insufficient_quota" in body or "perday" in body:
            spent = f"{answered}: the quota of {setting(stage, 'KEY')} is spent"
            return failure(stage, spent, retryable=False)
        limited = f"{answered}: {setting(stage, 'KEY')} is over its rate limit"
        return Busy(_describe(stage, limited), retry_after_s=retry_after_s)
    if status == 408 or status >= 500:
        if retry_after_s is not None:
            return Busy(_describe(stage, answered), retry_after_s=retry_after_s)
        return failure(stage, answered)
    if status in (401, 403) or "api key not valid" in body:
        fix = f"check {setting(stage, 'KEY')}"
    elif status == 413 or _TOO_LONG.search(body):
        fix = f"the input is too long; give {setting(stage, 'MODEL')} a larger context"
    elif stage.kind == "openai" and (status < 400 or status in (404, 405)):
        fix = f"check that the URL is the final one and ends in /v1, and {setting(stage, 'MODEL')}"
    else:
        fix = f"check {setting(stage, 'MODEL')}{options and ', '}{options}"
    return failure(stage, f"{answered}: {fix}", retryable=False)


def cut_off(stage: Stage, max_tokens: int) -> EngineError:
    problem = f"stopped at its limit of {max_tokens} tokens, before the answer's end"
    return failure(stage, problem, retryable=False)


def _describe(stage: Stage, problem: str) -> str:
    return f"The {stage.name} service of {setting(stage, 'URL')} {problem}."
