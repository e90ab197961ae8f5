"""Learners' accounts and tokens."""

from datetime import datetime
from typing import Annotated, Literal, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from voice_server.api.access import (
    ACCOUNT_KEEPER,
    Caller,
    TheLearner,
    ThisNode,
    check_reach,
    require,
)
from voice_server.api.fields import Name, Timezone
from voice_server.errors import NotFound, Refusal
from voice_server.limits import Filled, Id
from voice_server.settings import GEMINI_BARS_MINORS
from voice_server.store.learners import Learner
from voice_server.store.tokens import Issued

router = APIRouter(tags=["Learners"])
AgeGroup = Literal["adult", "minor"]


class TokenIn(BaseModel):
    expires_in: int | None = Field(
        None, ge=1, le=10**9, description="The token's life in seconds. Default: until revoked."
    )


class LearnerIn(TokenIn):
    name: Name
    age_group: AgeGroup
    timezone: Timezone = "UTC"
    external_id: Annotated[str, Field(max_length=200), Filled] | None = Field(
        None, description="Your own account id. Repeating it finds the same learner."
    )


class LearnerCreated(BaseModel):
    id: str
    token: str
    token_id: str
    expires_at: datetime | None


class LearnerChange(BaseModel):
    name: Name | None = None
    timezone: Timezone | None = None


class LearnerOut(BaseModel):
    id: str
    name: str
    age_group: AgeGroup
    timezone: str
    external_id: str | None
    created_at: datetime

    @classmethod
    def of(cls, learner: Learner) -> Self:
        age_group = "minor" if learner.minor else "adult"
        return cls.model_validate(vars(learner) | {"age_group": age_group})


@router.post("/learners", status_code=201, dependencies=[ACCOUNT_KEEPER])
async def create_learner(body: LearnerIn, node: ThisNode) -> LearnerCreated:
    minor = body.age_group == "minor"
    if minor and node.settings.engine == "gemini":
        raise Refusal(403, "not_for_minors", GEMINI_BARS_MINORS)
    learner_id = await node.stores.learners.create(
        body.name, minor=minor, timezone=body.timezone, external_id=body.external_id
    )
    issued = await node.stores.tokens.issue("learner", learner_id, lifetime_s=body.expires_in)
    return LearnerCreated(
        id=learner_id, token=issued.token, token_id=issued.id, expires_at=issued.expires_at
    )


@router.get("/me")
async def get_me(caller: Caller, node: ThisNode) -> LearnerOut:
    """The learner who holds this token."""
    require(caller, "learner")
    return LearnerOut.of(await node.stores.learners.get(caller.learner_id or ""))


@router.get("/learners/{learner_id}")
async def get_learner(learner: TheLearner) -> LearnerOut:
    return LearnerOut.of(learner)


@router.patch("/learners/{learner_id}")
async def change_learner(body: LearnerChange, learner: TheLearner, node: ThisNode) -> LearnerOut:
    await node.stores.learners.change(learner.id, **body.model_dump(exclude_none=True))
    return LearnerOut.of(await node.stores.learners.get(learner.id))


@router.delete("/learners/{learner_id}", status_code=204)
async def erase_learner(learner_id: Id, caller: Caller, node: ThisNode) -> None:
    """Erases everything, and ends any call in progress."""
    check_reach(caller, learner_id)
    await node.stores.learners.erase(learner_id)
    node.stores.journal.check_soon()


@router.post("/learners/{learner_id}/tokens", status_code=201, dependencies=[ACCOUNT_KEEPER])
async def issue_token(learner_id: Id, node: ThisNode, body: TokenIn | None = None) -> Issued:
    await node.stores.learners.get(learner_id)
    lifetime_s = body.expires_in if body else None
    return await node.stores.tokens.issue("learner", learner_id, lifetime_s=lifetime_s)


@router.delete("/learners/{learner_id}/tokens", status_code=204, dependencies=[ACCOUNT_KEEPER])
async def revoke_all_tokens(learner_id: Id, node: ThisNode) -> None:
    await node.stores.tokens.revoke("learner", learner_id)


@router.delete(
    "/learners/{learner_id}/tokens/{token_id}", status_code=204, dependencies=[ACCOUNT_KEEPER]
)
async def revoke_token(learner_id: Id, token_id: Id, node: ThisNode) -> None:
    if not await node.stores.tokens.revoke("learner", learner_id, token_id):
        raise NotFound("token")
