"""The ways into the learner's app: a class's sign-in, a link for a new phone, or as a guest."""

import asyncio
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from voice_server import clock
from voice_server.api.access import Caller, Me, ThisNode, require
from voice_server.api.fields import Name, Timezone
from voice_server.errors import Refusal
from voice_server.school.guest_profile import check_profile
from voice_server.store import guests

router = APIRouter(tags=["Joining"])
Typed = Annotated[str, Field(min_length=1, max_length=200)]


class Config(BaseModel):
    guests: bool
    classes: bool = Field(description="There is a class to join.")
    adults_only: bool


class JoinIn(BaseModel):
    class_code: Typed
    name: Typed
    pin: Typed


class SignedIn(BaseModel):
    id: str
    token: str
    expires_at: datetime | None


class GuestIn(BaseModel):
    profile: dict[str, Any] | None = Field(None, description="As it was last collected.")
    name: Name | None = None
    timezone: Timezone = "UTC"


class Collected(BaseModel):
    profile: dict[str, Any]


@router.get("/config")
async def get_config(node: ThisNode) -> Config:
    return Config(
        guests=node.settings.guests,
        classes=await node.stores.classes.any(),
        adults_only=node.settings.why_adults_only() is not None,
    )


@router.post("/join")
async def join_class(body: JoinIn, node: ThisNode) -> SignedIn:
    """Gives a token that lasts two hours."""
    learner_id, issued = await node.accounts.join(body.class_code, body.name, body.pin)
    return SignedIn(id=learner_id, token=issued.token, expires_at=issued.expires_at)


@router.post("/sign-out", status_code=204)
async def sign_out(caller: Caller, node: ThisNode) -> None:
    """Revokes the token that is sent."""
    require(caller, "learner", "teacher")
    owner_id = caller.learner_id or caller.teacher_id
    await node.stores.tokens.revoke(caller.role, owner_id, caller.token_id)


@router.post("/me/link")
async def new_link(me: Me, caller: Caller, node: ThisNode) -> SignedIn:
    """A token for another device. It expires when this one does."""
    if me.school_class or me.guest:
        raise Refusal(403, "forbidden", "Pupils sign in with their PIN, and guests have no link.")
    left_s = (caller.expires_at - clock.now()).total_seconds() if caller.expires_at else None
    issued = await node.stores.tokens.issue("learner", me.id, lifetime_s=left_s)
    return SignedIn(id=me.id, token=issued.token, expires_at=issued.expires_at)


@router.post("/guests", status_code=201)
async def create_guest(request: Request, node: ThisNode, body: GuestIn | None = None) -> SignedIn:
    if not node.settings.guests:
        raise Refusal(403, "no_guests", "This server takes no guests. TUTOR_GUESTS turns them on.")
    request.app.state.guest_rates.charge(request.client.host if request.client else "")
    body, minor = body or GuestIn(), node.settings.why_adults_only() is None
    profile = await asyncio.to_thread(
        check_profile, body.profile or {}, node.tutor.topics, minor=minor
    )
    guest_id = await node.stores.guests.create(
        body.name or "", profile, minor=minor, timezone=body.timezone
    )
    issued = await node.stores.tokens.issue("learner", guest_id, lifetime_s=guests.LIFE_S)
    return SignedIn(id=guest_id, token=issued.token, expires_at=issued.expires_at)


@router.post("/guests/collect")
async def collect_guest(me: Me, node: ThisNode) -> Collected:
    """Hands the merged profile over, and erases the guest. 409 until the review is done."""
    if not me.guest:
        raise Refusal(403, "forbidden", "This needs a guest's token.")
    return Collected(profile=await node.stores.guests.collect(me.id))
