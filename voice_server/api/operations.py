"""For the operator: health, metrics, failed reviews and application keys."""

from contextlib import suppress
from datetime import datetime

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from voice_server import metrics
from voice_server.api.access import ADMIN, ThisNode
from voice_server.errors import NotFound, StoreUnavailable
from voice_server.limits import Id
from voice_server.store.reviews import Failure
from voice_server.store.tokens import Issued

router = APIRouter(tags=["Operations"])
_FAILURES_LISTED = 500


class Health(BaseModel):
    status: str = "ok"


class Failures(BaseModel):
    reviews: list[Failure]


class AppKey(BaseModel):
    id: str
    created_at: datetime


class AppKeys(BaseModel):
    keys: list[AppKey]


@router.get("/healthz")
async def healthz() -> Health:
    return Health()


@router.get("/readyz")
async def readyz(node: ThisNode) -> Health:
    """503 while the node is full or stopping, or its database is away."""
    node.gateway.check_open()
    await node.stores.database.ping()
    return Health()


@router.get("/metrics", dependencies=[ADMIN], response_class=Response)
async def get_metrics(node: ThisNode) -> Response:
    with suppress(StoreUnavailable):
        metrics.REVIEW_BACKLOG.set(await node.stores.reviews.backlog())
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/admin/reviews/failed", dependencies=[ADMIN])
async def list_failed_reviews(node: ThisNode) -> Failures:
    return Failures(reviews=await node.stores.reviews.failures(_FAILURES_LISTED))


@router.post("/admin/reviews/{session_id}/retry", status_code=204, dependencies=[ADMIN])
async def retry_review(session_id: Id, node: ThisNode) -> None:
    await node.stores.reviews.retry(session_id)
    node.stores.review_due.set()


@router.post("/admin/app-keys", status_code=201, dependencies=[ADMIN])
async def issue_app_key(node: ThisNode) -> Issued:
    """A key that creates and erases learners, and issues or revokes their tokens."""
    return await node.stores.tokens.issue("app")


@router.get("/admin/app-keys", dependencies=[ADMIN])
async def list_app_keys(node: ThisNode) -> AppKeys:
    issued = await node.stores.tokens.issued_for("app")
    return AppKeys(keys=[AppKey(id=key_id, created_at=at) for key_id, at in issued.items()])


@router.delete("/admin/app-keys/{key_id}", status_code=204, dependencies=[ADMIN])
async def revoke_app_key(key_id: Id, node: ThisNode) -> None:
    if not await node.stores.tokens.revoke("app", token_id=key_id):
        raise NotFound("application key")
