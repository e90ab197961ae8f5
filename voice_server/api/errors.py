"""Every failure leaves as `{"error": {"code", "message"}}`, and none echoes the request."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from memory.edits import BadValue, UnknownItem
from memory.onboarding import UnknownOption
from voice_server import limits
from voice_server.errors import NotFound, Refusal, name_fields


class Problem(BaseModel):
    code: str
    message: str


class ErrorOut(BaseModel):
    error: Problem


def error_response(refusal: Refusal) -> JSONResponse:
    headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
    if refusal.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    body = ErrorOut(error=Problem(code=refusal.code, message=refusal.message))
    return JSONResponse(body.model_dump(), refusal.status, headers)


def too_large() -> Refusal:
    return Refusal(413, "request_too_large", f"body: it may hold {limits.REQUEST_BYTES} bytes.")


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case RequestValidationError():
            return _invalid(error)
        case HTTPException(status_code=413):
            return too_large()
        case HTTPException(status_code=status):
            return Refusal(status, HTTPStatus(status).name.lower(), f"{error.detail}.")
        case UnknownItem():
            return NotFound("remembered item")
        case BadValue() | UnknownOption():
            return Refusal(422, "invalid_request", str(error))
    return Refusal(500, "internal", "The server failed. Its log has the place.")


def _invalid(error: RequestValidationError) -> Refusal:
    problems = list(error.errors())
    if problems[0]["type"] == "json_invalid":
        return Refusal(400, "bad_json", f"body: it is not JSON. {problems[0]['ctx']['error']}.")
    if isinstance(error.body, bytes):
        return Refusal(415, "not_json", "body: send JSON, with `Content-Type: application/json`.")
    fields = (problem | {"loc": problem["loc"][1:] or problem["loc"]} for problem in problems)
    return Refusal(422, "invalid_request", name_fields(fields))


def handle_errors(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> JSONResponse:
        response = error_response(_as_refusal(error))
        if isinstance(error, HTTPException):
            response.headers.update(error.headers or {})
        return response

    expected = (
        Refusal,
        RequestValidationError,
        HTTPException,
        UnknownItem,
        BadValue,
        UnknownOption,
    )
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, handle)
