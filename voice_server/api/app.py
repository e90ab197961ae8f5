"""The ASGI application: REST, the socket and the pages."""

from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware

from voice_server.api import (
    classes,
    history,
    joining,
    learners,
    llm,
    memory,
    operations,
    pages,
    pupils,
    safeguarding,
    sessions,
    stats,
    teachers,
)
from voice_server.api.errors import ErrorOut, handle_errors
from voice_server.api.guard import Guard
from voice_server.api.rates import Rates
from voice_server.node import Node

_LEARNER_REQUESTS_PER_S = 50
_LEARNER_BURST = 500
_GUESTS_PER_S = 0.2  # From one address, which a whole room may share.
_GUEST_BURST = 60
_FOR_LEARNERS = (joining, learners, memory, history, sessions, llm)
_FOR_SCHOOLS = (teachers, classes, pupils, stats, safeguarding)


def create_app(node: Node) -> FastAPI:
    app = FastAPI(
        title="voice-tutor",
        version=version("voice-tutor"),
        docs_url=None,  # Both of FastAPI's viewers load from a CDN.
        redoc_url=None,
        responses={"4XX": {"model": ErrorOut}, "5XX": {"model": ErrorOut}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.node = node
    app.state.rates = Rates(per_second=_LEARNER_REQUESTS_PER_S, burst=_LEARNER_BURST)
    app.state.guest_rates = Rates(per_second=_GUESTS_PER_S, burst=_GUEST_BURST)
    handle_errors(app)
    app.router.add_websocket_route("/ws/call", node.gateway.serve)
    for module in (*_FOR_LEARNERS, *_FOR_SCHOOLS, operations):
        app.include_router(module.router)
    pages.serve(app)
    app.add_middleware(Guard)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=node.settings.origins,
        allow_methods=["*"],
        allow_headers=["Authorization", "Idempotency-Key"],
        expose_headers=["Retry-After"],
    )
    return app
