"""Serves the files in `web/`."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_WEB = Path(__file__).parent.parent / "web"


class _Revalidated(StaticFiles):
    """A browser may keep these, but asks each time, so that an upgrade reaches it at once."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def serve(app: FastAPI) -> None:
    app.add_route("/", lambda _: FileResponse(_WEB / "index.html"), include_in_schema=False)
    dashboard = _WEB / "teacher" / "index.html"
    app.add_route("/teacher", lambda _: FileResponse(dashboard), include_in_schema=False)
    app.mount("/static", GZipMiddleware(_Revalidated(directory=_WEB)))
