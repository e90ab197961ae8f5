"""Learners' accounts and tokens."""

from datetime import datetime
from math import ceil
from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from voice_server.api.access import (
    ACCOUNT_KEEPER,
    Caller,
    Erasable,
    Me,
    TheAccount,
    TheLearner,
    ThisNode,
    check_external_id,
)
from voice_server.api.fields import AgeGroup, Name, Timezone
from voice_server.errors import NotFound, Refusal
from voice_server.limits import ClientInput, Filled, Id
from voice_server.store.learners import Learner
from voice_server.store.tokens import Issued

router = APIRouter(tags=["Learners"])


class TokenIn(ClientInput):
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
    guest: bool
    class_id: str | None
    roster_id: str | None = Field(description="The pupil's ID in the school's own list.")
    consent_at: datetime | None = Field(description="When a guardian's consent was recorded.")
    consent_by: str | None = Field(description="Who recorded it.")

    @classmethod
    def of(cls, learner: Learner, **more: object) -> Self:
        age_group = "minor" if learner.minor else "adult"
        class_id = learner.school_class and learner.school_class.id
        known = {"age_group": age_group, "class_id": class_id}
        return cls.model_validate(vars(learner) | known | more)


class MyClass(BaseModel):
    name: str
    push_to_talk: bool
    retention_days: int = Field(description="How long the teacher can read a call. 0: not at all.")
    minutes_left_today: int | None = Field(description="Rounded up. `null`: there is no limit.")
    consent: bool = Field(description="False while calls wait for a guardian's consent.")


class MeOut(LearnerOut):
    my_class: MyClass | None = Field(serialization_alias="class")


@router.post("/learners", status_code=201, dependencies=[ACCOUNT_KEEPER])
async def create_learner(body: LearnerIn, caller: Caller, node: ThisNode) -> LearnerCreated:
    check_external_id(caller, body.external_id)
    minor = body.age_group == "minor"
    node.admission.check_may_enrol(minor=minor)
    learner_id = await node.stores.learners.create(
        body.name, minor=minor, timezone=body.timezone, external_id=body.external_id
    )
    issued = await node.stores.tokens.issue("learner", learner_id, lifetime_s=body.expires_in)
    return LearnerCreated(
        id=learner_id, token=issued.token, token_id=issued.id, expires_at=issued.expires_at
    )


@router.get("/me")
async def get_me(me: Me, node: ThisNode) -> MeOut:
    """The learner who holds this token."""
    if not me.school_class:
        return MeOut.of(me, my_class=None)
    allowance = await node.stores.pupils.allowance(me.id)
    left_s = allowance.seconds_left
    today = {
        "consent": allowance.has_consent,
        "minutes_left_today": None if left_s is None else ceil(left_s / 60),
    }
    return MeOut.of(me, my_class=vars(me.school_class) | today)


@router.get("/learners/{learner_id}")
async def get_learner(learner: TheLearner) -> LearnerOut:
    return LearnerOut.of(learner)


@router.patch("/learners/{learner_id}")
async def change_learner(
    body: LearnerChange, learner: TheLearner, caller: Caller, node: ThisNode
) -> LearnerOut:
    if learner.school_class and caller.learner_id and body.name not in (None, learner.name):
        raise Refusal(403, "forbidden", "name: a pupil's name is changed by their teacher.")
    await node.stores.learners.change(learner.id, **body.model_dump(exclude_none=True))
    return LearnerOut.of(await node.stores.learners.get(learner.id))


@router.delete("/learners/{learner_id}", status_code=204)
async def erase_learner(learner: Erasable, node: ThisNode) -> None:
    """Erases everything, and ends any call in progress."""
    await node.stores.learners.erase(learner.id)
    node.stores.journal.check_soon()


@router.post("/learners/{learner_id}/tokens", status_code=201)
async def issue_token(learner: TheAccount, node: ThisNode, body: TokenIn | None = None) -> Issued:
    lifetime_s = body.expires_in if body else None
    return await node.stores.tokens.issue("learner", learner.id, lifetime_s=lifetime_s)


@router.delete("/learners/{learner_id}/tokens", status_code=204)
async def revoke_all_tokens(learner: TheAccount, node: ThisNode) -> None:
    await node.stores.tokens.revoke("learner", learner.id)


@router.delete("/learners/{learner_id}/tokens/{token_id}", status_code=204)
async def revoke_token(learner: TheAccount, token_id: Id, node: ThisNode) -> None:
    if not await node.stores.tokens.revoke("learner", learner.id, token_id):
        raise NotFound("token")
