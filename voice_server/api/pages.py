"""Serves the files in `web/`."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from starlette.staticfiles import StaticFiles

_WEB = Path(__file__).parent.parent / "web"


def serve(app: FastAPI) -> None:
    app.add_route("/", lambda _: FileResponse(_WEB / "index.html"), include_in_schema=False)
    dashboard = _WEB / "teacher" / "index.html"
    app.add_route("/teacher", lambda _: FileResponse(dashboard), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_WEB))
